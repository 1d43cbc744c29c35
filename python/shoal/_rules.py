"""The states of modules under a scene's rules."""

from ctypes import c_bool, c_char_p, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_void_p as pointer

import numpy as np
from numpy.typing import NDArray

from shoal._native import declare, decode
from shoal._worlds import RunningWorlds

declare({"sim_read_states": (c_bool, pointer, c_u32, pointer)})
declare({"sim_state_name": (c_char_p, pointer, c_u32, c_size_t)}, fallible=False)


class RuleCalls(RunningWorlds):
    def state_names(self, world: int = 0) -> list[str]:
        """As that world's scene lists them. A scene with no rules has none."""
        world = self._world(world)
        names: list[str] = []
        while name := self._call("sim_state_name", world, len(names)):
            names.append(decode(name))
        return names

    def states(self) -> NDArray[np.int32]:
        """By world and module, as places in `state_names`. -1 pads a short or unruled world."""
        counts = [self.info(world).modules for world in range(self.worlds)]
        ruled = {world for world in range(self.worlds) if self._call("sim_state_name", world, 0)}
        states = np.full((self.worlds, max(counts)), -1, np.int32)
        for world, row in enumerate(states):
            if world in ruled or not ruled:  # With none, the library says why.
                self._call("sim_read_states", world, row.ctypes.data)
        return states
