"""Many worlds of one robot from Python: the cost of control, and the race with mujoco.rollout."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from comparison import machine, process
from comparison.contenders import SCRIPTS, Shoal, python_with_mujoco
from comparison.process import EngineError, Json
from comparison.report import Report, table

PACKAGE = Path(__file__).resolve().parents[2] / "python" / "shoal"
MOST_INTERFACE = 0.15
LEAST_LEAD = 2


def lay_out_package(build: Path, folder: Path) -> None:
    """Over this build's library, where pip would compile another."""
    (folder / "shoal").mkdir()
    for source in PACKAGE.glob("*.py"):
        (folder / "shoal" / source.name).symlink_to(source)
    (folder / "shoal" / "native").symlink_to(build)
    printed = process.run([build / "shoal", "--version"])
    printed.check()
    version = printed.stdout.split()[-1]
    (folder / f"shoal-{version}.dist-info").mkdir()
    (folder / f"shoal-{version}.dist-info" / "METADATA").write_text(
        f"Name: shoal\nVersion: {version}\n"
    )


def run_script(shoal: Shoal, script: str, *words: str) -> Json:
    python = python_with_mujoco(shoal.build)
    with TemporaryDirectory(prefix="shoal-compare-") as folder, machine.confined_to_cores(1):
        lay_out_package(shoal.build, Path(folder))
        alone = {"POCL_MAX_PTHREAD_COUNT": "1", "OPENBLAS_NUM_THREADS": "1"}
        return process.run(
            [python, SCRIPTS / script, *words], alone | {"PYTHONPATH": folder}
        ).output()


def compare_control(shoal: Shoal, worlds: int) -> Report:
    found = run_script(shoal, "shoal_gaits.py", "control", str(worlds), *shoal.settings)
    labels = {
        "loop": "Closed loop, against the time in the steps",
        "held": "A held posture, against all its steps in one call",
    }
    shares = {key: 1 - found[key]["stepping"] / found[key]["call"] for key in labels}
    rows = [
        [
            label,
            *(f"{1e3 * found[key][part]:.3f}" for part in ("call", "stepping")),
            f"{shares[key]:.1%}",
        ]
        for key, label in labels.items()
    ]
    passed = max(shares.values()) < MOST_INTERFACE
    return Report(
        found | {"cpu": machine.cpu_name(), "worlds": worlds, "interface_shares": shares},
        [
            f"{worlds:,} worlds of three SuperBots on one core of {machine.cpu_name()}. Each call "
            f"takes {found['actions']} actions, one step of {found['timestep']:g} s and "
            f"{found['observations']} observations.",
            table(("", "Call, ms", "Stepping, ms", "Interface"), rows, label_columns=1),
            f"The interface is {'' if passed else 'NOT '}under {MOST_INTERFACE:.0%} of a step.",
        ],
        passed,
    )


def cells(engine: Json, entry: Json, peer_speed: float) -> list[str]:
    setup = ", ".join(f"{key}={value}" for key, value in entry["setup"].items()) or "defaults"
    figures = f"{1e3 * entry['timestep']:g}", f"{entry['error']:.1%}", f"{entry['speed']:,.0f}"
    return [engine["version"], setup, *figures, f"{entry['speed'] / peer_speed:.2f}"]


def compare_rollout(shoal: Shoal, worlds: int) -> Report:
    ours = run_script(shoal, "shoal_gaits.py", "rollout", str(worlds), *shoal.settings)
    theirs = run_script(shoal, "mujoco_gaits.py", str(worlds))
    if not ours["entries"] or not theirs["entries"]:
        raise EngineError("an engine keeps the gait at none of the timesteps that were tried")
    best, peer = (max(entry["speed"] for entry in each["entries"]) for each in (ours, theirs))
    apart = fmean(abs(a - b) for a, b in zip(ours["travel"], theirs["travel"], strict=True))
    travel = fmean(map(abs, ours["travel"]))
    rows = [cells(each, entry, peer) for each in (theirs, ours) for entry in each["entries"]]
    header = ("Engine", "Set-up", "Step, ms", "Gait's error", "Seconds a second", "Over MuJoCo")
    passed = best >= LEAST_LEAD * peer
    return Report(
        {"cpu": machine.cpu_name(), "worlds": worlds, "shoal": ours, "mujoco": theirs}
        | {"lead": best / peer},
        [
            f"{worlds:,} worlds of three SuperBots, each with its own gait, on one core of "
            f"{machine.cpu_name()}. An error is in the robots' travel, against the same engine's "
            f"at its finest step. There they travel {travel:.3f} m, and the two engines are "
            f"{apart / travel:.1%} apart.",
            table(header, rows, label_columns=2),
            f"shoal is {best / peer:.2f} times as fast, which is {'' if passed else 'NOT '}"
            f"at least {LEAST_LEAD}.",
        ],
        passed,
    )
