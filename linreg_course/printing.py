"""Print verdicts and messages on any terminal."""

import sys


def say(text: str) -> None:
    """Print text, with "?" for a symbol such as ✓ that the output cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
