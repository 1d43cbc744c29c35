"""What a simulation gives back. Each is a copy, which later steps leave as it is."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


@dataclass(eq=False)
class Bodies:
    """Indexed by world, then body, then axis.

    The pose is that of the shape's origin and axes, and the velocity that of the centre of mass.
    """

    position: Floats
    orientation: Floats
    velocity: Floats
    angular_velocity: Floats


@dataclass(frozen=True, eq=False)
class Particles:
    """Indexed by particle."""

    position: Floats
    velocity: Floats
    mass: Floats
    radius: Floats
    group: NDArray[np.uint64]
    is_present: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Joints:
    """One joint, indexed by world. Efforts and loads are means over the last step."""

    position: Floats
    velocity: Floats
    effort: Floats
    force: Floats
    torque: Floats
    is_broken: NDArray[np.bool_]


@dataclass(frozen=True)
class Info:
    """About one world. `goal_reached` and `score` are None unless the scene's script sets them."""

    steps: int
    substeps: int
    wall_seconds: float
    max_penetration: float
    peak_penetration: float
    max_joint_gap: float
    peak_joint_gap: float
    modules: int
    particles: int
    has_ended: bool
    goal_reached: bool | None
    score: float | None
