#!/usr/bin/env python3
"""Halves the automatic timestep under seeded random settings, and fails if a result moves."""

import argparse
import math
import random
import sys
from collections.abc import Callable
from pathlib import Path

from comparison.process import EngineError, Json, run
from comparison.report import table

MOST_ERRORS = 3.0
JUDGED = ("completion", "seconds_per_cube")
# Its standard error is so small that the step shows; docs/validation.md gives the size.
ENERGY = "mean_kinetic_energy"
LONGEST_SECONDS = 300.0
# Each is drawn evenly in its logarithm, or left at its default.
RANGES = {
    "agitation": (2e-8, 4e-6),
    "flow": (1.0, 70.0),
    "sink_radius": (5e-4, 5e-3),
    "near_field": (4e-6, 2e-4),
    "viscosity": (5e-4, 2e-2),
    "concentration": (0.005, 0.03),
    "friction": (0.1, 1.5),
    "restitution": (0.05, 0.5),
    "cube_density": (998.0, 1006.0),
    "weight_offset": (1e-4, 3e-3),
    "reverse_period": (0.5, 20.0),
}
SHARE_CHANGED = 0.35


def draw_settings(chance: Callable[[], float]) -> dict[str, float]:
    return {
        key: float(f"{low * (high / low) ** chance():.4g}")
        for key, (low, high) in RANGES.items()
        if chance() < SHARE_CHANGED
    }


def assemble(shoal: Path, settings: dict[str, float], runs: int, seconds: float) -> Json:
    words = [f"--set={key}={value!r}" for key, value in settings.items()]
    flags = ["--json", f"--runs={runs}", f"--duration={seconds!r}"]
    return run([shoal, "assemble", "wrench", *flags, *words]).output()


def errors_apart(first: Json, second: Json) -> float:
    if first["stderr"] is None or second["stderr"] is None:
        return 0.0
    error = math.hypot(first["stderr"], second["stderr"])
    return float((second["mean"] - first["mean"]) / error) if error else 0.0


def halve(shoal: Path, seed: int, runs: int, most_steps: int) -> tuple[list[str], float]:
    """A row of the table, and the most standard errors that a result moved by."""
    settings = draw_settings(random.Random(seed).random)
    step = assemble(shoal, settings, 1, 1e-6)["timestep"]
    seconds = min(LONGEST_SECONDS, most_steps * step)
    usual = assemble(shoal, settings, runs, seconds)
    halved = assemble(shoal, settings | {"timestep": step / 2}, runs, seconds)
    moves = [errors_apart(usual[name], halved[name]) for name in JUDGED]
    row = [
        " ".join([str(seed), *(f"{key}={value:g}" for key, value in settings.items())]),
        f"{1000 * step:g}",
        f"{100 * usual['completion']['mean']:.2f}",
        f"{100 * halved['completion']['mean']:.2f}",
        *(f"{move:+.1f}" for move in moves),
        f"{100 * (halved[ENERGY]['mean'] / usual[ENERGY]['mean'] - 1):+.1f}",
    ]
    return row, max(map(abs, moves))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shoal", type=Path, default=Path(__file__).parent.parent / "build/shoal")
    add("--count", type=int, default=20, help="sets of settings (20)")
    add("--seed", type=int, default=0, help="of the first set (0)")
    add("--runs", type=int, default=100, help="tanks at each timestep (100)")
    add("--steps", type=int, default=30000, help="the most automatic steps in a run (30000)")
    arguments = parser.parse_args()
    rows, worst = [], 0.0
    try:
        for seed in range(arguments.seed, arguments.seed + arguments.count):
            row, move = halve(arguments.shoal, seed, arguments.runs, arguments.steps)
            print(*row, file=sys.stderr)
            rows.append(row)
            worst = max(worst, move)
    except EngineError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    heading = ["Seed and settings", "Step, ms", "Completion, %", "At half", "Errors apart"]
    print(table([*heading, "Of seconds a cube", "Energy moves, %"], rows, 1))
    print(f"\nThe furthest moved by {worst:.1f} standard errors; the limit is {MOST_ERRORS:g}.")
    return int(worst > MOST_ERRORS)


if __name__ == "__main__":
    sys.exit(main())
