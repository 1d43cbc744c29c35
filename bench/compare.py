#!/usr/bin/env python3
"""Run shoal and other engines on the same scenes, in turns, on the same cores."""

import argparse
import json
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from comparison import (
    agreement,
    arm,
    cloth,
    hard,
    hard_scenes,
    learning,
    machine,
    point,
    race,
    robots,
    scaling,
    speed,
    threads,
)
from comparison.contenders import Course, Shoal, find_peers, how_to_get_jolt
from comparison.engines import Engines, Job
from comparison.process import EngineError
from comparison.report import Report

EXAMPLES = """examples:
  bench/compare.py pile --repeats 3
  bench/compare.py dilute --bodies 1e4 --peers bullet --option bullet.broad_phase=sweep
  bench/compare.py snake-500 --option ode.iterations=80
  bench/compare.py arm
  bench/compare.py hard crate coin
  bench/compare.py cloth
  bench/compare.py control
  bench/compare.py rollout --worlds 256
  bench/compare.py scaling dilute --sizes 1e5,1e6
  bench/compare.py threads pile snake-500
  bench/compare.py speed --repeats 1 --scalar
  bench/compare.py point --strategy cycling --set cycle_period=0 --runs 10
  bench/compare.py agreement --set friction=0.5 --json"""
RACES = {"pile": 10_000, "pyramid": 10_000, "dilute": 100_000}


def count(text: str) -> int:
    if not (float(text) >= 1 and float(text).is_integer()):
        raise ValueError(text)
    return int(float(text))


def counts(text: str) -> list[int]:
    return sorted({count(item) for item in text.split(",")})


def some_of(known: Sequence[str]) -> Callable[[str], list[str]]:
    def peer_names(text: str) -> list[str]:
        names = [name.strip().lower() for name in text.split(",")]
        if not set(names) <= set(known):
            raise argparse.ArgumentTypeError(f"expected some of {','.join(known)}, got '{text}'")
        return list(dict.fromkeys(names))

    return peer_names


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
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for shoal")
    add("--json", action="store_true", help="print one JSON object instead of tables")
    return parser


def add_tank_options(parser: argparse.ArgumentParser, command: str) -> None:
    parser.epilog = "The ODE tank takes each --set too."
    add = parser.add_argument
    add("--runs", type=count, default=20, help="replicate tanks (default: 20)")
    add("--seed", type=int, default=1, help="run i uses seed + i (default: 1)")
    if command == "speed":
        add("--duration", type=seconds, default=2000.0, help="simulated seconds (default: 2000)")
        add("--repeats", type=count, default=3, help="report the median of this many timings")
        add("--scalar", action="store_true", help="also time shoal with SHOAL_WIDTH=1")
    if command == "point":
        add("--shape", default="wrench", help="default: wrench")
        add("--strategy", default="greedy", help="default: greedy")
        add("--duration", type=seconds, default=0.0, help="simulated seconds (default: to a stall)")


def add_race_options(parser: argparse.ArgumentParser, bodies: int) -> None:
    add = parser.add_argument
    add("--bodies", type=count, default=bodies, help=f"default: {bodies}")
    add("--steps", type=count, default=0, help="steps to time (default: the scene's own)")
    add("--repeats", type=count, default=1, help="report the median of this many timings")
    add("--peers", type=some_of(race.PEERS), help=f"of {','.join(race.PEERS)}")
    add("--iterations", type=count, help="of every peer's solver (default: its usual number)")
    add("--option", action="append", default=[], metavar="PEER.KEY=VALUE", help="a peer's set-up")
    add("--patience", type=seconds, default=300.0, help="seconds for MuJoCo at a size (300)")


def add_robot_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--modules", type=count, default=0, help="of a pile (default: as published)")
    add("--steps", type=count, default=0, help="steps to time (default: the scene's own)")
    add("--repeats", type=count, default=1, help="report the median of this many timings")
    peers = ",".join(robots.PEERS)
    add("--peers", type=some_of(robots.PEERS), default=peers, help=f"of {peers}")
    add("--option", action="append", default=[], metavar="PEER.KEY=VALUE", help="a peer's set-up")
    patience = "raise a peer's substeps until it takes this many times as long as shoal (4)"
    add("--patience", type=seconds, default=4.0, metavar="TIMES", help=patience)


def add_cloth_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--particles", type=count, default=10_000, help="default: 10000")
    add("--steps", type=count, default=0, help="steps to time (default: the scene's own)")
    add("--option", action="append", default=[], metavar="bullet.KEY=VALUE", help="its set-up")


def add_scaling_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scenes", nargs="*", default=["dilute", "pile"], help="default: dilute pile")
    add("--sizes", type=counts, default="1e5,1e6", help="bodies (default: 1e5,1e6)")
    add("--steps", type=count, default=0, help="steps to time (default: the scene's own)")


def add_threads_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    scenes = list(threads.SIZES)
    add("scenes", nargs="*", default=scenes, help=f"default: {' '.join(scenes)}")
    add("--bodies", type=count, default=0, help="default: a usual size for each scene")
    add("--steps", type=count, default=0, help="steps to time (default: the scene's own)")
    add("--repeats", type=count, default=3, help="rounds of all the counts (default: 3)")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, parents=[common_options()], help=summary)

    for scene, bodies in RACES.items():
        add_race_options(command(scene, "that scene on Bullet, ODE, Jolt and MuJoCo"), bodies)
    for scene in robots.SCENES:
        add_robot_options(command(scene, "those robots on Bullet, its multibody, ODE and MuJoCo"))
    command("arm", "an arm of three links on MuJoCo: the path of its tip").add_argument(
        "--timestep", type=seconds, default=0.001, help="of shoal, in seconds (default: 0.001)"
    )
    command("hard", "loads and spins on MuJoCo, against closed forms").add_argument(
        "scenes", nargs="*", help=f"of {' '.join(hard_scenes.SCENES)} (default: all)"
    )
    for name, worlds, summary in (
        ("control", 64, "the share of a step that control from Python takes"),
        ("rollout", 1024, "many worlds of one robot on mujoco.rollout"),
    ):
        command(name, summary).add_argument(
            "--worlds", type=count, default=worlds, help=f"default: {worlds}"
        )
    add_cloth_options(command("cloth", "a hanging cloth on Bullet's soft body"))
    add_scaling_options(command("scaling", "shoal's time and memory for each body, by size"))
    add_threads_options(command("threads", "shoal's gain from 1, 2, 4 and more threads"))
    add_tank_options(command("speed", "small tanks on ODE: steps a second a core"), "speed")
    add_tank_options(command("agreement", "small tanks on ODE: the results"), "agreement")
    add_tank_options(command("point", "any one setting of a tank on ODE: the results"), "point")
    arguments = parser.parse_args()
    available = machine.available_cores()
    arguments.cores = arguments.cores or available
    if arguments.cores > available:
        parser.error(f"--cores: only {available} are available")
    if arguments.command in ("agreement", "point") and arguments.runs < 2:
        parser.error("--runs: a standard error needs two runs or more")
    return arguments


def compare_tanks(arguments: argparse.Namespace) -> Report:
    engines = Engines(arguments.build, arguments.cores)
    job = Job(runs=arguments.runs, seed=arguments.seed, settings=tuple(arguments.set))
    if arguments.command == "point":
        job = replace(job, shape=arguments.shape, strategy=arguments.strategy)
        return point.compare(engines, job.lasting(arguments.duration), engines.describe(job))
    setup = engines.describe(job)
    if arguments.command == "agreement":
        return agreement.compare(engines, job, setup)
    timed = job.lasting(arguments.duration)
    return speed.compare(engines, timed, setup, arguments.repeats, arguments.scalar)


def usual_peers(build: Path) -> list[str]:
    if (build / "bench" / "peer-jolt").exists():
        return ["bullet", "ode", "jolt", "mujoco"]
    print(f"Leaving out Jolt; to add it, {how_to_get_jolt(build)}", file=sys.stderr)
    return ["bullet", "ode", "mujoco"]


def compare(arguments: argparse.Namespace) -> Report:
    build = arguments.build.absolute()
    shoal = Shoal(build, arguments.cores, tuple(arguments.set))
    if arguments.command == "scaling":
        return scaling.compare(shoal, arguments.scenes, arguments.sizes, arguments.steps)
    if arguments.command == "threads":
        return threads.compare(
            shoal, arguments.scenes, arguments.bodies, arguments.steps, arguments.repeats
        )
    if arguments.command == "arm":
        return arm.compare(shoal, arguments.timestep)
    if arguments.command == "control":
        return learning.compare_control(shoal, arguments.worlds)
    if arguments.command == "rollout":
        return learning.compare_rollout(shoal, arguments.worlds)
    if arguments.command == "hard":
        return hard.compare(shoal, arguments.scenes)
    if arguments.command == "cloth":
        (bullet,) = find_peers(build, ["bullet"], arguments.option, math.inf, "-cloth")
        return cloth.compare(shoal, bullet, Course("cloth", arguments.particles, arguments.steps))
    if arguments.command in robots.SCENES:
        peers = find_peers(build, arguments.peers, arguments.option, math.inf, "-robots")
        course = Course(arguments.command, arguments.modules, arguments.steps)
        return robots.compare(shoal, peers, course, arguments.repeats, arguments.patience)
    if arguments.command not in RACES:
        return compare_tanks(arguments)
    keys = arguments.peers or usual_peers(build)
    iterations = [f"{peer}.iterations={arguments.iterations}" for peer in keys]
    options = (iterations if arguments.iterations else []) + arguments.option
    peers = find_peers(build, keys, options, arguments.patience)
    course = Course(arguments.command, arguments.bodies, arguments.steps)
    return race.compare(shoal, peers, course, arguments.repeats)


def main() -> int:
    arguments = parse_arguments()
    try:
        with machine.confined_to_cores(arguments.cores):
            report = compare(arguments)
    except EngineError as error:
        print(f"compare.py: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    print(json.dumps(report.findings, indent=2) if arguments.json else report.as_text())
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main())
