"""Worlds on a device: stepping them, their failures, and taking them back in time."""

import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_uint64 as c_u64
from ctypes import c_void_p as pointer
from dataclasses import fields
from typing import Any, Literal, NoReturn, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from shoal import _native
from shoal._arrays import Indices, Worlds, chosen, columns, spread, wholes, word_number
from shoal._errors import BadInputError, error_for, warn
from shoal._native import call, declare, decode, encode
from shoal._scene import Scene
from shoal._snapshot import Kept, Snapshot
from shoal._states import Flags, Floats, Info, Status
from shoal._values import FilePath, whole

OnFailure: TypeAlias = Literal["raise", "warn", "flag"]
Property: TypeAlias = Literal[
    "gravity", "ground_friction", "mass", "friction", "max_effort", "max_speed", "gain"
]
MOST_STEPS = 2**32 - 2
_MOST_WORLDS = 1 << 20
_SLICE_SECONDS = 0.2
_STATUS = np.dtype(_native.WorldStatus)

declare(
    {
        "device_open": (pointer, c_char_p),
        "sim_create_from": (pointer, pointer, c_size_t, pointer, _native.SimOptions),
        "sim_step": (c_bool, pointer, c_u64),
        "sim_reset": (c_bool, pointer, pointer, c_size_t, pointer),
        "sim_snapshot": (pointer, pointer, pointer, c_size_t),
        "sim_restore_into": (c_bool, pointer, pointer, pointer, pointer, c_size_t),
        "sim_get_property": (c_bool, pointer, c_int, pointer, c_size_t, pointer),
        "sim_set_property": (c_bool, pointer, c_int, pointer, c_size_t, pointer),
        "sim_world_hash": (c_bool, pointer, c_u32, POINTER(c_u64)),
        "sim_save_checkpoint": (c_bool, pointer, c_char_p),
        "sim_load_checkpoint": (c_bool, pointer, c_char_p),
    }
)
declare(
    {
        "device_close": (None, pointer),
        "device_notes": (c_char_p, pointer),
        "sim_device": (pointer, pointer),
        "sim_free": (None, pointer),
        "sim_most_bodies": (c_size_t, pointer),
        "sim_world_info": (_native.SimInfo, pointer, c_u32),
        "sim_read_status": (None, pointer, pointer),
        "sim_failure_count": (c_u32, pointer),
        "sim_failure": (POINTER(_native.Error), pointer, c_u32),
        "sim_property_size": (c_size_t, pointer, c_int),
    },
    fallible=False,
)


class RunningWorlds:
    """The part of a Simulation that the others build on."""

    def __init__(
        self,
        scene: Scene | Sequence[Scene],
        worlds: int | None = None,
        *,
        device: int | str | None = None,
        log: Callable[[str], object] = print,
        on_failure: OnFailure | None = None,
    ) -> None:
        self.scenes = tuple(scene) if isinstance(scene, list | tuple) else (scene,)
        if not self.scenes or not all(isinstance(each, Scene) for each in self.scenes):
            raise TypeError(
                "a Simulation needs a Scene, as in Simulation(Scene(source)), or a list"
            )
        self.scene: Scene = self.scenes[0]
        self._worlds = whole(
            "worlds", len(self.scenes) if worlds is None else worlds, 1, _MOST_WORLDS
        )
        self._on_failure = on_failure or "warn"
        word_number("on_failure", self._on_failure, get_args(OnFailure))
        self._device = device
        self._log = _native.Log(lambda line, _: log(decode(line)))
        options = _native.SimOptions(self._worlds, self._log, None, True)
        handles = (pointer * len(self.scenes))(*(each._handle for each in self.scenes))
        opened = None if device is None else call("device_open", encode(str(device)))
        try:
            self._handle: int = call("sim_create_from", handles, len(handles), opened, options)
        finally:
            call("device_close", opened)
        self._free = weakref.finalize(self, call, "sim_free", self._handle)
        self._bodies = int(self._call("sim_most_bodies"))
        self._stride = 1
        self._reported: Flags = np.zeros(self._worlds, bool)

    def close(self) -> None:
        """Frees the device's memory now, as leaving a `with` block does."""
        self._free()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulation cannot be copied or pickled; use snapshot or save_checkpoint")

    def _check_open(self) -> None:
        if not self._free.alive:
            raise BadInputError("the simulation is closed")

    def _call(self, name: str, *arguments: object) -> Any:
        self._check_open()
        return call(name, self._handle, *arguments)

    def _world(self, world: int) -> int:
        return whole("world", world, 0, self._worlds - 1)

    def _chosen(self, worlds: Worlds) -> Indices:
        return chosen("worlds", worlds, self._worlds)

    @property
    def worlds(self) -> int:
        return self._worlds

    @property
    def warnings(self) -> list[str]:
        """Its scenes', as `shoal run --json` lists them."""
        return [line for scene in dict.fromkeys(self.scenes) for line in scene.warnings]

    def step(self, steps: int = 1) -> None:
        """Takes every world further. The result does not depend on how steps are split."""
        self._step_in_slices("sim_step", whole("steps", steps, 0, MOST_STEPS))

    def _stepping(self) -> AbstractContextManager[None]:
        """Goes round each call of the library that steps."""
        return nullcontext()

    def _step_in_slices(self, name: str, left: int, *arguments: object) -> None:
        while left:  # In slices, between which Python hears Ctrl-C.
            stride, start = min(left, self._stride), time.perf_counter()
            with self._stepping():
                self._call(name, stride, *arguments)
            affordable = stride * _SLICE_SECONDS / (time.perf_counter() - start)
            self._stride = max(1, min(8 * stride, int(affordable)))
            left -= stride
            self._report_failures()

    def info(self, world: int = 0) -> Info:
        info = self._call("sim_world_info", self._world(world))
        values = {field.name: getattr(info, field.name) for field in fields(Info)}
        values["goal_reached"] = info.goal_reached if info.has_goal else None
        values["score"] = info.score if info.has_score else None
        return Info(**values)

    def status(self) -> Status:
        """The steps, seed, score and end of every world."""
        statuses = np.zeros(self._worlds, _STATUS)
        self._call("sim_read_status", statuses.ctypes.data)
        return Status(**columns(statuses))

    def hash(self, world: int = 0) -> int:
        """Equal for worlds whose bits are."""
        value = c_u64()
        self._call("sim_world_hash", self._world(world), value)
        return value.value

    @property
    def failed(self) -> Flags:
        """By world. One that has failed stays as it is until it is reset or restored."""
        if not self._call("sim_failure_count"):
            return np.zeros(self._worlds, bool)
        return self.status().has_failed.copy()

    @property
    def failures(self) -> dict[int, str]:
        """The message of each world that has failed."""
        return {
            world: decode(self._call("sim_failure", world).contents.message)
            for world in np.flatnonzero(self.failed).tolist()
        }

    def _report_failures(self, revived: Indices | None = None) -> None:
        """After stepping, or after a call that may have revived some worlds."""
        if revived is not None:
            self._reported[revived] = False
        count = self._call("sim_failure_count")
        if not count or self._on_failure == "flag":
            return
        failed = self.failed
        new = np.flatnonzero(failed & ~self._reported)
        self._reported = failed
        raises = self._on_failure == "raise" or count == self._worlds
        if not new.size and not (raises and revived is None):
            return
        cause = self._call("sim_failure", int(new[0] if new.size else failed.argmax())).contents
        if raises:
            raise error_for(cause.status, decode(cause.message))
        lead = f"{new.size} of {self._worlds} worlds failed, and the rest go on"
        warn([f"{lead}: {decode(cause.message)}"])

    def reset(self, worlds: Worlds = None, seeds: ArrayLike | None = None) -> None:
        """Starts worlds again, with the bits of new ones. They keep their properties.

        `seeds` are one for each, or one for all. Without them each keeps its own.
        """
        own = self._chosen(worlds)
        given = None
        if seeds is not None:
            given = spread("seeds", wholes("seeds", seeds, 2**31), own.shape).astype(np.uint32)
        address = None if given is None else given.ctypes.data
        self._call("sim_reset", own.ctypes.data, len(own), address)
        self._remember(own, None)
        self._report_failures(own)

    def snapshot(self, worlds: Worlds = None) -> Snapshot:
        """Keeps those worlds whole, in memory."""
        own = self._chosen(worlds)
        kept = Kept(self._call("sim_snapshot", own.ctypes.data, len(own)), own)
        return Snapshot(kept, np.arange(len(own), dtype=np.uint32))

    def restore(self, snapshot: Snapshot, worlds: Worlds = None) -> None:
        """Puts a snapshot's worlds back, or makes `worlds` copies of them.

        With one entry, all get that. With one for each, they are paired in order. Otherwise each
        gets the entry that was taken from it.
        """
        if not isinstance(snapshot, Snapshot):
            raise TypeError("restore needs what snapshot() gave")
        own = self._chosen(snapshot.worlds if worlds is None else worlds)
        entries = snapshot._entries_for(own)
        handle = snapshot._kept.handle
        self._call("sim_restore_into", handle, entries.ctypes.data, own.ctypes.data, len(own))
        self._remember(own, snapshot)
        self._report_failures(own)

    def _remember(self, worlds: Indices, snapshot: Snapshot | None) -> None:
        """Takes back what Python holds for those worlds: to the snapshot, or else to the start."""

    def get(self, name: Property, worlds: Worlds = None) -> Floats:
        """A row for each world: by axis, by body or by joint. The ground's friction has no row."""
        own, kind = self._chosen(worlds), word_number("property", name, get_args(Property))
        values = np.zeros(self._property_shape(kind, len(own)))
        self._call("sim_get_property", kind, own.ctypes.data, len(own), values.ctypes.data)
        return values

    def set(self, name: Property, values: ArrayLike, worlds: Worlds = None) -> None:
        """Changes what `get` gives, with values that broadcast to its shape. Resets keep them."""
        own, kind = self._chosen(worlds), word_number("property", name, get_args(Property))
        rows = np.ascontiguousarray(spread(name, values, self._property_shape(kind, len(own))))
        self._call("sim_set_property", kind, own.ctypes.data, len(own), rows.ctypes.data)

    def _property_shape(self, kind: int, worlds: int) -> tuple[int, ...]:
        is_single = get_args(Property)[kind] == "ground_friction"
        return (worlds,) if is_single else (worlds, self._call("sim_property_size", kind))

    def save_checkpoint(self, path: FilePath) -> None:
        self._call("sim_save_checkpoint", encode(path))

    def load_checkpoint(self, path: FilePath) -> None:
        """Goes on with the same bits from a checkpoint of these scenes and this number of worlds.

        It warns if another device made it, since the bits then differ.
        """
        device = self._call("sim_device")
        known = len(call("device_notes", device))
        self._call("sim_load_checkpoint", encode(path))
        self._remember(self._chosen(None), None)
        warn(decode(call("device_notes", device)[known:]).splitlines())
        self._report_failures(self._chosen(None))
