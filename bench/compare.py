#!/usr/bin/env python3
"""Run shoal and the ODE tank on the wrench, one after the other, on the same cores."""

import argparse
import json
import math
import sys
from pathlib import Path

from comparison import agreement, machine, speed
from comparison.engines import EngineError, Engines, Job
from comparison.report import Report

EXAMPLES = """examples:
  bench/compare.py speed --repeats 1 --scalar
  bench/compare.py agreement --set friction=0.5 --json"""


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def common_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument
    default_build = Path(__file__).resolve().parent.parent / "build"
    add("--build", type=Path, default=default_build, metavar="DIR", help="the CMake build folder")
    add("--cores", type=count, help="cores for each engine (default: all)")
    add("--runs", type=count, default=20, help="replicate tanks (default: 20)")
    add("--seed", type=int, default=1, help="run i uses seed + i (default: 1)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for both")
    add("--json", action="store_true", help="print one JSON object instead of tables")
    return parser


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    common = [common_options()]
    commands.add_parser("agreement", parents=common, help="completion and seconds per cube")
    add = commands.add_parser("speed", parents=common, help="steps a second a core").add_argument
    add("--duration", type=seconds, default=2000.0, help="simulated seconds (default: 2000)")
    add("--repeats", type=count, default=3, help="report the median of this many timings")
    add("--scalar", action="store_true", help="also time shoal with SHOAL_WIDTH=1")
    arguments = parser.parse_args()
    available = machine.available_cores()
    arguments.cores = arguments.cores or available
    if arguments.cores > available:
        parser.error(f"--cores: only {available} are available")
    if arguments.command == "agreement" and arguments.runs < 2:
        parser.error("--runs: a standard error needs two runs or more")
    return arguments


def compare(arguments: argparse.Namespace) -> Report:
    machine.confine_to_cores(arguments.cores)
    engines = Engines(arguments.build, arguments.cores)
    job = Job(runs=arguments.runs, seed=arguments.seed, settings=tuple(arguments.set))
    setup = engines.describe(job)
    if arguments.command == "agreement":
        return agreement.compare(engines, job, setup)
    timed = job.lasting(arguments.duration)
    return speed.compare(engines, timed, setup, arguments.repeats, arguments.scalar)


def main() -> int:
    arguments = parse_arguments()
    try:
        report = compare(arguments)
    except EngineError as error:
        print(f"compare.py: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    print(json.dumps(report.as_json(), indent=2) if arguments.json else report.as_text())
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main())
