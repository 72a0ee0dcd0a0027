"""Turn a scene into a notebook output that needs no kernel and no network."""

import json
from base64 import b64encode
from dataclasses import asdict, dataclass
from html import escape
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np

from linreg_course.interactive.scene import Scene, Values
from linreg_course.interactive.still import still
from linreg_course.plots import style

# The style sheet swaps these for lighter colours on a dark page.
THEMED = {"blue": style.BLUE, "sky": style.SKY, "grey": style.GREY, "ink": style.INK}


def rounded(value: Any) -> Any:
    """Keep the digits that a screen can show, and write NaN as None."""
    if np.ndim(value) == 0:
        return float(f"{value:.6g}")
    largest = np.max(np.abs(value), where=np.isfinite(value), initial=1e-3)
    array = np.round(value, int(np.ceil(3 - np.log10(largest))))
    return np.where(np.isnan(array), np.array(None), array).tolist()


def tabulate(scene: Scene) -> Values:
    """Compute every frame, and list each value by the controls that change it."""
    controls = scene.controls
    frames = {}
    for place in product(*(range(len(control.options)) for control in controls)):
        state = {c.name: c.options[i] for c, i in zip(controls, place, strict=True)}
        frames[place] = {k: rounded(v) for k, v in scene.compute(**state).items()}

    def changes(name: str, k: int) -> bool:
        return any(
            frame[name] != frames[(*place[:k], 0, *place[k + 1 :])][name]
            for place, frame in frames.items()
        )

    table = {}
    for name in scene.compute(**scene.start):
        by = [k for k in range(len(controls)) if changes(name, k)]
        cells = {",".join(str(at[k]) for k in by): frames[at][name] for at in frames}
        table[name] = {"by": by, "cells": cells}
    return table


def to_json(scene: Scene) -> str:
    """Write what the browser needs, in a form that is safe inside a script tag."""
    content = {
        "name": scene.name,
        "description": scene.description,
        "hint": scene.hint,
        "undefined": scene.undefined,
        "panels": [asdict(panel) for panel in scene.panels],
        "legend": [asdict(mark) for mark in scene.legend],
        "controls": [asdict(control) for control in scene.controls],
        "readout": scene.readout,
        "start": scene.start,
        "constants": {name: rounded(value) for name, value in scene.constants.items()},
        "table": None if scene.data else tabulate(scene),
        "themed": {colour: name for name, colour in THEMED.items()},
    }
    text = json.dumps(
        content, separators=(",", ":"), allow_nan=False, default=np.ndarray.tolist
    )
    return text.replace("<", "\\u003c")


def source(name: str) -> str:
    """Read one of the files that the browser runs."""
    return files("linreg_course.interactive").joinpath(name).read_text("utf-8")


@dataclass(repr=False)
class LiveFigure:
    """A figure to move in a browser, which shows a still picture anywhere else."""

    scene: Scene

    def __repr__(self) -> str:
        return f"<live figure: {self.scene.name}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        png = b64encode(still(self.scene)).decode()
        colours = "".join(f"--{name}:{colour};" for name, colour in THEMED.items())
        # An untrusted notebook keeps the image and nothing else.
        html = (
            f'<div class="lc-live" data-interactive="{self.scene.name}">'
            f'<img src="data:image/png;base64,{png}" width="680"'
            f' alt="{escape(self.scene.description)}">'
            f"<style>.lc-live{{{colours}}}{source('figure.css')}</style>"
            f'<script type="application/json">{to_json(self.scene)}</script>'
            f'<script type="module">{source("formulas.js")}{source("draw.js")}'
            f"{source('figure.js')}</script></div>"
        )
        return {"text/html": html, "image/png": png, "text/plain": repr(self)}
