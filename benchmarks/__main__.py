"""Run every benchmark, or the named ones, and print a Markdown table: `python -m benchmarks [area ...]`."""

import importlib
import sys
from pathlib import Path


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def main() -> None:
    areas = sys.argv[1:] or sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
    print("| Work | Beside | Ours | Theirs | Ratio | Target |\n|---|---|---|---|---|---|")
    for area in areas:
        for row in importlib.import_module(f"benchmarks.{area}").run():
            ratio = row.theirs / row.ours
            target = f"{row.target:.3g}x{'' if ratio >= row.target else ', missed'}" if row.target else ""
            times = f"{duration(row.ours)} | {duration(row.theirs)}"
            print(f"| {row.work} | {row.peer} | {times} | {ratio:.3g}x | {target} |", flush=True)


main()
