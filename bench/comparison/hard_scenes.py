"""Scenes that are hard on a solver, each with one figure that mechanics gives in closed form."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from comparison.process import Json

GRAVITY = 9.81
# Of the first body after each interval: x, y, z, then a quaternion w, x, y, z.
Poses = list[list[float]]


@dataclass(frozen=True)
class HardScene:
    name: str
    figure: str
    scene: Json
    error: Callable[[Poses], float]  # As a share.
    allowed: float


def box(name: str, size: list[float], position: list[float], mass: float) -> Json:
    return {"name": name, "shape": {"box": size}, "position": position, "mass": mass}


def disc(name: str, radius: float, thickness: float, mass: float, tilt: float = 0) -> Json:
    """Its axis leans from z toward x."""
    return {
        "name": name,
        "shape": {"cylinder": {"radius": radius, "length": thickness}},
        "orientation": [math.cos(tilt / 2), 0, math.sin(tilt / 2), 0],
        "mass": mass,
    }


def axis_of(pose: list[float]) -> tuple[float, float, float]:
    w, x, y, z = pose[3:]
    return 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)


def unwound(angles: list[float]) -> float:
    """The last of angles that start from 0, counting whole turns."""
    return sum(math.remainder(b - a, math.tau) for a, b in pairwise([0.0, *angles]))


def jaws() -> HardScene:
    edge, thickness, force = 0.03, 0.01, 300
    at = (edge + thickness) / 2
    sides = (("left", 1), ("right", -1))
    scene = {
        "duration": 1,
        "bodies": [
            box(name, [thickness, 0.02, 0.02], [-way * at, 0, 0], 0.04) for name, way in sides
        ]
        + [box("cube", [edge] * 3, [0, 0, 0], 0.05)],
        "joints": [
            {"type": "slider", "a": "world", "b": name, "axis": [way, 0, 0]}
            | {"motor": {"force": force}}
            for name, way in sides
        ],
    }
    return HardScene(
        "Jaws of 300 N on a 3 cm cube",
        "A jaw's travel, in its thickness",
        scene,
        lambda poses: abs(poses[-1][0] + at) / thickness,
        0.01,
    )


def crate() -> HardScene:
    foot, edge = 0.04, 0.6
    height = foot + edge / 2
    feet = [
        box(f"foot{i}", [foot] * 3, [0.2 * (-1) ** i, 0.2 * (-1) ** (i // 2), foot / 2], 0.05)
        for i in range(4)
    ]
    bodies = [box("crate", [edge] * 3, [0, 0, height], 500), *feet]
    return HardScene(
        "500 kg on four feet of 50 g",
        "Sinking at each contact, in feet",
        {"duration": 2, "ground": {}, "bodies": bodies},
        lambda poses: abs(poses[-1][2] - height) / (2 * foot),
        0.01,
    )


def tower() -> HardScene:
    count, edge = 30, 0.08
    bodies = [box(f"cube{i}", [edge] * 3, [0, 0, (i + 0.5) * edge], 0.5) for i in range(count)]
    top = bodies[-1]["position"]
    return HardScene(
        "A tower of 30 cubes",
        "The top's travel, in heights",
        {"duration": 5, "ground": {}, "bodies": bodies[::-1]},
        lambda poses: math.dist(poses[-1][:3], top) / (count * edge),
        0.01,
    )


def gyroscope() -> HardScene:
    radius, thickness, arm, spin = 0.04, 0.008, 0.03, 120
    axial, across = radius**2 / 2, radius**2 / 4 + thickness**2 / 12 + arm**2
    # Energy and the two momenta leave a quadratic for the sine of the deepest nod.
    stiffness = (axial * spin) ** 2 / (2 * across * GRAVITY * arm)
    nod = math.asin((math.hypot(stiffness, 2) - stiffness) / 2)
    wheel = disc("wheel", radius, thickness, 0.15, math.pi / 2)
    scene = {
        "duration": 2,
        "bodies": [wheel | {"position": [arm, 0, 0], "angular_velocity": [spin, 0, 0]}],
        "joints": [{"type": "ball", "a": "world", "b": "wheel", "anchor": [0, 0, 0]}],
    }
    return HardScene(
        "A gyroscope at 120 rad/s",
        "Its deepest nod",
        scene,
        lambda poses: abs(max(math.asin(-axis_of(pose)[2]) for pose in poses) / nod - 1),
        0.05,
    )


def coin() -> HardScene:
    radius, thickness, lean, circling, duration = 0.015, 0.002, 0.25, -2.0, 3
    axial, across = radius**2 / 2, radius**2 / 4 + thickness**2 / 12
    cos, sin = math.cos(lean), math.sin(lean)
    out, down = radius * sin - thickness / 2 * cos, -radius * cos - thickness / 2 * sin

    def motion(roll: float) -> tuple[float, float, float]:
        """Its spin about x and z, and its speed along y."""
        return roll * cos, circling + roll * sin, down * roll * cos - out * (circling + roll * sin)

    def unbalanced_torque(roll: float) -> float:
        about_x, about_z, speed = motion(roll)
        momentum = across * about_x + (axial - across) * (about_x * cos + about_z * sin) * cos
        return circling * (momentum + down * speed) + out * GRAVITY

    about_x, about_z, speed = motion(1 / (1 - unbalanced_torque(1) / unbalanced_torque(0)))
    body = disc("coin", radius, thickness, 0.01, math.pi / 2 - lean) | {
        "position": [0, 0, -down],
        "velocity": [0, speed, 0],
        "angular_velocity": [about_x, 0, about_z],
    }

    def error(poses: Poses) -> float:
        heading = unwound([math.atan2(y, x) for x, y, _ in map(axis_of, poses)])
        return abs(heading / (circling * duration) - 1)

    scene = {"duration": duration, "ground": {}, "bodies": [body]}
    return HardScene("A coin that leans by 14 degrees", "Its turn in 3 s", scene, error, 0.05)


def flywheel() -> HardScene:
    edge, radius, mass, wheel_mass, speed = 0.06, 0.02, 0.3, 0.04, 2000
    frame, wheel = mass * edge**2 / 6, wheel_mass * radius**2 / 2
    torque = speed / (1 / frame + 1 / wheel)
    scene = {
        "duration": 1,
        "gravity": [0, 0, 0],
        "bodies": [
            box("frame", [edge] * 3, [0, 0, 0], mass),
            disc("wheel", radius, 0.01, wheel_mass),
        ],
        "joints": [
            {"type": "hinge", "a": "frame", "b": "wheel", "axis": [0, 0, 1]}
            | {"motor": {"torque": torque}}
        ],
    }

    def error(poses: Poses) -> float:
        turn = unwound([2 * math.atan2(pose[6], pose[3]) for pose in poses])
        return abs(turn / (-torque / frame / 2) - 1)

    return HardScene("A flywheel run up to 2,000 rad/s", "Its frame's turn", scene, error, 0.01)


SCENES = {each.__name__: each for each in (jaws, crate, tower, gyroscope, coin, flywheel)}
