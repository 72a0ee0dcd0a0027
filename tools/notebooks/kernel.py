"""Run a notebook in a kernel of its own."""

import os
import shutil
import tempfile
from pathlib import Path

from nbclient import NotebookClient
from nbformat import NotebookNode

# A figure fills a slide, at nearly twice its width on the page.
SHARP = "--InlineBackend.print_figure_kwargs={'bbox_inches': 'tight', 'dpi': 200}"


def run(
    notebook: NotebookNode, data: Path | None = None, allow_errors: bool = False
) -> None:
    """Run the cells with one thread, in an empty folder or a copy of `data`."""
    client = NotebookClient(
        notebook,
        timeout=300,
        allow_errors=allow_errors,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR", SHARP],
    )
    with tempfile.TemporaryDirectory() as folder:
        if data:  # A file that a homework's solution writes must not be released.
            shutil.copytree(data, folder, dirs_exist_ok=True)
        client.execute(cwd=folder, env=os.environ | {"OMP_NUM_THREADS": "1"})
