"""A robot is rewarded for each metre that it gets toward a goal."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from shoal._errors import BadInputError
from shoal._scene import Scene
from shoal._simulation import Simulation
from shoal._states import Flags, Floats, Numbers
from shoal._values import whole
from shoal.gym.episodes import Array, OneWorldEnv, WorldsEnv

THREE_SUPERBOTS = {
    "timestep": 0.02,
    "ground": {"friction": 0.9},
    "robots": [
        {
            "type": "superbot",
            "modules": 3,
            "chain": {"a": "front", "b": "back"},
            "position": [0, 0, 0.043],
            "docking": "off",
        }
    ],
}
_BODY = ("body_orientation", "body_velocity", "body_angular_velocity")
_BOUND = float(np.finfo(np.float32).max)


def _seen_from(orientations: Floats, vectors: Floats) -> Floats:
    """Turns vectors, by world, kind and axis, into the frame of each world's body."""
    scalar, axis = orientations[:, None, :1], -orientations[:, None, 1:]
    twice = 2 * np.cross(axis, vectors)
    return np.asarray(vectors + scalar * twice + np.cross(axis, twice))


class LocomotionVectorEnv(WorldsEnv):
    """`num_envs` worlds of a scene, which by default has a chain of three SuperBots.

    Actions are from -1 to 1 for each motor, or for those of the joints named in `motors`. They span
    its limits, or a whole turn. Observations are every joint's position, then their speeds, and
    then four vectors in the frame of the middle module's first body: up, the way to the goal, its
    velocity and its spin. There is no clock among them.

    Each episode draws the goal's direction from `goals`, in radians from the x axis. It scales
    each of the robot's masses, and its friction, by up to `variation` either way.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scene: Scene | None = None,
        *,
        motors: Sequence[str] | None = None,
        goals: Sequence[float] = (0.0, np.pi),
        variation: float = 0.2,
        steps_per_action: int = 5,
        episode_actions: int = 100,
        device: int | str | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not len(goals) or not np.isfinite(goals).all() or not 0 <= variation < 1:
            raise BadInputError("goals must be one angle or more, and variation from 0 to below 1")
        self._angles, self._variation = np.array(goals, float), variation
        self._steps = whole("steps_per_action", steps_per_action, 1, 10**6)
        self._episode_steps = self._steps * whole("episode_actions", episode_actions, 1, 10**9)
        scene = scene or Scene(THREE_SUPERBOTS)
        sim = Simulation(scene, num_envs, device=device, on_failure="flag")
        self._wire(sim, motors)
        actions = Box(-1, 1, self._channels.action_shape[1:], np.float32)
        observations = Box(-_BOUND, _BOUND, (2 * self._joints + 12,), np.float32)
        super().__init__(sim, (actions, observations), self._steps * scene.timestep, render_mode)
        self._goals = np.zeros((num_envs, 3))
        self._masses, self._frictions = sim.get("mass", 0), sim.get("friction", 0)
        self._readings = self._channels.observe()

    def _wire(self, sim: Simulation, motors: Sequence[str] | None) -> None:
        modules = range(1, sim.info().modules + 1)
        if not modules:
            raise BadInputError('locomotion needs a scene with one of "robots"')
        middle = modules[len(modules) // 2]
        first_body = sim.part_names(middle, "body")[0]
        self._channels = sim.channels(
            [("motor_position", None, name) for name in motors or [None]],  # type: ignore[list-item]
            [
                "joint_position",
                "joint_velocity",
                *((kind, middle, first_body) for kind in _BODY),
                *(("body_position", module) for module in modules),
            ],
        )
        self._joints = sim.get("gain", 0).shape[1]
        self._bodies = (self._channels.observation_shape[1] - 2 * self._joints - 10) // 3
        low, high = (
            np.nan_to_num(each, posinf=np.pi, neginf=-np.pi)
            for each in self._channels.action_limits()
        )
        self._middles, self._spans = (high + low) / 2, (high - low) / 2

    @property
    def action_names(self) -> list[str]:
        return self._channels.action_names()

    def _centres(self) -> Floats:
        positions = self._readings[:, -3 * self._bodies :].reshape(self.num_envs, -1, 3)
        return np.asarray(positions.mean(axis=1))

    def _begin(self, worlds: Numbers, chances: Sequence[np.random.Generator]) -> None:
        seeds = [chance.integers(2**31) for chance in chances]
        angles = np.array([chance.choice(self._angles) for chance in chances])
        self._goals[worlds, :2] = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        if self._variation and len(worlds):
            spread = (1 - self._variation, 1 + self._variation, self._bodies + 1)
            scales = np.array([chance.uniform(*spread) for chance in chances])
            masses, frictions = (
                each.repeat(len(worlds), 0) for each in (self._masses, self._frictions)
            )
            masses[:, -self._bodies :] *= scales[:, 1:]  # The robots' bodies come last.
            frictions[:, -self._bodies :] *= scales[:, :1]
            self.sim.set("mass", masses, worlds)
            self.sim.set("friction", frictions, worlds)
        self.sim.reset(worlds, seeds)
        self._readings = self._channels.observe()

    def _advance(self, actions: Floats) -> tuple[Floats, Flags, Flags]:
        before = self._centres()
        targets = self._middles + self._spans * actions.clip(-1, 1)
        self._readings = self._channels.step(targets, self._steps)
        rewards = ((self._centres() - before) * self._goals).sum(axis=1)
        status = self.sim.status()
        return rewards, status.has_ended & ~status.has_failed, status.steps >= self._episode_steps

    def _observe(self) -> Array:
        joints, turn, motion, _ = np.split(
            self._readings, 2 * self._joints + np.array([0, 4, 10]), axis=1
        )
        up = np.broadcast_to([0.0, 0.0, 1.0], self._goals.shape)
        vectors = np.hstack([up, self._goals, motion]).reshape(self.num_envs, 4, 3)
        with np.errstate(invalid="ignore", over="ignore"):  # Those of a failed world are dropped.
            seen = _seen_from(turn, vectors).reshape(self.num_envs, -1)
            return np.hstack([joints, seen]).astype(np.float32)


class LocomotionEnv(OneWorldEnv):
    """One world of that, with the same keywords."""

    def __init__(self, scene: Scene | None = None, **keywords: Any) -> None:
        super().__init__(LocomotionVectorEnv(1, scene, **keywords))
