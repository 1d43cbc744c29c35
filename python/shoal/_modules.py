"""The modules of a simulation: their motors, sensors, docks and messages."""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_void_p as pointer
from itertools import count, takewhile
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal import _native
from shoal._arrays import Indices, Worlds, columns, spread, word_number
from shoal._bodies import LISTING, listed
from shoal._errors import BadInputError
from shoal._native import PartName, call, declare, decode, encode
from shoal._states import Connectors, Docks, Floats, Joints, Message
from shoal._values import whole
from shoal._worlds import RunningWorlds

Module: TypeAlias = int | str
Docking: TypeAlias = Literal["off", "on", "grab"]
Part: TypeAlias = Literal["body", "joint", "connector", "sensor"]

_DRIVE, _JOINT = np.dtype(_native.Drive), np.dtype(_native.JointState)
_CONNECTOR, _DOCK = np.dtype(_native.ConnectorState), np.dtype(_native.Dock)
_DOCKED_TO_WORLD = 3

_FOR_PART = (c_bool, pointer, PartName, pointer, c_size_t, pointer)
declare(
    {
        "sim_module": (pointer, pointer, c_u32, c_size_t),
        "sim_drive": _FOR_PART,
        "sim_set_docking": _FOR_PART,
        "sim_read_joints": _FOR_PART,
        "sim_read_connectors": _FOR_PART,
        "sim_sense": (*_FOR_PART, POINTER(c_size_t)),
        "sim_docks": LISTING,
        "module_find": (c_bool, pointer, c_int, c_char_p, POINTER(c_size_t)),
        "module_send": (c_bool, pointer, c_size_t, c_char_p, c_size_t),
    }
)
declare(
    {
        "module_info": (_native.ModuleInfo, pointer),
        "module_part_name": (c_char_p, pointer, c_int, c_size_t),
        "module_message": (c_bool, pointer, c_size_t, POINTER(_native.Message)),
    },
    fallible=False,
)


def part_name(module: Module | None, part: str | None) -> PartName:
    """None stands for all."""
    own = None if part is None else encode(part)
    if isinstance(module, str):
        return PartName(0, encode(module), own)
    number = _native.EVERY_MODULE if module is None else whole("module", module, 0, 2**32)
    return PartName(number, None, own)


class ModuleCalls(RunningWorlds):
    @property
    def module_names(self) -> tuple[str, ...]:
        """Of world 0's modules 1 and up. Module 0 is the scene, with its own joints and sensors."""
        return self._module_names(0)

    def _module_names(self, world: int) -> tuple[str, ...]:
        modules = (self._module(n + 1, world) for n in range(self.info(world).modules))
        return tuple(decode(call("module_info", module).name) for module in modules)

    def _module(self, module: Module, world: int) -> int:
        if isinstance(module, str):
            names = self._module_names(world)
            if module not in names:
                raise BadInputError(f'there is no module "{module}"; see module_names')
            module = names.index(module) + 1
        return int(self._call("sim_module", self._world(world), whole("module", module, 0, 2**32)))

    def part_names(self, module: Module, part: Part, world: int = 0) -> tuple[str, ...]:
        """Of a module's bodies, joints, connectors or sensors, by their numbers."""
        handle, kind = self._module(module, world), word_number("part", part, _native.PARTS)
        names = (call("module_part_name", handle, kind, index) for index in count())
        return tuple(map(decode, takewhile(lambda name: name is not None, names)))

    def _call_part(
        self, name: str, part: PartName, worlds: Indices, array: NDArray[Any], *rest: object
    ) -> None:
        self._call(name, part, worlds.ctypes.data, len(worlds), array.ctypes.data, *rest)

    def drive(
        self,
        module: Module,
        joint: str,
        target: ArrayLike = 0.0,
        *,
        mode: Literal["off", "position", "velocity", "effort"] = "position",
        amplitude: ArrayLike = 0.0,
        period: ArrayLike = 1.0,
        phase: ArrayLike = 0.0,
        worlds: Worlds = None,
    ) -> None:
        """Has a motor follow target + amplitude * wave(time / period + phase).

        Each is one number, or one for each world. The wave is the motor's table, or else a sine,
        and the device works it out with no call on any step.
        """
        own = self._chosen(worlds)
        drives = np.empty(len(own), _DRIVE)
        drives["mode"] = word_number("mode", mode, _native.MOTOR_MODES)
        drives["value"] = spread("target", target, own.shape)
        for name, values in (("amplitude", amplitude), ("period", period), ("phase", phase)):
            drives[name] = spread(name, values, own.shape)
        self._call_part("sim_drive", part_name(module, joint), own, drives)

    def joint(self, module: Module, joint: str, worlds: Worlds = None) -> Joints:
        own = self._chosen(worlds)
        states = np.empty(len(own), _JOINT)
        self._call_part("sim_read_joints", part_name(module, joint), own, states)
        return Joints(**columns(states))

    def sense(self, module: Module, sensor: str, worlds: Worlds = None) -> Floats:
        """A sensor's values with its noise, as a row for each world."""
        own, used = self._chosen(worlds), c_size_t()
        values = np.empty((len(own), _native.SENSOR_VALUES))
        self._call_part("sim_sense", part_name(module, sensor), own, values, used)
        return values[:, : used.value]

    def connector(self, module: Module, connector: str, worlds: Worlds = None) -> Connectors:
        own = self._chosen(worlds)
        states = np.empty(len(own), _CONNECTOR)
        self._call_part("sim_read_connectors", part_name(module, connector), own, states)
        return Connectors(**columns(states))

    def dock(
        self,
        module: Module,
        connector: str,
        mode: Docking | Sequence[Docking] = "on",
        worlds: Worlds = None,
    ) -> None:
        """Sets a connector's mode, for all worlds or for each. "off" lets go with the next step."""
        own = self._chosen(worlds)
        words = [mode] if isinstance(mode, str) else mode
        kinds = [word_number("mode", word, _native.DOCKING_MODES) for word in words]
        modes = spread("mode", kinds, own.shape).astype(np.intc)
        self._call_part("sim_set_docking", part_name(module, connector), own, modes)

    def docks(self, worlds: Worlds = None) -> Docks:
        """The edges of those worlds' connection graphs, each once."""
        return Docks(**columns(listed(self, "sim_docks", worlds, _DOCK)))

    def graph(self, world: int = 0) -> dict[int, list[int]]:
        """The modules that each module is docked to. 0 is the scene, if any is docked to that."""
        docks = self.docks(self._world(world))
        graph: dict[int, list[int]] = {n + 1: [] for n in range(self.info(world).modules)}
        others = np.where(docks.kind == _DOCKED_TO_WORLD, 0, docks.other_module)
        for one, other in zip(docks.module.tolist(), others.tolist(), strict=True):
            graph.setdefault(one, []).append(other)
            graph.setdefault(other, []).append(one)
        return {module: sorted(set(neighbours)) for module, neighbours in graph.items()}

    def send(
        self, module: Module, connector: str | None, data: bytes | str, world: int = 0
    ) -> None:
        """Has a module send a message over a dock, or by radio if `connector` is None."""
        handle, way = self._module(module, world), c_size_t(_native.RADIO)
        if connector is not None:
            call("module_find", handle, _native.PARTS.index("connector"), encode(connector), way)
        message = data.encode() if isinstance(data, str) else bytes(memoryview(data))
        call("module_send", handle, way, message, len(message))

    def messages(self, module: Module, world: int = 0) -> list[Message]:
        """Those that reached a module with the last step."""
        handle, own = self._module(module, world), _native.Message()
        connectors, found = self.part_names(module, "connector", world), list[Message]()
        while call("module_message", handle, len(found), own):
            data = None if own.is_packed else ctypes.string_at(own.data, own.size)
            way = None if own.connector == _native.RADIO else connectors[own.connector]
            found.append(Message(data, way, own.sender))
        return found
