#!/usr/bin/env python3
"""Times benchmark scenes on this build and on another, in turns, and prints the ratios."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

SHOAL = Path(__file__).resolve().parent.parent / "build" / "shoal"
SIZES = {"tanks": "18000", "dilute": "1e5", "pile": "1e4", "snake-500": "", "dam-break": "1e5"}


def time_of(shoal: Path, scene: str) -> float:
    sizes = ["--sizes", SIZES[scene]] if SIZES.get(scene) else []
    command = [str(shoal), "bench", scene, "--no-profile", "--json", *sizes]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return float(json.loads(output)["results"][0]["ms_per_step"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build's shoal")
    parser.add_argument("scenes", nargs="*", default=list(SIZES))
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for scene in options.scenes:
        pairs = [
            (time_of(SHOAL, scene), time_of(options.other, scene)) for _ in range(options.repeats)
        ]
        ratios = [own / other for own, other in pairs]
        own, other = (statistics.median(times) for times in zip(*pairs, strict=True))
        print(
            f"{scene}: {own:.4g} ms a step against {other:.4g}; "
            f"ratio {statistics.median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
