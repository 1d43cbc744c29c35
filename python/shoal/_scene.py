"""A scene as it was described, before anything runs."""

import json
import weakref
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn

from shoal._errors import warn
from shoal._native import call, decode, encode
from shoal._values import FilePath, Setting, as_json, as_setting


class Scene:
    """Reads a JSON or URDF file, or a dictionary with a scene file's keys.

    A dictionary's paths start from the working directory. `settings` are as for `set`.
    """

    def __init__(self, source: FilePath | Mapping[str, Any], /, **settings: Setting) -> None:
        self._load(source, settings)
        warn(self.warnings)

    def _load(self, source: FilePath | Mapping[str, Any], settings: Mapping[str, Setting]) -> None:
        self._source = json.loads(as_json(source)) if isinstance(source, Mapping) else source
        self._changes: list[tuple[str, str]] = []
        self._handle: int = (
            call("scene_parse", encode(as_json(source)), b"scene")
            if isinstance(source, Mapping)
            else call("scene_load", encode(source))
        )
        weakref.finalize(self, call, "scene_free", self._handle)
        self.set(**settings)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scene cannot be copied or pickled; pass on what it was made from")

    def set(self, **settings: Setting) -> None:
        """Changes keys such as timestep="5ms" or gravity=(0, 0, -1.62), for later simulations."""
        for key, value in settings.items():
            call("scene_set", self._handle, encode(key), encode(as_setting(value)))
            self._changes.append((key, as_setting(value)))

    def _as_of(self, change_count: int) -> "Scene":
        """As it was after that many changes."""
        if change_count == len(self._changes):
            return self
        earlier = Scene.__new__(Scene)  # Its warnings have been given once.
        earlier._load(self._source, dict(self._changes[:change_count]))
        return earlier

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
