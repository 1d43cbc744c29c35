"""Three SuperBots in many worlds, through mujoco.rollout on one thread.

Usage: mujoco_gaits.py WORLDS
"""

import json
import math
import sys
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import gaits
import mujoco
import numpy
from gaits import Json
from mujoco import rollout

MODULE = Path(__file__).resolve().parents[2] / "shapes" / "modules" / "superbot.json"
MODULE_LENGTH = 0.168
GAIN = 50  # shoal's default, in 1/s.
MOST_SERVO_CLOSING = 0.5  # As in shoal.
# Its fastest is raced. A motor gives its full torque when it is `slip` rad/s short of its speed,
# and an armature keeps a stiff one stable, as in mujoco_robots.py.
SETUPS = [
    {"solver": solver, "integrator": integrator, "armature": armature, "slip": slip}
    for solver, (integrator, armature), slip in product(
        ("Newton", "CG", "PGS"), (("Euler", 1), ("implicitfast", 0)), (0.5, 2)
    )
]


def model_of(timestep: float, setup: Json) -> Any:
    """One tree, in which docked bodies are welded."""
    module, spec = json.loads(MODULE.read_text()), mujoco.MjSpec()
    spec.compiler.degree, spec.compiler.fusestatic = False, True
    spec.option.timestep = timestep
    spec.option.solver = getattr(mujoco.mjtSolver, f"mjSOL_{setup['solver'].upper()}")
    spec.option.integrator = getattr(mujoco.mjtIntegrator, f"mjINT_{setup['integrator'].upper()}")
    friction = [math.sqrt(gaits.GROUND_FRICTION * module["bodies"][0]["friction"]), 0, 0]
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], friction=friction)
    joints = {joint["b"]: joint for joint in module["joints"]}
    body, place = spec.worldbody, numpy.zeros(3)
    for number in range(gaits.MODULES):
        for given in module["bodies"]:
            centre = numpy.add(given["position"], [number * MODULE_LENGTH, 0, gaits.HEIGHT])
            body, place = (
                body.add_body(name=f"{number}.{given['name']}", pos=centre - place),
                centre,
            )
            touches = int(not given.get("ghost"))
            size = numpy.divide(given["shape"]["box"], 2)
            body.add_geom(
                type=mujoco.mjtGeom.mjGEOM_BOX,
                size=size,
                mass=given["mass"],
                friction=friction,
                contype=touches,
                conaffinity=touches,
            )
            if joint := joints.get(given["name"]):
                anchor = numpy.subtract(joint["anchor"], given["position"])
                add_motor(
                    spec, body, f"{number}.{joint['name']}", joint | {"anchor": anchor}, setup
                )
            elif number == 0:
                body.add_freejoint()
        spec.add_exclude(bodyname1=f"{number}.end_a", bodyname2=f"{number}.end_b")
    return spec.compile()


def gain_at(timestep: float) -> float:
    return min(GAIN, MOST_SERVO_CLOSING / timestep)


def add_motor(spec: Any, body: Any, name: str, joint: Json, setup: Json) -> None:
    torque, timestep = joint["motor"]["max_torque"], spec.option.timestep
    damping = torque / setup["slip"]
    limits = [-math.pi / 2, math.pi / 2] if "lower" in joint else [0, 0]
    armature = timestep * damping * setup["armature"]
    body.add_joint(
        name=name, pos=joint["anchor"], axis=joint["axis"], range=limits, armature=armature
    )
    motor = spec.add_actuator(
        target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT, forcerange=[-torque, torque]
    )
    motor.set_to_position(kp=damping * gain_at(timestep), kv=damping)


def walk(setup: Json, timestep: float, waves: Any) -> tuple[Any, float]:
    model, steps = model_of(timestep, setup), round(gaits.SECONDS / timestep)
    data = mujoco.MjData(model)
    turns = numpy.arange(steps + 1)[None, :, None] * timestep / gaits.PERIOD + waves[:, None, :, 1]
    targets = waves[:, None, :, 0] * numpy.sin(2 * math.pi * turns)
    controls = numpy.zeros((len(waves), steps, model.nu))
    pitches = [motor for motor in range(model.nu) if motor % 3 != 1]
    ahead = numpy.diff(targets, axis=1) / timestep  # The speed that shoal's servo feeds forward.
    controls[:, :, pitches] = targets[:, :-1] + ahead / gain_at(timestep)
    whole = mujoco.mjtState.mjSTATE_FULLPHYSICS
    start = numpy.zeros(mujoco.mj_stateSize(model, whole))
    mujoco.mj_getState(model, data, start, whole)
    states = numpy.ones((len(waves), steps, len(start)))
    seconds = gaits.timed(lambda: rollout.rollout(model, data, start, controls, state=states))

    def centre(state: Any) -> float:
        mujoco.mj_setState(model, data, state, whole)
        mujoco.mj_forward(model, data)
        return float(data.subtree_com[1, 0])

    return numpy.array([centre(each) for each in states[:, -1]]) - centre(start), seconds


def main(worlds: str) -> None:
    mujoco.set_mju_user_warning(lambda _: None)  # A step that is unstable fails on its gait.
    entries = []
    for setup in SETUPS:
        reference, _ = walk(setup, gaits.FINEST_TIMESTEP, gaits.gaits(gaits.SAMPLED_GAITS))
        if best := gaits.fastest(gaits.passing_steps(partial(walk, setup), reference)):
            entries.append(best | {"setup": setup, "travel": reference.tolist()})
    best = gaits.fastest(entries) or {}
    found = {"version": f"MuJoCo {mujoco.__version__}", "travel": best.pop("travel", [])}
    raced = [gaits.race(partial(walk, best["setup"]), best, int(worlds))] if best else []
    print(json.dumps(found | {"entries": raced}))


if __name__ == "__main__":
    main(*sys.argv[1:])
