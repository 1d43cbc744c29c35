"""Three SuperBots in many worlds, through shoal's Python package on one thread.

Usage: shoal_gaits.py control|rollout WORLDS [KEY=VALUE...]
"""

import json
import sys
import time
from functools import partial
from typing import Any

import gaits
import numpy
import shoal
from gaits import Json

ROBOT = {
    "type": "superbot",
    "modules": gaits.MODULES,
    "chain": {"a": "front", "b": "back"},
    "position": [0, 0, gaits.HEIGHT],
    "docking": "off",
}
SCENE = {"timestep": 0.02, "ground": {"friction": gaits.GROUND_FRICTION}, "robots": [ROBOT]}
FIXED_STEPS = (0.01, 0.02, 0.04)
CONTROL_STEPS = 300


def start(worlds: int, settings: Json) -> shoal.Simulation:
    return shoal.Simulation(shoal.Scene(SCENE, **settings), worlds, device="cpu", on_failure="flag")


def walk(settings: Json, timestep: float, waves: Any) -> tuple[Any, float]:
    with start(len(waves), settings | {"timestep": timestep}) as sim:
        for joint, (amplitude, phase) in enumerate(waves.transpose(1, 2, 0)):
            module, name = 1 + joint // 2, gaits.PITCHES[joint % 2]
            sim.drive(module, name, amplitude=amplitude, period=gaits.PERIOD, phase=phase)
        before = sim.read().position[..., 0].mean(axis=1)
        seconds = gaits.timed(lambda: sim.step(round(gaits.SECONDS / timestep)))
        return sim.read().position[..., 0].mean(axis=1) - before, seconds


def fewest_substeps(settings: Json, reference: Any, timestep: float) -> Json | None:
    """With no refinement, a substep is what a step is to MuJoCo."""
    best = None
    for substeps in range(
        round(timestep / gaits.FINEST_TIMESTEP), 0, -max(1, round(timestep / 0.02))
    ):
        own = settings | {"tolerance": 0, "substeps": substeps}
        if not (
            found := next(gaits.passing_steps(partial(walk, own), reference, [timestep]), None)
        ):
            break
        best = found | {"setup": own}
    return best


def race(worlds: int, settings: Json) -> Json:
    reference, _ = walk(settings, gaits.FINEST_TIMESTEP, gaits.gaits(gaits.SAMPLED_GAITS))
    usual = gaits.fastest(gaits.passing_steps(partial(walk, settings), reference))
    fixed = gaits.fastest(fewest_substeps(settings, reference, step) for step in FIXED_STEPS)
    entries = [each for each in (usual and usual | {"setup": settings}, fixed) if each]
    return {
        "version": f"shoal {shoal.__version__}",
        "travel": reference.tolist(),
        "entries": [gaits.race(partial(walk, each["setup"]), each, worlds) for each in entries],
    }


def control(worlds: int, settings: Json) -> Json:
    """Each pitching joint follows the one before it, and the first swings on its own feedback."""
    sim = start(worlds, settings)
    observed = ["joint_position", "joint_velocity", "sensor", "body_position", "body_orientation"]
    channels = sim.channels(["motor_position"], observed)
    pitches = [i for i, name in enumerate(channels.action_names()) if "pitch" in name]
    actions, seen, calls = numpy.zeros(channels.action_shape), channels.observe(), 0.0
    swing = numpy.linspace(0.3, 0.6, worlds)
    for _ in range(CONTROL_STEPS):
        angles = seen[:, pitches]
        leaders = numpy.column_stack([swing * numpy.where(angles[:, 3] > 0, -1, 1), angles[:, :-1]])
        actions[:, pitches] = angles + 0.25 * (leaders - angles)
        began = time.perf_counter()
        seen = channels.step(actions)
        calls += time.perf_counter() - began
    stepping = sim.info().wall_seconds

    # A held posture has the same bits either way, so the difference has the launches in it too.
    snapshot, began = sim.snapshot(), time.perf_counter()
    for _ in range(CONTROL_STEPS):
        channels.step(actions)
    one_by_one, bits = time.perf_counter() - began, sim.hash()
    sim.restore(snapshot)
    began = time.perf_counter()
    sim.step(CONTROL_STEPS)
    at_once = time.perf_counter() - began
    assert sim.hash() == bits
    return {
        "actions": channels.action_shape[1],
        "observations": channels.observation_shape[1],
        "timestep": sim.scene.timestep,
        "loop": {"call": calls / CONTROL_STEPS, "stepping": stepping / CONTROL_STEPS},
        "held": {"call": one_by_one / CONTROL_STEPS, "stepping": at_once / CONTROL_STEPS},
    }


def main(command: str, worlds: str, *words: str) -> int:
    settings = dict(word.partition("=")[::2] for word in words)
    try:
        print(json.dumps((control if command == "control" else race)(int(worlds), settings)))
    except shoal.BadInputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
