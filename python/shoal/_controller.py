"""One tank, as its strategy sees and sets it. docs/strategies.md explains the calls."""

import ctypes
import operator
import sys
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_uint64 as c_u64
from ctypes import c_void_p as pointer
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from shoal._arrays import word_number
from shoal._errors import BadInputError
from shoal._native import call, declare, encode

Face: TypeAlias = Literal["-x", "+x", "-y", "+y", "-z", "+z"]
Cause: TypeAlias = Literal["start", "lock", "timer", "change"]
_FACES: tuple[Face, ...] = get_args(Face)
_FACE_SETS = [tuple(f for i, f in enumerate(_FACES) if bits >> i & 1) for bits in range(64)]
_Place = c_int * 3


class Cell(NamedTuple):
    x: int
    y: int
    z: int
    neighbours: int
    valves: tuple[Face, ...]
    open: tuple[Face, ...]
    rank: int
    is_target: bool
    is_filled: bool
    is_dead: bool


class _CellState(ctypes.Structure):
    _fields_ = [
        ("at", _Place),
        ("neighbours", c_int),
        *((name, c_u32) for name in ("valves", "open", "rank")),
        *((name, c_bool) for name in ("is_target", "is_filled", "is_dead")),
    ]


class _Info(ctypes.Structure):
    _fields_ = [
        *((name, c_u32) for name in ("run", "causes", "placed", "missing", "locks", "most_cells")),
        ("size", _Place),
        ("seed", c_u64),
        ("seconds", c_double),
        ("parameter", c_double),
    ]


declare(
    {
        "controller_info": (c_bool, pointer, POINTER(_Info)),
        "controller_cell": (c_bool, pointer, _Place, POINTER(_CellState)),
        "controller_frontier": (c_bool, pointer, pointer, POINTER(c_size_t)),
        "controller_locks": (c_bool, pointer, pointer, POINTER(c_size_t)),
        "controller_open": (c_bool, pointer, _Place),
        "controller_set_valves": (c_bool, pointer, _Place, c_u32),
        "controller_close_all": (c_bool, pointer),
        "controller_release": (c_bool, pointer, _Place, c_char_p),
        "controller_pump": (c_bool, pointer, c_double),
        "controller_stir": (c_bool, pointer, c_double),
        "controller_wake_after": (c_bool, pointer, c_double),
    }
)


def _cell_of(state: _CellState) -> Cell:
    x, y, z = state.at
    faces = _FACE_SETS[state.valves], _FACE_SETS[state.open]
    flags = state.is_target, state.is_filled, state.is_dead
    return Cell(x, y, z, state.neighbours, *faces, state.rank, *flags)


def _place_of(cell: Cell | Sequence[int]) -> Any:
    try:
        at = [operator.index(each) for each in (cell[:3] if isinstance(cell, Cell) else cell)]
    except TypeError:
        at = []
    if len(at) != 3 or max(map(abs, at)) >= 2**31:
        raise BadInputError(f"expected a cell, as of tank.frontier() or (0, 2, 1), got {cell!r}")
    return _Place(*at)


class Tank:
    """What a strategy is given. `memory` is its own, and each run starts it empty."""

    def __init__(self, handle: int, check_open: Callable[[], None]) -> None:
        self._handle, self._check_open = handle, check_open
        self.memory: dict[Any, Any] = {}

    def _call(self, name: str, *arguments: object) -> None:
        self._check_open()
        call(f"controller_{name}", self._handle, *arguments)

    def _info(self) -> _Info:
        info = _Info()
        self._call("info", info)
        return info

    def _list(self, name: str) -> list[Cell]:
        states, count = (_CellState * self._info().most_cells)(), c_size_t()
        self._call(name, states, count)
        return [_cell_of(state) for state in states[: count.value]]

    @property
    def time(self) -> float:
        return float(self._info().seconds)

    @property
    def placed(self) -> int:
        return int(self._info().placed)

    @property
    def missing(self) -> int:
        return int(self._info().missing)

    @property
    def size(self) -> tuple[int, ...]:
        """Of the target's box."""
        return tuple(self._info().size)

    @property
    def parameter(self) -> float:
        """The key strategy_parameter."""
        return float(self._info().parameter)

    @property
    def seed(self) -> int:
        return int(self._info().seed)

    def woken_by(self, cause: Cause) -> bool:
        return bool(self._info().causes >> word_number("cause", cause, get_args(Cause)) & 1)

    def frontier(self) -> list[Cell]:
        """The cells that a valve could draw a cube into, by rank and then by z, y and x."""
        return self._list("frontier")

    def locks(self) -> list[Cell]:
        """The cells that have filled since the strategy was last woken, oldest first."""
        return self._list("locks")

    def cell(self, x: int, y: int, z: int) -> Cell:
        state = _CellState()
        self._call("cell", _place_of((x, y, z)), state)
        return _cell_of(state)

    def open(self, cell: Cell | Sequence[int], *faces: Face) -> None:
        """Opens all of its valves, or just those."""
        if faces:
            bits = {1 << word_number("face", face, _FACES) for face in faces}
            self._call("set_valves", _place_of(cell), sum(bits))
        else:
            self._call("open", _place_of(cell))

    def close(self, cell: Cell | Sequence[int]) -> None:
        self._call("set_valves", _place_of(cell), 0)

    def close_all(self) -> None:
        self._call("close_all")

    def release(self, cell: Cell | Sequence[int]) -> None:
        """With it go all cubes that it alone joined to a seed."""
        caller = sys._getframe(1)
        place = encode(f"{caller.f_code.co_filename}:{caller.f_lineno}")
        self._call("release", _place_of(cell), place)

    def pump(self, share: float) -> None:
        """Of the tank's flow, from -1, which blows, to 1."""
        self._call("pump", float(share))

    def stir(self, share: float) -> None:
        """Of its agitation, from 0 to 1."""
        self._call("stir", float(share))

    def wake_after(self, seconds: float) -> None:
        """Sets its one timer, which rings once. Infinity stops it."""
        self._call("wake_after", float(seconds))
