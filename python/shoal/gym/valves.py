"""A controller is rewarded for each cube that it draws into the target."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import MultiBinary

from shoal._errors import BadInputError
from shoal._states import Flags, Floats, Numbers
from shoal._tanks import Tanks
from shoal._values import FilePath
from shoal.gym.episodes import Array, OneWorldEnv, WorldsEnv


class ValveVectorEnv(WorldsEnv):
    """`num_envs` tanks that grow a shape. Other keywords are those of `Tanks`.

    An observation is three layers over the target's box: the target, the filled cells and the
    frontier. An action is the cells to open, of which those off the frontier are passed over. A
    step lasts until a cube locks, or for `period` seconds, and its reward is the completion gained.
    An episode is truncated by the first step that ends past `duration` seconds.
    """

    def __init__(
        self,
        num_envs: int = 1,
        shape: FilePath = "wrench",
        *,
        duration: float = 10800,
        period: float = 100,
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        if not 0 < period <= duration:
            raise BadInputError(f"period must be positive and at most the duration, got {period}")
        self.tanks = Tanks(
            shape, num_envs, "manual", duration=duration, on_failure="flag", **keywords
        )
        self._duration, self._steps = duration, max(1, round(period / self.tanks.scene.timestep))
        self._look()
        box = self._cells.target.shape[1:]
        super().__init__(
            self.tanks, (MultiBinary(box), MultiBinary((3, *box))), period, render_mode
        )

    def _look(self) -> None:
        self._cells, self._completion = self.tanks.cells(), self.tanks.completion

    def _begin(self, worlds: Numbers, chances: Sequence[np.random.Generator]) -> None:
        self.tanks.reset(worlds, [chance.integers(2**31) for chance in chances])
        self._look()

    def _advance(self, actions: Floats) -> tuple[Floats, Flags, Flags]:
        before = self._completion
        self.tanks.open_cells((actions > 0) & self._cells.frontier)
        self.tanks.step_until_woken(self._steps)
        self._look()
        has_ended = self.tanks.ended & ~self.tanks.failed
        is_late = self.tanks.seconds >= self._duration
        return self._completion - before, has_ended, is_late & ~has_ended

    def _observe(self) -> Array:
        cells = self._cells
        return np.stack([cells.target, cells.filled, cells.frontier], axis=1).astype(np.int8)


class ValveEnv(OneWorldEnv):
    """One tank of that, with the same keywords."""

    def __init__(self, shape: FilePath = "wrench", **keywords: Any) -> None:
        super().__init__(ValveVectorEnv(1, shape, **keywords))
