"""Hard scenes on shoal and MuJoCo, with closed forms as the referee."""

import json
import math
from pathlib import Path
from tempfile import TemporaryDirectory

from comparison import machine, process
from comparison.contenders import Shoal, python_with_mujoco
from comparison.hard_scenes import SCENES, HardScene
from comparison.process import BAD_INPUT, EngineError, Json
from comparison.report import Report, table

MUJOCO_SCENE = Path(__file__).resolve().parent.parent / "peers" / "mujoco_scene.py"
INTERVAL = 0.01
# MuJoCo gets each of these at each step, from the longest, until one is right.
TIMESTEPS = (1e-2, 5e-3, 2e-3, 1e-3, 5e-4, 2e-4, 1e-4, 5e-5)
TUNINGS = [
    {"integrator": integrator, "impedance": impedance}
    for integrator in ("implicit", "RK4")
    for impedance in (0.95, 0.99, 0.999, 0.9999)
]


def run_shoal(shoal: Shoal, hard: HardScene, path: Path) -> Json:
    words: list[str | Path] = [shoal.build / "shoal", "run", path, "--device", "cpu", "--json"]
    words += [f"--set={each}" for each in shoal.settings]
    threads = {"POCL_MAX_PTHREAD_COUNT": "1"}
    frames = path.with_suffix(".xyz")
    output = process.run([*words, "--trajectory", frames, "--every", "1"], threads).output()
    if not math.isclose(output["steps"] * INTERVAL, hard.scene["duration"]):
        raise EngineError("--set: the duration and the timestep are fixed", BAD_INPUT)
    lines_a_frame = len(hard.scene["bodies"]) + 2
    lines = frames.read_text().splitlines()[lines_a_frame + 2 :: lines_a_frame]
    rows = [list(map(float, line.split()[1:8])) for line in lines]
    poses = [[*row[:3], row[6], *row[3:6]] for row in rows]
    seconds = process.run(words, threads).output()["wall_seconds"]
    return {"error": hard.error(poses), "seconds": seconds}


def run_mujoco(python: Path, hard: HardScene, path: Path, setups: list[Json]) -> list[Json]:
    output = process.run([python, MUJOCO_SCENE, path, str(INTERVAL), json.dumps(setups)]).output()
    return [
        {"error": hard.error(run["poses"]) if run["poses"] else None, "seconds": run["seconds"]}
        | {"setup": setup, "version": output["version"]}
        for setup, run in zip(setups, output["runs"], strict=True)
    ]


def is_right(run: Json, hard: HardScene) -> bool:
    return run["error"] is not None and bool(run["error"] <= hard.allowed)


def tune_mujoco(python: Path, hard: HardScene, path: Path) -> Json:
    """Its fastest run that is right at the longest step that has one, or else its nearest."""
    tried: list[Json] = []
    for timestep in TIMESTEPS:
        setups = [tuning | {"timestep": timestep} for tuning in TUNINGS]
        tried += run_mujoco(python, hard, path, setups)
        if right := [run for run in tried if is_right(run, hard)]:
            return min(right, key=lambda run: run["seconds"])
    return min(tried, key=lambda run: math.inf if run["error"] is None else run["error"])


def cells(run: Json) -> list[str]:
    error = "lost" if run["error"] is None or run["error"] > 1 else f"{run['error']:.2%}"
    return [error, f"{1e3 * run['seconds']:.1f}"]


def row_of(result: Json) -> list[str]:
    return [
        result["scene"],
        result["figure"],
        f"{result['allowed']:.0%}",
        *cells(result["shoal"]),
        *cells(result["mujoco"]),
        *cells(result["tuned"]),
        f"{1e3 * result['tuned']['setup']['timestep']:g}",
    ]


def compare(shoal: Shoal, names: list[str]) -> Report:
    if not set(names) <= set(SCENES):
        raise EngineError(f"expected some of {' '.join(SCENES)}", BAD_INPUT)
    python = python_with_mujoco(shoal.build)
    results: list[Json] = []
    passed = True
    for hard in (SCENES[name]() for name in names or SCENES):
        with TemporaryDirectory(prefix="shoal-compare-") as folder, machine.confined_to_cores(1):
            path = Path(folder) / "scene.json"
            path.write_text(json.dumps(hard.scene))
            results.append(
                {"scene": hard.name, "figure": hard.figure, "allowed": hard.allowed}
                | {"shoal": run_shoal(shoal, hard, path)}
                | {"mujoco": run_mujoco(python, hard, path, [{}])[0]}
                | {"tuned": tune_mujoco(python, hard, path)}
            )
        passed &= is_right(results[-1]["shoal"], hard)
    header = (
        "Scene",
        "Error in",
        "Allowed",
        "shoal",
        "ms",
        "MuJoCo",
        "ms",
        "Tuned",
        "ms",
        "Step, ms",
    )
    return Report(
        {"scenes": results, "right": passed},
        [
            f"shoal and {results[0]['mujoco']['version']} at their defaults, then MuJoCo tuned for "
            "each scene; one core",
            table(header, list(map(row_of, results)), label_columns=2),
            f"shoal is {'right in all' if passed else 'WRONG in some'} of them.",
        ],
        passed,
    )
