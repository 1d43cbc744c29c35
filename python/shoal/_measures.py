"""What a scene's features measure, such as how much of a target stands."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_void_p as pointer

import numpy as np

from shoal._native import declare, decode
from shoal._states import Floats
from shoal._worlds import RunningWorlds

_MOST_MEASURES = 32


class _Measure(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("label", c_char_p), ("value", c_double)]


class _Measures(ctypes.Structure):
    _fields_ = [("count", c_size_t), ("list", _Measure * _MOST_MEASURES)]


declare({"sim_measures": (c_bool, pointer, c_u32, POINTER(_Measures))})


class MeasureCalls(RunningWorlds):
    def measures(self) -> dict[str, Floats]:
        """Those of `shoal run --json`, each by world. One that a world lacks is NaN there."""
        found: dict[bytes, Floats] = {}
        own = _Measures()
        for world in range(self.worlds):
            self._call("sim_measures", world, own)
            for measure in own.list[: own.count]:
                if measure.name not in found:
                    found[measure.name] = np.full(self.worlds, np.nan)
                found[measure.name][world] = measure.value
        return {decode(name): values for name, values in found.items()}
