#!/usr/bin/env python3
"""What a strategy costs on the host: three-sinks in Lua and in Python, over that in OpenCL C.

It needs the Python package. The forms take turns, and must give the same hashes.
"""

import argparse
import runpy
import sys
import time
from pathlib import Path
from statistics import median

import shoal

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "strategies"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--duration", type=float, default=4000, help="simulated seconds")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    shoal.allow_opencl()
    forms = {
        "OpenCL C": EXAMPLES / "three-sinks.cl",
        "Lua": EXAMPLES / "three-sinks.lua",
        "Python": runpy.run_path(str(EXAMPLES / "three_sinks.py"))["wake"],
    }
    seconds: dict[str, list[float]] = {name: [] for name in forms}
    outcomes = set()
    for _ in range(arguments.repeats):
        for name, strategy in forms.items():
            with shoal.Tanks(
                "wrench", arguments.runs, strategy, duration=arguments.duration
            ) as tanks:
                start = time.perf_counter()
                tanks.run()
                seconds[name].append(time.perf_counter() - start)
                outcomes.add(tuple(map(tanks.hash, range(arguments.runs))))
    for name, own in seconds.items():
        ratios = [a / b for a, b in zip(own, seconds["OpenCL C"], strict=True)]
        print(
            f"{name:9} {median(own):6.2f} s   ratio {median(ratios):.2f}"
            f" ({min(ratios):.2f} to {max(ratios):.2f})"
        )
    print("The hashes are the same." if len(outcomes) == 1 else "The hashes DIFFER.")
    return len(outcomes) != 1


if __name__ == "__main__":
    sys.exit(main())
