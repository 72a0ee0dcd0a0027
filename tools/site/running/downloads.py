"""What a reader takes away from the site: the wheel, and each chapter's notebook."""

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

from linreg_course.handouts.copies import chapter_number, student_copy
from tools.notebooks.export import export
from tools.site import raw_html
from tools.source import ROOT
from tools.withheld import strip_notebooks


def build_wheel(folder: Path, solutions: str) -> Path:
    """Build the one wheel that readers install and that their browsers load."""
    with TemporaryDirectory() as copy:
        for name in "pyproject.toml", "README.md":
            shutil.copy(ROOT / name, copy)
        for name in "linreg_course", "notebooks":
            unwanted = shutil.ignore_patterns(".*", "__pycache__")
            shutil.copytree(ROOT / name, Path(copy, name), ignore=unwanted)
        strip_notebooks(Path(copy, "notebooks"), solutions)
        wheels = WheelBuilder(copy).build(directory=str(folder), versions=["standard"])
        return Path(next(wheels))


def offer_notebook(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Put a chapter's student notebook in the site, and its links under the title."""
    chapter = Path(app.env.doc2path(docname))
    if not chapter_number(chapter.name):
        return
    notebook, _ = export(chapter)  # Sphinx itself reports the unknown labels.
    text = json.dumps(student_copy(notebook), indent=1)
    path = f"notebooks/{chapter.stem}.ipynb"
    (app.outdir / "notebooks").mkdir(exist_ok=True)
    (app.outdir / path).write_text(text)
    # A page opened from disk can load a script, and no other kind of file.
    (app.outdir / f"{path}.js").write_text(f"document.currentScript.notebook = {text};")
    links = [
        f'<a href="../slides/{chapter.stem}.html">Slides</a>',
        f'<a href="../{path}" download>Download this chapter as a notebook</a>',
        '<a href="jupyter.html">How to open it</a>',
    ]
    # Only the publishing workflow knows where the repository is.
    if repository := os.environ.get("BOOK_REPOSITORY"):
        binder = f"https://mybinder.org/v2/gh/{repository}/HEAD?labpath=my-{path}"
        links.append(f'<a href="{binder}">Run it on Binder</a>')
    html = f'<p class="notebook-links" data-pagefind-ignore>{" · ".join(links)}</p>'
    doctree.next_node(nodes.title).parent.insert(1, raw_html(html))
