"""Mark each exercise with its kind and its difficulty."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import exercise_enumerable_node

from tools.site import PARALLEL_SAFE

KINDS = {
    "numbers": "By hand",
    "computer": "Computer",
    "paper": "Paper",
    "analysis": "Open analysis",
}
LEVELS = ("easy", "medium", "hard")


def mark(classes: list[str]) -> str:
    """Return words such as "By hand · easy", given the classes of an exercise."""
    kinds = [KINDS[name] for name in classes if name in KINDS]
    return " · ".join(kinds + [name for name in classes if name in LEVELS])


def insert_marks(app: Sphinx, doctree: nodes.document) -> None:
    """Open the body of each exercise with its mark."""
    for exercise in doctree.findall(exercise_enumerable_node):
        words = mark(exercise["classes"])
        exercise[1].insert(0, nodes.paragraph(text=words, classes=["exercise-mark"]))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", insert_marks)
    return PARALLEL_SAFE
