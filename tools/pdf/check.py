"""Fail on the faults that TeX only mentions in its log."""

import re
import sys
from pathlib import Path

TOLERANCE = 20  # points by which a line may enter the margin, which is 72 wide

LOST = re.compile(
    r"^(?:Missing character: .*|LaTeX Warning: (?:Hyper r|R)eference .*"
    r"|LaTeX Warning: (?:Citation |Label `|Float too large ).*)",
    re.MULTILINE,
)
OVERFULL = re.compile(r"^Overfull \\[hv]box \(([\d.]+)pt.*", re.MULTILINE)


def faults(log: str) -> list[str]:
    """Return the lines on lost characters, undefined references and overflow."""
    boxes = [box[0] for box in OVERFULL.finditer(log) if float(box[1]) > TOLERANCE]
    return LOST.findall(log) + boxes


if __name__ == "__main__":
    path = Path(sys.argv[1])
    if found := faults(path.read_text("utf-8", errors="replace")):
        sys.exit("\n".join([*found, f"Lines are those of {path.with_suffix('.tex')}."]))
    print(f"The book is {path.with_suffix('.pdf')}")
