"""The C library's structs and functions, as host/include/shoal declares them."""

import ctypes
import os
from collections.abc import Mapping
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_uint64 as c_u64
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any

from shoal._errors import BadInputError, error_for

FOLDER = Path(__file__).parent / "native"
PROGRAM = FOLDER / "shoal"
SENSOR_VALUES = 7
EVERY_MODULE = RADIO = c_size_t(-1).value
NOTHING, BOUNDARY, STRUCTURE, PARTICLES = -1, -2, -3, -4
PARTS = ("body", "joint", "connector", "sensor")
DOCKING_MODES = ("off", "on", "grab")
MOTOR_MODES = ("off", "position", "velocity", "effort")

Log = ctypes.CFUNCTYPE(None, c_char_p, pointer)


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1024)]


class SceneInfo(ctypes.Structure):
    _fields_ = [("bodies", c_size_t), ("timestep", c_double), ("steps", c_u64)]


class SimOptions(ctypes.Structure):
    _fields_ = [
        ("worlds", c_u32),
        ("log", Log),
        ("log_context", pointer),
        ("flags_failures", c_bool),
        ("forgets_scene", c_bool),
        ("needs_checkpoints", c_bool),
    ]


class PackedScene(ctypes.Structure):
    _fields_ = [("bytes", pointer), ("size", c_size_t)]


class WorldStatus(ctypes.Structure):
    _fields_ = [
        ("steps", c_u64),
        ("score", c_double),
        ("seed", c_u32),
        ("has_ended", c_bool),
        ("has_failed", c_bool),
        ("goal_reached", c_bool),
    ]


class SimInfo(ctypes.Structure):
    _fields_ = [
        ("steps", c_u64),
        ("substeps", c_u32),
        ("wall_seconds", c_double),
        ("max_penetration", c_double),
        ("peak_penetration", c_double),
        ("max_joint_gap", c_double),
        ("peak_joint_gap", c_double),
        ("modules", c_size_t),
        ("has_goal", c_bool),
        ("goal_reached", c_bool),
        ("has_score", c_bool),
        ("score", c_double),
        ("particles", c_size_t),
        ("has_ended", c_bool),
    ]


class ModuleInfo(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("type", c_char_p),
        ("number", c_size_t),
        ("place", c_size_t),
        ("steps", c_u64),
        ("seconds", c_double),
        ("queued_actions", c_size_t),
        ("messages", c_size_t),
    ]


class ParticleState(ctypes.Structure):
    _fields_ = [
        ("position", c_double * 3),
        ("velocity", c_double * 3),
        ("mass", c_double),
        ("radius", c_double),
        ("group", c_size_t),
        ("is_present", c_bool),
    ]


class JointState(ctypes.Structure):
    _fields_ = [
        ("position", c_double),
        ("velocity", c_double),
        ("effort", c_double),
        ("force", c_double),
        ("torque", c_double),
        ("is_broken", c_bool),
    ]


class Drive(ctypes.Structure):
    _fields_ = [
        ("mode", c_int),
        ("value", c_double),
        ("amplitude", c_double),
        ("period", c_double),
        ("phase", c_double),
    ]


class ConnectorState(ctypes.Structure):
    _fields_ = [
        ("position", c_double * 3),
        ("normal", c_double * 3),
        ("up", c_double * 3),
        ("dock", c_int),
        ("module", c_size_t),
        ("part", c_size_t),
        ("force", c_double),
        ("torque", c_double),
    ]


class Push(ctypes.Structure):
    _fields_ = [("force", c_double * 3), ("torque", c_double * 3)]


class Message(ctypes.Structure):
    _fields_ = [
        ("data", pointer),
        ("size", c_size_t),
        ("connector", c_size_t),
        ("sender", c_size_t),
        ("is_packed", c_bool),
    ]


class PartName(ctypes.Structure):
    _fields_ = [("module", c_size_t), ("module_name", c_char_p), ("part", c_char_p)]


class Channel(ctypes.Structure):
    _fields_ = [("kind", c_int), ("name", PartName)]


class Column(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("low", c_double), ("high", c_double)]


class Contact(ctypes.Structure):
    _fields_ = [
        ("world", c_u32),
        ("body", c_int32),
        ("other", c_int32),
        ("position", c_double * 3),
        ("normal", c_double * 3),
        ("force", c_double * 3),
        ("normal_force", c_double),
    ]


class Dock(ctypes.Structure):
    _fields_ = [
        ("world", c_u32),
        ("kind", c_int),
        ("module", c_size_t),
        ("connector", c_size_t),
        ("other_module", c_size_t),
        ("other_part", c_size_t),
        ("force", c_double),
        ("torque", c_double),
        ("is_reversible", c_bool),
    ]


class Ray(ctypes.Structure):
    _fields_ = [
        ("origin", c_double * 3),
        ("direction", c_double * 3),
        ("range", c_double),
        ("body", c_int32),
    ]


class RayHit(ctypes.Structure):
    _fields_ = [("distance", c_double), ("body", c_int32)]


# It halves the time that PoCL takes to compile, and the library leaves the environment alone.
os.environ.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")
LIBRARY = ctypes.CDLL(str(FOLDER / "libshoal.so"))
_functions: dict[str, tuple[Any, bool]] = {}


def declare(signatures: Mapping[str, tuple[Any, ...]], *, fallible: bool = True) -> None:
    """Lets `call` reach shoal_NAME. Each signature is the result, then the arguments.

    A fallible function also takes a ShoalError, last, and gives false or NULL when it fails.
    """
    for name, (result, *arguments) in signatures.items():
        function = LIBRARY[f"shoal_{name}"]
        function.restype, function.argtypes = result, arguments + [POINTER(Error)] * fallible
        _functions[name] = function, fallible


def call(name: str, *arguments: object) -> Any:
    """Calls shoal_`name`, and raises its error if it fails."""
    function, fallible = _functions[name]
    if not fallible:
        return function(*arguments)
    error = Error()
    result = function(*arguments, error)
    if not result:
        raise error_for(error.status, decode(error.message))
    return result


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise BadInputError(f"{text!r} has a NUL in it")
    return encoded


def decode(text: bytes) -> str:
    return text.decode(errors="replace")
