"""A scene as it was described, before anything runs."""

import ctypes
import weakref
from collections.abc import Mapping
from ctypes import POINTER, c_bool, c_char_p, c_size_t
from ctypes import c_void_p as pointer
from functools import cached_property
from typing import Any

from shoal._errors import warn
from shoal._native import PackedScene, SceneInfo, call, declare, decode, encode
from shoal._values import FilePath, Setting, as_json, as_setting

declare(
    {
        "scene_pack": (pointer, c_char_p, c_char_p, POINTER(PackedScene)),
        "scene_unpack": (pointer, c_char_p, c_size_t),
        "scene_set": (c_bool, pointer, c_char_p, c_char_p),
    }
)
declare(
    {
        "packed_scene_free": (None, POINTER(PackedScene)),
        "scene_free": (None, pointer),
        "scene_info": (SceneInfo, pointer),
        "scene_notes": (c_char_p, pointer),
        "scene_warnings": (c_char_p, pointer),
        "scene_body_name": (c_char_p, pointer, c_size_t),
    },
    fallible=False,
)


class Scene:
    """Reads a JSON or URDF file, or a dictionary with a scene file's keys.

    A dictionary's paths start from the working directory. `settings` are as for `set`.
    A pickle or a copy holds every file that was read, as it was then.
    """

    def __init__(self, source: FilePath | Mapping[str, Any], /, **settings: Setting) -> None:
        name, text = (
            (b"scene", encode(as_json(source)))
            if isinstance(source, Mapping)
            else (encode(source), None)
        )
        packed = PackedScene()
        try:
            handle = call("scene_pack", name, text, packed)
            self._adopt(handle, (ctypes.c_char * packed.size).from_address(packed.bytes).raw)
        finally:
            call("packed_scene_free", packed)
        self.set(**settings)
        warn(self.warnings)

    def _adopt(self, handle: int, packed: bytes) -> None:
        self._handle, self._packed = handle, packed
        self._changes: dict[str, str] = {}
        weakref.finalize(self, call, "scene_free", handle)

    def __getstate__(self) -> tuple[bytes, dict[str, str]]:
        return self._packed, self._changes

    def __setstate__(self, state: tuple[bytes, dict[str, str]]) -> None:
        packed, changes = state
        self._adopt(call("scene_unpack", packed, len(packed)), packed)
        self.set(**changes)

    def set(self, **settings: Setting) -> None:
        """Changes keys such as timestep="5ms" or gravity=(0, 0, -1.62), for later simulations."""
        for key, value in settings.items():
            call("scene_set", self._handle, encode(key), encode(as_setting(value)))
            self._changes.pop(key, None)  # Two spellings may name one key, so the order counts.
            self._changes[key] = as_setting(value)

    @cached_property
    def body_names(self) -> tuple[str, ...]:
        """In the order of a simulation's arrays."""
        count = call("scene_info", self._handle).bodies
        return tuple(decode(call("scene_body_name", self._handle, i)) for i in range(count))

    @property
    def timestep(self) -> float:
        return float(call("scene_info", self._handle).timestep)

    @property
    def steps(self) -> int:
        """How many cover the scene's duration."""
        return int(call("scene_info", self._handle).steps)

    @property
    def warnings(self) -> list[str]:
        """What was derived or mended on reading. Each was also raised as a `ShoalWarning`."""
        return decode(call("scene_warnings", self._handle)).splitlines()

    @property
    def notes(self) -> list[str]:
        """The warnings, and a summary of each robot that was read from URDF."""
        return decode(call("scene_notes", self._handle)).splitlines()
