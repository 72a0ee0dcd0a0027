"""Set up .venv with the pinned packages of the extras named, such as `book dev`.

This runs before anything is installed, and must be able to refuse an old Python.
"""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

OLDEST, NEWEST = (3, 11), (3, 14)
ROOT = Path(__file__).resolve().parents[1]


def require_supported_python() -> None:
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(
            f"This is Python {sys.version.split()[0]}, and the book needs "
            f"{OLDEST[0]}.{OLDEST[1]} to {NEWEST[0]}.{NEWEST[1]}. "
            "Name another, as in: make book PYTHON=python3.13"
        )


def create(folder: Path) -> None:
    """Make the environment anew, unless this Python has finished making it."""
    stamp = folder / "created"
    if not (stamp.exists() and stamp.read_text() == sys.version):
        venv.create(folder, clear=True, with_pip=True, symlinks=sys.platform != "win32")
        stamp.write_text(sys.version)


def install(folder: Path, extras: "list[str]") -> None:
    """Install the extras, unless that was finished for the present pins."""
    files = [ROOT / "pyproject.toml", ROOT / "requirements.txt"]
    pins = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    stamps = [folder / f"{extra}.installed" for extra in extras]
    if all(stamp.exists() and stamp.read_text() == pins for stamp in stamps):
        return
    print(f"Installing into {folder.name}: {', '.join(extras)}", flush=True)
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    # Python compiles what it imports, which is a small part of what is installed.
    pip = [str(python), "-m", "pip", "install", "--quiet", "--no-compile"]
    pip += ["--constraint", files[1].name]
    # The pip that comes with Python 3.11 takes twice as long as the pinned one.
    for wanted in ["pip"], ["--editable", f".[{','.join(extras)}]"]:
        if subprocess.run(pip + wanted, cwd=ROOT).returncode:
            sys.exit("The install did not finish. The same command will take it up.")
    for stamp in stamps:
        stamp.write_text(pins)


if __name__ == "__main__":
    require_supported_python()
    create(ROOT / ".venv")
    install(ROOT / ".venv", sys.argv[1:])
