"""The bodies of a simulation: their states, the forces on them, and what they touch."""

from ctypes import POINTER, c_bool, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_void_p as pointer
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal import _native
from shoal._arrays import Worlds, columns, numbers, spread
from shoal._errors import BadInputError
from shoal._native import declare
from shoal._states import Bodies, Contacts, Hits, Particles
from shoal._values import whole
from shoal._worlds import RunningWorlds

_BODY_STATE = np.dtype(
    [
        ("position", float, 3),
        ("orientation", float, 4),
        ("velocity", float, 3),
        ("angular_velocity", float, 3),
    ]
)
_CONTACT, _PUSH = np.dtype(_native.Contact), np.dtype(_native.Push)
_RAY, _HIT = np.dtype(_native.Ray), np.dtype(_native.RayHit)

_FOR_WORLDS = (c_bool, pointer, pointer, c_size_t, pointer)
LISTING = (*_FOR_WORLDS, c_size_t, POINTER(c_size_t))
declare(
    {
        "sim_read_worlds": _FOR_WORLDS,
        "sim_write_chosen": _FOR_WORLDS,
        "sim_read_pushes": _FOR_WORLDS,
        "sim_push": _FOR_WORLDS,
        "sim_contacts": LISTING,
        "sim_cast_rays": (c_bool, pointer, pointer, c_size_t, pointer),
        "sim_read_world_particles": (c_bool, pointer, c_u32, pointer),
    }
)


def listed(sim: RunningWorlds, name: str, worlds: Worlds, record: np.dtype[Any]) -> NDArray[Any]:
    """From a call that says how much room it needs."""
    own = sim._chosen(worlds)
    total = c_size_t(2 * len(own) * sim._bodies)
    while True:
        records = np.empty(total.value, record)
        sim._call(name, own.ctypes.data, len(own), records.ctypes.data, len(records), total)
        if total.value <= len(records):
            return records[: total.value]


class BodyCalls(RunningWorlds):
    def read(self, worlds: Worlds = None) -> Bodies:
        """Every body of those worlds. Past the last of a smaller scene they are NaN."""
        own = self._chosen(worlds)
        states = np.empty((len(own), self._bodies), _BODY_STATE)
        self._call("sim_read_worlds", own.ctypes.data, len(own), states.ctypes.data)
        return Bodies(**columns(states))

    def write(self, bodies: Bodies, worlds: Worlds = None) -> None:
        """Sets every body of those worlds. Static bodies must stay as `read` gave them.

        Docks that are pulled apart let go, but a joint that would open is refused.
        """
        own = self._chosen(worlds)
        states = np.empty((len(own), self._bodies), _BODY_STATE)
        for name, column in columns(states).items():
            column[...] = spread(name, getattr(bodies, name), column.shape)
        self._call("sim_write_chosen", own.ctypes.data, len(own), states.ctypes.data)

    def read_particles(self, world: int = 0) -> Particles:
        """One world's, since the seed can change their number a little."""
        states = np.zeros(self.info(world).particles, _native.ParticleState)
        self._call("sim_read_world_particles", world, states.ctypes.data)
        return Particles(**columns(states))

    def _body_numbers(self, body: int | str, worlds: NDArray[Any]) -> NDArray[Any]:
        places = worlds % len(self.scenes)
        found = np.zeros(len(self.scenes), int)
        for place in np.unique(places):
            names = self.scenes[place].body_names
            if isinstance(body, str) and body not in names:
                raise BadInputError(f'there is no body "{body}"; see the scene\'s body_names')
            number = names.index(body) if isinstance(body, str) else body
            found[place] = whole("body", number, 0, len(names) - 1)
        return np.asarray(found[places])

    def push(
        self,
        force: ArrayLike = 0.0,
        torque: ArrayLike = 0.0,
        *,
        body: int | str | None = None,
        worlds: Worlds = None,
    ) -> None:
        """Holds forces and torques on bodies, until they are given others or are reset.

        They are along the world's axes and about the centre of mass: by world, body and axis, or
        for one `body` by world and axis.
        """
        own = self._chosen(worlds)
        pushes = np.zeros((len(own), self._bodies), _PUSH)
        place: Any = ...
        if body is not None:
            self._call("sim_read_pushes", own.ctypes.data, len(own), pushes.ctypes.data)
            place = np.arange(len(own)), self._body_numbers(body, own)
        for name, values in (("force", force), ("torque", torque)):
            pushes[name][place] = spread(name, values, pushes[name][place].shape)
        self._call("sim_push", own.ctypes.data, len(own), pushes.ctypes.data)

    def contacts(self, worlds: Worlds = None) -> Contacts:
        """The points at which bodies pressed on something as the last step ended."""
        return Contacts(**columns(listed(self, "sim_contacts", worlds, _CONTACT)))

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        range: ArrayLike = 1000.0,
        *,
        body: int | str | None = None,
    ) -> Hits:
        """Origins and directions are by world, ray and axis, and broadcast.

        With a `body` they are in its frame, and pass through its own module.
        """
        given = {
            "origin": numbers("origins", origins),
            "direction": numbers("directions", directions),
        }
        count = max(array.shape[-2] if array.ndim > 1 else 1 for array in given.values())
        rays = np.zeros((self.worlds, count), _RAY)
        for name, array in given.items():
            rays[name] = spread(f"{name}s", array, (*rays.shape, 3))
        rays["range"] = spread("range", range, rays.shape)
        mounts = _native.NOTHING if body is None else self._body_numbers(body, self._chosen(None))
        rays["body"] = np.reshape(mounts, (-1, 1))
        hits = np.zeros(rays.shape, _HIT)
        self._call("sim_cast_rays", rays.ctypes.data, count, hits.ctypes.data)
        return Hits(**columns(hits))
