"""Whole worlds, kept in memory."""

import weakref
from collections.abc import Iterator
from ctypes import c_void_p as pointer
from typing import NoReturn

import numpy as np

from shoal._arrays import Indices, Worlds, chosen
from shoal._errors import BadInputError
from shoal._native import call, declare
from shoal._states import Numbers

declare({"snapshot_free": (None, pointer)}, fallible=False)


class Kept:
    """The library's snapshot, which lasts as long as any part of it is wanted."""

    def __init__(self, handle: int, worlds: Indices) -> None:
        self.handle, self.worlds = handle, worlds
        weakref.finalize(self, call, "snapshot_free", handle)


class Snapshot:
    """What `Simulation.snapshot` gives. Indexing it picks some of its worlds, and copies none."""

    def __init__(self, kept: Kept, entries: Indices) -> None:
        self._kept, self._entries = kept, entries

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, entries: Worlds | slice) -> "Snapshot":
        picks = entries if isinstance(entries, slice) else chosen("entries", entries, len(self))
        return Snapshot(self._kept, np.ascontiguousarray(self._entries[picks]))

    def __iter__(self) -> Iterator["Snapshot"]:
        return (self[entry] for entry in range(len(self)))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Snapshot serves only its own simulation; use save_checkpoint")

    @property
    def worlds(self) -> Numbers:
        """That its entries were taken from."""
        return self._kept.worlds[self._entries].astype(np.int64)

    def _entries_for(self, worlds: Indices) -> Indices:
        if len(self) in (1, len(worlds)):
            return np.broadcast_to(self._entries, worlds.shape).copy()
        own = dict(zip(self.worlds.tolist(), self._entries.tolist(), strict=True))
        if missing := [world for world in worlds.tolist() if world not in own]:
            raise BadInputError(
                f"the snapshot has {len(self)} entries for {len(worlds)} worlds, and none from "
                f"world {missing[0]}; pick one for all or one for each, as in snapshot[0]"
            )
        return np.array([own[world] for world in worlds.tolist()], np.uint32)
