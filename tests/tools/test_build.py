"""An edit reruns a chapter only if its code changed, and is never shown stale."""

import jupytext
import pytest
from jupyter_cache import get_cache
from nbformat.v4 import new_code_cell, new_notebook

from tools import build

PAGE = """---
kernelspec: {display_name: Python 3, language: python, name: python3}
---

PROSE

```{code-cell} ipython3
:tags: [TAG]
print(CODE)
```
"""


@pytest.fixture
def edit(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "CHAPTERS", tmp_path)
    page = tmp_path / "01-page.md"

    def save_and_build(tag, code, prose="Words."):
        page.write_text(
            PAGE.replace("TAG", tag).replace("CODE", code).replace("PROSE", prose)
        )
        build.fill_cache(tmp_path / "cache")
        notebook = jupytext.read(page, fmt="md:myst")
        _, merged = get_cache(tmp_path / "cache").merge_match_into_notebook(notebook)
        cell = merged.cells[-1]
        return cell.metadata.tags, cell.outputs[0].text

    return save_and_build


def test_only_a_change_of_code_reruns_a_page(edit, capsys):
    assert edit("old", "1 + 1") == (["old"], "2\n")
    assert edit("old", "1 + 1", "Other words.") == (["old"], "2\n")
    assert capsys.readouterr().out.count("ran 01-page.md") == 1
    assert edit("new", "1 + 1") == (["new"], "2\n")
    assert edit("new", "1 + 2") == (["new"], "3\n")


def test_a_failing_cell_stops_the_build_and_names_its_page(edit):
    with pytest.raises(SystemExit, match=r"(?s)01-page.md.*ZeroDivisionError"):
        edit("tag", "1 / 0")


def test_pages_that_share_a_kernel_share_no_variable_and_no_file(tmp_path):
    def pages(*cells):
        return {
            tmp_path / f"0{i}.md": new_notebook(cells=[new_code_cell(cell)])
            for i, cell in enumerate(cells, start=1)
        }

    first = "x = 1\nopen('left.csv', 'w').close()"
    second = "import os\nassert os.listdir() == []\nassert 'x' not in globals()\nx = 2"
    with pytest.raises(SystemExit, match=r"(?s)^03.md.*NameError"):
        build.execute(pages(first, second, "x", "pass"))
