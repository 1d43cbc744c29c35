"""Gymnasium's rules for episodes, over the worlds of one simulation."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from shoal._arrays import chosen, numbers
from shoal._errors import BadInputError
from shoal._simulation import Simulation
from shoal._states import Flags, Floats, Numbers

Array: TypeAlias = NDArray[Any]
Info: TypeAlias = dict[str, Any]


class WorldsEnv(VectorEnv[Array, Array, Array], ABC):
    """A world whose episode is over is reset by the next step, which ignores its action.

    One that fails is truncated, with zeros for its observation and its message in
    info["failure"]. So its simulation should have on_failure="flag".
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["rgb_array"]}

    def __init__(
        self,
        sim: Simulation,
        spaces: tuple[gymnasium.Space[Any], gymnasium.Space[Any]],
        step_seconds: float,
        render_mode: str | None,
    ) -> None:
        """`spaces` are one world's actions and observations."""
        if render_mode not in (None, "rgb_array"):
            raise BadInputError(f'render_mode must be None or "rgb_array", got "{render_mode}"')
        self.sim, self.num_envs, self.render_mode = sim, sim.worlds, render_mode
        self.metadata = self.metadata | {"render_fps": 1 / step_seconds}
        self.single_action_space, self.single_observation_space = spaces
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._chances = [np.random.default_rng() for _ in range(self.num_envs)]
        self._is_over: Flags | None = None

    @abstractmethod
    def _begin(self, worlds: Numbers, chances: Sequence[np.random.Generator]) -> None:
        """Starts an episode in each of those worlds, from its own generator."""

    @abstractmethod
    def _advance(self, actions: Floats) -> tuple[Floats, Flags, Flags]:
        """Steps all worlds, and gives their rewards, and which are terminated and truncated."""

    @abstractmethod
    def _observe(self) -> Array: ...

    def _restart(self, worlds: Numbers) -> None:
        self._begin(worlds, [self._chances[world] for world in worlds])

    def _outcome(self) -> tuple[Array, Info]:
        observations, failed = self._observe(), self.sim.failed
        observations[failed] = 0
        if not failed.any():
            return observations, {}
        messages = np.full(self.num_envs, None, object)
        messages[failed] = list(self.sim.failures.values())
        return observations, {"failure": messages, "_failure": failed}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """World i gets `seed` + i, or its own from a list. options["reset_mask"] picks worlds."""
        worlds = chosen("worlds", (options or {}).get("reset_mask"), self.num_envs).astype(np.int64)
        if seed is not None:
            seeds = (
                range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
            )
            if len(seeds) != self.num_envs:
                raise BadInputError(f"expected one seed or {self.num_envs}, got {len(seeds)}")
            for world in worlds:
                if seeds[world] is not None:
                    self._chances[world] = np.random.default_rng(seeds[world])
        if self._is_over is None:
            worlds, self._is_over = np.arange(self.num_envs), np.zeros(self.num_envs, bool)
        self._restart(worlds)
        self._is_over[worlds] = False
        return self._outcome()

    def step(self, actions: ArrayLike) -> tuple[Array, Floats, Flags, Flags, Info]:
        if self._is_over is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        rows = numbers("actions", actions)
        if rows.shape != self.action_space.shape:
            expected = self.action_space.shape
            raise BadInputError(f"actions must have the shape {expected}, but have {rows.shape}")
        rewards, terminated, truncated = self._advance(rows)
        was_over = self._is_over
        rewards[was_over | self.sim.failed] = 0
        if was_over.any():
            self._restart(np.flatnonzero(was_over))
        terminated, truncated = terminated & ~was_over, truncated & ~was_over | self.sim.failed
        self._is_over = terminated | truncated
        observations, info = self._outcome()
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        worlds = range(self.num_envs)
        return tuple(self.sim.render(world=world, resolution="480x320") for world in worlds)

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "sim"):
            self.sim.close()


class OneWorldEnv(gymnasium.Env[Array, Array]):
    """The same for one world, which waits to be reset when its episode is over."""

    metadata: Info = {"render_modes": ["rgb_array"], "render_fps": 30}

    def __init__(self, worlds: WorldsEnv) -> None:
        self.worlds, self.render_mode = worlds, worlds.render_mode
        self.metadata = self.metadata | {"render_fps": worlds.metadata["render_fps"]}
        self.action_space = worlds.single_action_space
        self.observation_space = worlds.single_observation_space

    @staticmethod
    def _own(info: Info) -> Info:
        return {key: values[0] for key, values in info.items() if not key.startswith("_")}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self.worlds._chances = [self.np_random]
        observations, info = self.worlds.reset()
        return observations[0], self._own(info)

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, Info]:
        if self.worlds._is_over is not None:
            self.worlds._is_over = np.zeros(1, bool)
        observations, rewards, ends, cuts, info = self.worlds.step(numbers("action", action)[None])
        return observations[0], float(rewards[0]), bool(ends[0]), bool(cuts[0]), self._own(info)

    def render(self) -> Any:
        pictures = self.worlds.render()
        return pictures and pictures[0]

    def close(self) -> None:
        self.worlds.close()
