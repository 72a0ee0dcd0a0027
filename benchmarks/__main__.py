"""Print the tables of docs/performance.md, in Markdown."""

import os
import platform
from collections.abc import Iterable
from functools import partial
from importlib.metadata import version

from threadpoolctl import threadpool_info

from . import accuracy, nist, speed
from .timing import ROUNDS, Race, best_time, peak_memory


def show(title: str, rows: Iterable[dict[str, str]]) -> None:
    print(f"\n### {title}\n")
    for i, row in enumerate(rows):
        if i == 0:
            print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)


def race_row(race: Race) -> dict[str, str]:
    return {
        "Work": race.work,
        "Peer": race.peer,
        "linreg_course": duration(race.ours),
        "Peer's time": duration(race.theirs),
        "Ratio": f"{race.theirs / race.ours:.1f}×",
    }


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def size_row(n: int, p: int, with_peer: bool) -> dict[str, str]:
    X, y = speed.sample(n, p)
    ours, theirs = partial(speed.our_fit, X, y), "not run"
    if with_peer:
        theirs = megabytes(peak_memory(partial(speed.their_fit, speed.with_ones(X), y)))
    return {
        "Size": f"{n:,}×{p}",
        "Data": megabytes(X.nbytes + y.nbytes),
        "Time": duration(min(best_time(ours) for _ in range(ROUNDS))),
        "Extra memory": megabytes(peak_memory(ours)),
        "statsmodels' extra memory": theirs,
    }


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def machine() -> str:
    packages = "numpy", "scipy", "pandas", "formulaic", "statsmodels", "scikit-learn"
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores; "
        f"{blas['internal_api']}, {blas.get('architecture', 'default')} kernels, "
        f"threads: {blas['num_threads']}.\nPython {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in packages)
        + "."
    )


def main() -> None:
    print(machine())
    show("Speed", map(race_row, speed.races()))
    show("Growth", [size_row(10**6, 10, True), size_row(10**7, 10, False)])
    show("Digits on hard cases: coefficients / standard errors", accuracy.hard_rows())
    if not nist.FOLDER:
        print(f"\nNIST's tables are skipped: {nist.ABSENT}.")
        return
    title = "Digits on NIST's regressions: coefficients / standard errors"
    show(title, accuracy.regression_rows())
    show(
        "Digits on NIST's analyses of variance: the F statistic", accuracy.anova_rows()
    )


if __name__ == "__main__":
    main()
