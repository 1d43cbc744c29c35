"""One array of actions in and one of observations out, for all worlds."""

import weakref
from collections.abc import Iterable, Iterator
from ctypes import POINTER, c_bool, c_int, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_uint64 as c_u64
from ctypes import c_void_p as pointer
from itertools import count
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from shoal import _native
from shoal._arrays import numbers, word_number
from shoal._errors import BadInputError
from shoal._modules import Module, part_name
from shoal._native import call, declare, decode
from shoal._states import Floats
from shoal._values import whole
from shoal._worlds import MOST_STEPS, RunningWorlds

ACTIONS = (
    *("motor_position", "motor_velocity", "motor_effort"),
    *("force", "torque", "docking", "strength"),
)
OBSERVATIONS = (
    *("joint_position", "joint_velocity", "joint_effort"),
    *("body_position", "body_orientation", "body_velocity", "body_angular_velocity"),
    *("sensor", "docked"),
)
Channel: TypeAlias = str | tuple[str, Module | None] | tuple[str, Module | None, str | None]

_ACTIONS, _OBSERVATIONS = 0, 1
_STEPS_IN_ONE_CALL = 64  # More go in slices, between which Python hears Ctrl-C.

declare(
    {
        "channels_create": (pointer, pointer, pointer, c_size_t),
        "channels_step": (c_bool, pointer, pointer, c_u64, pointer),
    }
)
declare(
    {
        "channels_free": (None, pointer),
        "channels_width": (c_size_t, pointer, c_int),
        "channels_column": (c_bool, pointer, c_int, c_u32, c_size_t, POINTER(_native.Column)),
    },
    fallible=False,
)


def _read(noun: str, given: Iterable[Channel], kinds: tuple[str, ...]) -> Iterator[_native.Channel]:
    for channel in [given] if isinstance(given, str) else given:
        words: list[Any] = [channel] if isinstance(channel, str) else list(channel)
        kind, module, part, *rest = [*words, None, None, None]
        if not isinstance(kind, str) or not isinstance(part, str | None) or len(rest) > 3:
            raise BadInputError(f"an {noun} is a kind, or (kind, module, part); got {channel!r}")
        word_number(noun, kind, kinds)
        yield _native.Channel((ACTIONS + OBSERVATIONS).index(kind), part_name(module, part))


class Channels:
    """What `Simulation.channels` gives."""

    def __init__(
        self, sim: RunningWorlds, actions: Iterable[Channel], observations: Iterable[Channel]
    ) -> None:
        given = [
            *_read("action", actions, ACTIONS),
            *_read("observation", observations, OBSERVATIONS),
        ]
        self._sim = sim
        self._handle = sim._call(
            "channels_create", (_native.Channel * len(given))(*given), len(given)
        )
        weakref.finalize(self, call, "channels_free", self._handle)
        self.action_shape = (sim.worlds, int(call("channels_width", self._handle, _ACTIONS)))
        self.observation_shape = (
            sim.worlds,
            int(call("channels_width", self._handle, _OBSERVATIONS)),
        )

    def __reduce__(self) -> NoReturn:
        raise TypeError("Channels serve only their own simulation, and cannot be copied")

    def _columns(self, side: int, world: int) -> Iterator[_native.Column]:
        self._sim._check_open()
        for index in count():
            column = _native.Column()
            if not call(
                "channels_column", self._handle, side, self._sim._world(world), index, column
            ):
                return
            yield column

    def action_names(self, world: int = 0) -> list[str]:
        """By column. A world with fewer than the widest ignores the last of its row."""
        return [decode(column.name) for column in self._columns(_ACTIONS, world)]

    def observation_names(self, world: int = 0) -> list[str]:
        """By column. A world with fewer than the widest has zeros at the end of its row."""
        return [decode(column.name) for column in self._columns(_OBSERVATIONS, world)]

    def action_limits(self, world: int = 0) -> tuple[Floats, Floats]:
        """The lowest and the highest by column: limits and ratings in the scene, or infinite."""
        own = list(self._columns(_ACTIONS, world))
        return np.array([each.low for each in own]), np.array([each.high for each in own])

    def observe(self) -> Floats:
        return self._exchange(None, 0)

    def step(self, actions: ArrayLike, steps: int = 1) -> Floats:
        """Gives the actions, which hold until they are changed, then steps and observes."""
        rows = np.asarray(numbers("actions", actions), order="C")
        if rows.shape != self.action_shape:
            raise BadInputError(
                f"actions must have the shape {self.action_shape}, by world and action, but have "
                f"{rows.shape}; action_names() lists the columns"
            )
        if whole("steps", steps, 0, MOST_STEPS) <= _STEPS_IN_ONE_CALL:
            return self._exchange(rows.ctypes.data, int(steps))
        self._exchange(rows.ctypes.data, 0)
        self._sim.step(steps)
        return self.observe()

    def _exchange(self, actions: int | None, steps: int) -> Floats:
        self._sim._check_open()
        observations = np.empty(self.observation_shape)
        with self._sim._stepping():
            call("channels_step", self._handle, actions, steps, observations.ctypes.data)
        if steps:
            self._sim._report_failures()
        return observations
