"""A scene of comparison/hard_scenes.py on MuJoCo: prints its first body's pose after each interval.

Usage: mujoco_scene.py SCENE.json INTERVAL SETUPS

SETUPS is a JSON list, with a run for each. {} leaves MuJoCo's defaults. One with a timestep, an
integrator and an impedance also gets elliptic cones and the stiffest contacts that its step allows.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import mujoco

Json = dict[str, Any]
FRICTION = 0.5  # As shoal's default.
JOINT_TYPES = {"hinge": "hinge", "slider": "slide", "ball": "ball"}


def words(numbers: list[float]) -> str:
    return " ".join(map(str, numbers))


def geom_text(body: Json) -> str:
    ((kind, shape),) = body["shape"].items()
    size = [edge / 2 for edge in shape] if kind == "box" else [shape["radius"], shape["length"] / 2]
    turn = words(body.get("orientation", [1, 0, 0, 0]))
    return f'<geom type="{kind}" size="{words(size)}" quat="{turn}" mass="{body["mass"]}"/>'


def bodies_text(scene: Json, parent: str, origin: list[float]) -> str:
    """Every body starts with the world's axes, and its geom is what is turned."""
    joints = {joint["b"]: joint for joint in scene.get("joints", [])}
    text = ""
    for body in scene["bodies"]:
        name, at = body["name"], body.get("position", [0, 0, 0])
        joint = joints.get(name)
        if (joint["a"] if joint else "world") != parent:
            continue
        hold = f'<freejoint name="{name}"/>'
        if joint:
            anchor = [a - b for a, b in zip(joint.get("anchor", at), at, strict=True)]
            hold = f"""<joint name="{name}" type="{JOINT_TYPES[joint["type"]]}"
                pos="{words(anchor)}" axis="{words(joint.get("axis", [0, 0, 1]))}"/>"""
        offset = [a - b for a, b in zip(at, origin, strict=True)]
        text += f"""<body name="{name}" pos="{words(offset)}">
            {hold}{geom_text(body)}{bodies_text(scene, name, at)}</body>"""
    return text


def model_text(scene: Json, setup: Json) -> str:
    options = contact = ""
    if setup:
        timestep, impedance = setup["timestep"], setup["impedance"]
        options = f'timestep="{timestep}" integrator="{setup["integrator"]}" cone="elliptic"'
        contact = f'solref="{2 * timestep} 1" solimp="{impedance} {impedance} 0.001"'
    ground = '<geom type="plane" size="0 0 1"/>' if "ground" in scene else ""
    return f"""<mujoco>
      <option gravity="{words(scene.get("gravity", [0, 0, -9.81]))}" {options}/>
      <default><geom friction="{FRICTION}" {contact}/></default>
      <worldbody>{ground}{bodies_text(scene, "world", [0, 0, 0])}</worldbody>
    </mujoco>"""


def set_going(data: Any, scene: Json) -> None:
    for body in scene["bodies"]:
        if "angular_velocity" in body:
            speeds = data.joint(body["name"]).qvel
            speeds[:] = [*body.get("velocity", [0, 0, 0]), *body["angular_velocity"]][
                -len(speeds) :
            ]
    for joint in scene.get("joints", []):
        for effort in joint.get("motor", {}).values():
            data.joint(joint["b"]).qfrc_applied[:] = effort


def run(scene: Json, interval: float, setup: Json) -> Json:
    """It has no poses if MuJoCo found it unstable."""
    model = mujoco.MjModel.from_xml_string(model_text(scene, setup))
    data = mujoco.MjData(model)
    set_going(data, scene)
    first = scene["bodies"][0]
    body, turn = data.body(first["name"]), first.get("orientation", [1, 0, 0, 0])
    poses, seconds = [], 0.0
    for _ in range(round(scene["duration"] / interval)):
        start = time.perf_counter()
        mujoco.mj_step(model, data, round(interval / model.opt.timestep))
        seconds += time.perf_counter() - start
        if data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number:
            return {"poses": None, "seconds": seconds}
        mujoco.mj_kinematics(model, data)
        orientation = body.xquat.copy()
        mujoco.mju_mulQuat(orientation, body.xquat, turn)
        poses.append([*body.xpos, *orientation])
    return {"poses": poses, "seconds": seconds}


if __name__ == "__main__":
    mujoco.set_mju_user_warning(lambda _: None)  # It would write a log file.
    given = json.loads(Path(sys.argv[1]).read_text())
    runs = [run(given, float(sys.argv[2]), setup) for setup in json.loads(sys.argv[3])]
    print(json.dumps({"version": f"MuJoCo {mujoco.__version__}", "runs": runs}))
