"""What a simulation gives back. Each is a copy, which later steps leave as it is."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int64]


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
    group: Numbers
    is_present: Flags


@dataclass(frozen=True, eq=False)
class Joints:
    """One joint, indexed by world. Efforts and loads are means over the last step."""

    position: Floats
    velocity: Floats
    effort: Floats
    force: Floats
    torque: Floats
    is_broken: Flags


@dataclass(frozen=True, eq=False)
class Connectors:
    """One connector, indexed by world.

    `dock` is 0 if it is free, and 1, 2 or 3 if it holds a connector, a body or the world. `part` is
    that connector or body of `module`.
    """

    position: Floats
    normal: Floats
    up: Floats
    dock: Numbers
    module: Numbers
    part: Numbers
    force: Floats
    torque: Floats


@dataclass(frozen=True, eq=False)
class Docks:
    """Indexed by dock. `kind` is as a connector's `dock`."""

    world: Numbers
    kind: Numbers
    module: Numbers
    connector: Numbers
    other_module: Numbers
    other_part: Numbers
    force: Floats
    torque: Floats
    is_reversible: Flags


@dataclass(frozen=True, eq=False)
class Contacts:
    """Indexed by point. The vectors act on `body`. `other` may be BOUNDARY or STRUCTURE."""

    world: Numbers
    body: Numbers
    other: Numbers
    position: Floats
    normal: Floats
    force: Floats
    normal_force: Floats


@dataclass(frozen=True, eq=False)
class Hits:
    """Indexed by world, then ray. `body` may be NOTHING, BOUNDARY, STRUCTURE or PARTICLES."""

    distance: Floats
    body: Numbers


@dataclass(frozen=True)
class Message:
    """`connector` is None by radio. `data` is None for a Lua value other than a string."""

    data: bytes | None
    connector: str | None
    sender: int


@dataclass(frozen=True, eq=False)
class Status:
    """Indexed by world. `score` is NaN unless the scene's script sets it."""

    steps: Numbers
    score: Floats
    seed: Numbers
    has_ended: Flags
    has_failed: Flags
    goal_reached: Flags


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
