"""Learns a closed-loop gait for three SuperBots, by random search over a linear policy.

The policy has no clock, so any rhythm must come from the joints' angles, and each episode puts the
goal ahead or behind. It needs the extra shoal[gym].
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from shoal.gym import LocomotionVectorEnv

Floats = NDArray[np.float64]
PITCHES = [0, 2, 3, 5, 6, 8]  # Among the nine joints.
GOAL_AHEAD = 21  # The goal's direction along the robot.
SHAPE = (len(PITCHES), len(PITCHES) + 1)
NOISE, RATE = 0.5, 0.5
UNSEEN_SEED = 1_000_000


def act(weights: Floats, observations: Floats) -> Floats:
    """Each world has its own weights. Joints count from the end that is further from the goal."""
    angles, is_ahead = observations[:, PITCHES], observations[:, [GOAL_AHEAD]] > 0
    features = np.column_stack(
        [np.where(is_ahead, angles, angles[:, ::-1]), np.full(len(angles), 0.1)]
    )
    actions = 0.6 * np.tanh(np.einsum("waf,wf->wa", weights, features))
    return np.asarray(np.where(is_ahead, actions, actions[:, ::-1]))


def walk(
    env: LocomotionVectorEnv,
    weights: Floats,
    seeds: list[int],
    actions: int,
    distort: Callable[[Floats], Floats] = lambda observations: observations,
) -> Floats:
    """How far each world's robot gets toward its goal."""
    observations, _ = env.reset(seed=seeds)
    travel = np.zeros(env.num_envs)
    for _ in range(actions):
        observations, rewards, *_ = env.step(act(weights, distort(observations)))
        travel += rewards
    return travel


def learn(env: LocomotionVectorEnv, rounds: int) -> Floats:
    """Tries each change both ways on one seed, and moves along those that did best."""
    random, pairs, began = np.random.default_rng(1), env.num_envs // 2, time.perf_counter()
    weights = np.zeros(SHAPE)
    for number in range(1, rounds + 1):
        changes = random.normal(size=(pairs, *SHAPE))
        seeds = random.integers(UNSEEN_SEED, size=pairs).tolist()
        tried = weights + NOISE * np.concatenate([changes, -changes])
        travel = walk(env, tried, 2 * seeds, 40).reshape(2, pairs)
        best = np.argsort(-travel.max(axis=0))[: max(1, pairs // 3)]
        gains = (travel[0] - travel[1])[best] / (travel[:, best].std() + 1e-9)
        weights += RATE * np.tensordot(gains, changes[best], 1) / len(best)
        if number % 5 == 0 or number == rounds:
            seconds = time.perf_counter() - began
            print(
                f"Round {number}: {travel.mean():.3f} m in 4 s, after {seconds:.0f} s", flush=True
            )
    return weights


def judge(env: LocomotionVectorEnv, weights: Floats) -> None:
    seeds = list(range(UNSEEN_SEED, UNSEEN_SEED + env.num_envs))
    first, _ = env.reset(seed=seeds)
    trials: dict[str, Callable[[Floats], Floats]] = {
        "its own observations": lambda observations: observations,
        "only its first observation": lambda _: first,
        "another world's observations": lambda observations: np.roll(observations, 1, axis=0),
    }
    print(f"Toward the goal in 10 s, on {env.num_envs} unseen seeds:")
    for name, distort in trials.items():
        travel = walk(env, np.broadcast_to(weights, (env.num_envs, *SHAPE)), seeds, 100, distort)
        error = travel.std() / np.sqrt(len(travel))
        print(
            f"  {travel.mean():6.3f} ± {error:.3f} m, at worst {travel.min():6.3f} m, with {name}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=32, help="of worlds")
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    env = LocomotionVectorEnv(2 * options.pairs, motors=("pitch_a", "pitch_b"))
    judge(env, learn(env, options.rounds))


if __name__ == "__main__":
    main()
