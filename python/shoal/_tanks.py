"""Replicate tanks that step in this process."""

import copy
import ctypes
import json
import os
import tempfile
import weakref
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from ctypes import POINTER, c_bool, c_char_p, c_double, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_uint64 as c_u64
from ctypes import c_void_p as pointer
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shoal._arrays import Indices, Worlds, numbers
from shoal._controller import Tank
from shoal._errors import BadInputError, error_for, warn
from shoal._native import Log, call, declare, decode, encode
from shoal._scene import Scene
from shoal._simulation import Simulation
from shoal._snapshot import Kept, Snapshot
from shoal._states import Flags, Floats
from shoal._strategy import Callback, Strategy, Waker
from shoal._values import FilePath, Setting, as_setting, whole
from shoal._worlds import MOST_STEPS, OnFailure

_STEPS_BETWEEN_LOOKS = 10_000


class _Options(ctypes.Structure):
    _fields_ = [
        ("strategy", c_char_p),
        ("runs", c_u32),
        ("seed", c_u64),
        ("duration", c_double),
        ("log", Log),
        ("log_context", pointer),
        ("needs_checkpoints", c_bool),
    ]


declare(
    {
        "shape_load": (pointer, c_char_p),
        "tank_create": (pointer, c_char_p),
        "tank_set": (c_bool, pointer, c_char_p, c_char_p),
        "assembly_fit_tank": (c_bool, pointer, pointer, pointer),
        "tank_save_scene": (c_bool, pointer, pointer, pointer, POINTER(_Options), c_char_p),
        "sim_panel": (pointer, pointer),
        "sim_step_until_woken": (c_bool, pointer, c_u64),
        "sim_step_up_to": (c_bool, pointer, c_u64, c_u64),
        "panel_controller": (pointer, pointer, c_u32),
        "panel_set_strategy": (c_bool, pointer, Callback, c_size_t, pointer),
        "panel_read_cells": (c_bool, pointer, pointer),
        "panel_open_cells": (c_bool, pointer, pointer),
    }
)
declare(
    {
        "shape_free": (None, pointer),
        "shape_notes": (c_char_p, pointer),
        "tank_free": (None, pointer),
    },
    fallible=False,
)


def _scene_of_tank(
    shapes: tuple[FilePath | None, FilePath],
    preset: str | None,
    settings: Mapping[str, Setting],
    fits: bool,
    options: _Options,
) -> dict[str, Any]:
    """The one that `shoal assemble --save-scene` writes."""
    with ExitStack() as stack:
        first, last = (shape and call("shape_load", encode(shape)) for shape in shapes)
        for shape in filter(None, (first, last)):
            stack.callback(call, "shape_free", shape)
            warn(decode(call("shape_notes", shape)).splitlines())
        tank = call("tank_create", preset and encode(preset))
        stack.callback(call, "tank_free", tank)
        # The fit needs the cube's size, and a radius or height that was set overrules it.
        for is_fitted in range(1 + fits):
            if is_fitted:
                call("assembly_fit_tank", first, last, tank)
            for key, value in settings.items():
                call("tank_set", tank, encode(key), encode(as_setting(value)))
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "tank.json")
        call("tank_save_scene", first, last, tank, options, encode(path))
        return dict(json.loads(path.read_bytes()))


@dataclass(frozen=True, eq=False)
class Cells:
    """Indexed by run, x, y and z, over the target's box."""

    target: Flags
    filled: Flags
    frontier: Flags
    open: Flags
    dead: Flags


class Tanks(Simulation):
    """Grows a shape in `runs` tanks, with the bits that `shoal assemble` gives.

    `strategy` is a built-in name, a .lua or .cl file, or a function of a `Tank`. A call of that is
    stopped after `time_limit` seconds, unless that is None. `settings` are the tank's keys.
    In place of a shape, a `Scene` with an "assembly" brings all its own settings.
    """

    def __init__(
        self,
        shape: FilePath | Scene,
        runs: int = 20,
        strategy: FilePath | Strategy | None = None,
        *,
        seed: int = 1,
        duration: float | str | None = None,
        settings: Mapping[str, Setting] | None = None,
        preset: str | None = None,
        from_: FilePath | None = None,
        fit_tank: bool = False,
        time_limit: float | None = 10,
        device: int | str | None = None,
        log: Callable[[str], object] = print,
        on_failure: OnFailure | None = None,
    ) -> None:
        self._waker: Waker | None = None
        if isinstance(shape, Scene):
            if duration is not None or settings or preset or from_ or fit_tank or seed != 1:
                raise BadInputError("a Scene has its own settings; give these there")
            if strategy and not callable(strategy):
                raise BadInputError('name that strategy in the scene\'s "assembly"')
            scene = shape
        else:
            name = "manual" if callable(strategy) else os.fspath(strategy or "greedy")
            seed = whole("seed", seed, 0, 2**31 - 1)
            # Any duration keeps a run from stalling. The scene then reads the real one.
            options = _Options(encode(name), 1, seed, duration is not None)
            keys = _scene_of_tank((from_, shape), preset, settings or {}, fit_tank, options)
            scene = Scene(keys if duration is None else keys | {"duration": duration})
            if not scene.steps:
                raise BadInputError(f"duration must be one step or more, got {duration!r}")
        super().__init__(scene, runs, device=device, log=log, on_failure=on_failure)
        self._last_step, self._timestep = scene.steps, scene.timestep
        self._panel = self._call("sim_panel")
        handles = (call("panel_controller", self._panel, run) for run in range(runs))
        self._tanks = [Tank(handle, self._check_open) for handle in handles]
        self._box = (runs, *self._tanks[0].size)
        self._memories: weakref.WeakKeyDictionary[Kept, list[Any]] = weakref.WeakKeyDictionary()
        if callable(strategy):
            self._waker = Waker(strategy, self._panel, self._tanks, time_limit)
            call("panel_set_strategy", self._panel, self._waker.callback, 0, None)

    def _check_asleep(self) -> None:
        if self._waker and self._waker.is_awake:
            raise BadInputError("a strategy may use only the tank that it is given")

    def _call(self, name: str, *arguments: object) -> Any:
        self._check_asleep()
        return super()._call(name, *arguments)

    def _stepping(self) -> AbstractContextManager[None]:
        self._check_asleep()
        return self._waker.stepping() if self._waker else super()._stepping()

    def close(self) -> None:
        self._check_asleep()
        super().close()

    def run(self) -> None:
        """Steps until every tank has ended or reached the duration, and then raises any failure."""
        usual, self._on_failure = self._on_failure, "flag"
        try:
            while (taken := (status := self.status()).steps[~status.has_ended]).size:
                if (left := self._last_step - int(taken.min())) <= 0:
                    break
                steps = min(left, _STEPS_BETWEEN_LOOKS)
                self._step_in_slices("sim_step_up_to", steps, self._last_step)
        finally:
            self._on_failure = usual
        for run in self.failures if usual != "flag" else ():
            cause = self._call("sim_failure", run).contents
            raised = self._waker.exceptions.get(run) if self._waker else None
            raise error_for(cause.status, decode(cause.message)) from raised

    def step_until_woken(self, most_steps: int) -> None:
        """Takes each tank to its next news, or so many steps on. Their times come to differ."""
        with self._stepping():
            self._call("sim_step_until_woken", whole("most_steps", most_steps, 0, MOST_STEPS))
        self._report_failures()

    def tank(self, run: int = 0) -> Tank:
        """Its controller, to use between steps."""
        return self._tanks[self._world(run)]

    def cells(self) -> Cells:
        flags = np.zeros(self._box, np.uint8)
        self._check_open()
        call("panel_read_cells", self._panel, flags.ctypes.data)
        return Cells(*(flags & 1 << bit > 0 for bit in range(5)))

    def open_cells(self, mask: ArrayLike) -> None:
        """Opens those cells of every tank, by run, x, y and z, and shuts the rest."""
        opens = np.ascontiguousarray(numbers("the mask", mask) != 0)
        if opens.shape != self._box:
            raise BadInputError(f"the mask must have the shape {self._box}, but has {opens.shape}")
        self._check_open()
        call("panel_open_cells", self._panel, opens.ctypes.data)

    @property
    def completion(self) -> Floats:
        """By run, from 0 to 1."""
        return self.measures()["completion"]

    @property
    def seconds(self) -> Floats:
        return self.status().steps.astype(float) * self._timestep

    @property
    def ended(self) -> Flags:
        """By run: it is complete, has stopped growing or has failed."""
        return self.status().has_ended

    def snapshot(self, worlds: Worlds = None) -> Snapshot:
        snapshot = super().snapshot(worlds)
        memories = [copy.deepcopy(self._tanks[run].memory) for run in snapshot.worlds]
        self._memories[snapshot._kept] = memories
        return snapshot

    def _remember(self, worlds: Indices, snapshot: Snapshot | None) -> None:
        memories: list[Any] = [{}] * len(worlds)
        if snapshot is not None:
            memories = [self._memories[snapshot._kept][at] for at in snapshot._entries_for(worlds)]
        for run, memory in zip(worlds, memories, strict=True):
            self._tanks[run].memory = copy.deepcopy(memory)

    def save_checkpoint(self, path: FilePath) -> None:
        if keys := [key for tank in self._tanks for key in tank.memory]:
            raise BadInputError(f"a checkpoint cannot hold tank.memory[{keys[0]!r}]; use snapshot")
        super().save_checkpoint(path)
