"""A sheet is released, answered in several ways, marked, and handed back."""

import csv
import html
import re
import shutil

import nbformat
import pytest
from nbgrader.api import Gradebook

from tools.homework.__main__ import main
from tools.homework.sheet import source_notebook
from tools.source import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")

# It imports nothing, so that each of the many kernels starts quickly.
SHEET = """---
kernelspec: {display_name: Python 3, language: python, name: python3}
---
# A sheet

% SECRET comment

:::{exercise} The mean
:label: ex-mean
Recall {prf:ref}`cochran`.
:::

```{code-cell}
def mean(values):
    return ...
```

```{code-cell}
:points: 1
assert mean([1, 3]) == 2
```

:::{solution-start} ex-mean
:::

```{code-cell}
def mean(values):
    return sum(values) / len(values)  # SECRET


open("answers.txt", "w").close()
```

```{code-cell}
:points: 3
assert mean([314159, 0, 1]) == 104720, "SECRET"
```

:::{solution-end}
:::

:::{exercise} Why?
:label: ex-why
:points: 2
Explain.
:::

:::{solution-start} ex-why
:::

A SECRET reason.

:::{solution-end}
:::
"""
BODIES = {
    "right": "import warnings; warnings.warn('hm'); return sum(values) / len(values)",
    "half": "print(values); return sum(values) / 2",
    "hanging": "while len(values) > 2: pass\n    return 2",
    "crashing": "import os; os._exit(1)",
}


def marks(folder):
    main(["mark", str(folder / "hw.md")])
    with (folder / "hw-marks.csv").open() as file:
        return {row.pop("student"): row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private course")
    (folder / "hw.md").write_text(SHEET)
    (folder / "nbgrader_config.py").write_text("c.Execute.timeout = 4")
    main(["release", str(folder / "hw.md")])
    for student, body in BODIES.items():
        notebook = nbformat.read(folder / "release/hw/hw.ipynb", as_version=4)
        (stub,) = [cell for cell in notebook.cells if "return ..." in cell.source]
        stub.source = stub.source.replace("return ...", body)
        if student == "right":
            notebook.cells[-1].source = "Because."
            # Jupyter's copy of a cell has another id and the same metadata.
            test = next(cell for cell in notebook.cells if "Test your" in cell.source)
            notebook.cells.insert(0, nbformat.from_dict(test | {"id": "pasted"}))
            notebook.cells.append(nbformat.from_dict(stub | {"id": "duplicated"}))
        if student == "half":
            notebook.cells = [c for c in notebook.cells if "Hidden" not in c.source]
        nbformat.write(notebook, folder / f"handed-in/hw/{student}.ipynb")
    (folder / "handed-in/hw/damaged.ipynb").write_text("{")
    nbformat.write(notebook, folder / "handed-in/hw/lee[2].ipynb")
    shutil.copy(ROOT / "notebooks/06-cochran.ipynb", folder / "handed-in/hw/lost.ipynb")
    return folder


def assert_no_secret(text):
    plain = html.unescape(re.sub(r"<[^>]*>", "", text))
    assert "mean([1, 3])" in plain
    assert not re.search("SECRET|314159|104720", plain)


def test_the_release_has_no_solution_and_no_hidden_test(folder):
    (released,) = (folder / "release/hw").iterdir()
    assert_no_secret(released.read_text())
    assert "Recall Theorem 6." in released.read_text()


def test_the_marks_and_the_feedback(folder):
    rows = marks(folder)
    assert not any(row["mark"] for row in rows.values())
    assert {name: row["ex-mean"] for name, row in rows.items()} == {
        **{"right": "4.0", "half": "1.0", "hanging": "1.0"},
        **{"crashing": "", "damaged": "", "lost": "", "lee[2]": ""},
    }
    assert rows["right"]["status"] == "written answers to mark"
    assert rows["hanging"]["status"].endswith("a cell ran out of time")
    assert rows["crashing"]["status"].startswith("not marked: it crashed Python")
    assert rows["damaged"]["status"] == "not marked: not a notebook"
    assert rows["lost"]["status"] == "not marked: not this sheet"
    assert rows["lee[2]"]["status"].startswith("not marked: rename the file")

    # The teacher marks the written answers, and takes the crash out of its notebook.
    with Gradebook(f"sqlite:///{folder}/gradebook.db", "regression") as gradebook:
        for student, score in [("right", 1.5), ("half", 0), ("hanging", 0)]:
            grade = gradebook.find_grade("ex-why--written-1", "hw", "hw", student)
            grade.manual_score = score
        gradebook.db.commit()
    crashing = folder / "handed-in/hw/crashing.ipynb"
    crashing.write_text(crashing.read_text().replace("os._exit(1)", "return 2"))
    rows = marks(folder)
    assert (rows["right"]["mark"], rows["right"]["out of"]) == ("5.5", "6.0")
    assert rows["half"]["mark"] == rows["crashing"]["ex-mean"] == "1.0"
    pages = sorted((folder / "hand-back/hw").iterdir())
    assert [page.stem for page in pages] == ["half", "hanging", "right"]
    for page in pages:
        assert_no_secret(page.read_text())

    set_up = "```{code-cell}\nimport math\n```\n"
    for old, new in ("ex-why", "ex-other"), ("% SECRET comment", set_up):
        (folder / "hw.md").write_text(SHEET.replace(old, new))
        with pytest.raises(SystemExit, match="Work is in"):
            main(["release", str(folder / "hw.md")])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("== 104720", "== 1", "With the solutions, AssertionError"),
        ("mean([1, 3]) == 2", "mean", "passes with no answer"),
        ("assert mean([1, 3]) == 2", "mean([1, 3]) == 2", "must assert"),
        (":points: 2\n", "", "ex-why has no :points:"),
        (":points: 3", ":points: three", "must be a number"),
        (":points: 3", ":point: 3", "Write ':points: '"),
        (":points: 3", ":points:3", "Write ':points: '"),
        ("ex-why", "ex-mean", "Two exercises have the label ex-mean"),
        (":::{solution-start} ex-why\n:::\n", "", "ex-why has no {solution-start}"),
        ("start} ex-why", "start} ex-mean", "does not follow that exercise"),
        ("`cochran`", "`absent`", "Unknown label"),
        ("\n:::{solution-end}\n:::\n\n:::{ex", "\n:::{ex", "no {solution-end}"),
    ],
)
def test_a_faulty_sheet_is_refused(tmp_path, old, new, message):
    (tmp_path / "hw.md").write_text(SHEET.replace(old, new))
    with pytest.raises(ValueError, match=message):
        source_notebook(tmp_path / "hw.md", tmp_path)


def test_a_test_may_use_only_the_names_that_students_know_of(tmp_path):
    sheet = SHEET.replace('open("answers.txt", "w").close()', "from math import fabs")
    sheet = sheet.replace("== 104720", "== (lambda: fabs(104720))()")
    (tmp_path / "hw.md").write_text(sheet)
    with pytest.raises(ValueError, match="Only a solution defines fabs"):
        source_notebook(tmp_path / "hw.md", tmp_path)
    (tmp_path / "hw.md").write_text(sheet.replace("Recall", "Import `fabs`. Recall"))
    assert "fabs(104720)" in str(source_notebook(tmp_path / "hw.md", tmp_path))


def test_the_example_passes_its_own_tests_and_adds_up(tmp_path):
    cells = source_notebook(ROOT / "tools/homework/example.md", tmp_path).cells
    points = [cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells]
    assert sum(points) == 20
    assert not any("lstsq" in cell.source for cell in cells)
