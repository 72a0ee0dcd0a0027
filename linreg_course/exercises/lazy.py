"""SciPy's modules, imported only when an exercise uses them.

In a browser SciPy is a large download, and most exercises do not need it.
"""

from importlib import import_module
from typing import Any


class _LazyModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):  # Tools such as doctest probe every object.
            raise AttributeError(attribute)
        return getattr(import_module(self._name), attribute)


stats = _LazyModule("scipy.stats")
