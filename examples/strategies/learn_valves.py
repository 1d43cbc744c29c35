"""Learns which valves to open, by the cross-entropy method, and tries it on seeds it has not seen.

The policy gives each cell of the frontier a score, a weighted sum of what stands round it, and
opens the best few. It learns the weights, and how many to open.
"""

import argparse
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from shoal.gym import ValveVectorEnv

Array = NDArray[Any]
FEATURES = ("cubes beside it", "hemmed in", "hems in a gap", "faces a cube over gaps", "height")
TEST_SEED = 1_000_000
FURTHEST = 4


def beyond(cells: Array, far: int) -> Array:
    """What lies so far past each cell's faces, by axis, side, tank, x, y and z."""
    padded = np.pad(cells, [(0, 0)] + [(far, far)] * 3)
    shifted = [[np.roll(padded, side * far, axis) for side in (-1, 1)] for axis in (1, 2, 3)]
    return np.array(shifted)[..., far:-far, far:-far, far:-far]


def features(observations: Array) -> Array:
    """By feature, tank and cell."""
    target, filled = observations[:, 0], observations[:, 1]
    cubes = [beyond(filled, far) for far in range(1, FURTHEST + 1)]
    gaps = np.cumprod([beyond(target - filled, far) for far in range(1, FURTHEST)], 0, np.int8)
    across = (gaps * cubes[1:]).sum((1, 2))
    height = np.broadcast_to(np.arange(target.shape[-1]) / 4, target.shape)
    found = [cubes[0].sum((0, 1)), cubes[0].all(1).any(0), across[0], across[1:].sum(0), height]
    return np.array(found).reshape(len(FEATURES), len(target), -1)


def act(policies: Array, observations: Array) -> Array:
    """A tank's policy is its weights, then the logarithm of the cells that it opens beyond two."""
    frontier = observations[:, 2]
    scores = np.einsum("ftc,tf->tc", features(observations), policies[:, :-1])
    scores[frontier.reshape(scores.shape) == 0] = -np.inf
    places = np.argsort(np.argsort(-scores, kind="stable"))
    return np.asarray(places < 2 + np.exp(policies[:, -1:])).reshape(frontier.shape)


def completions(env: ValveVectorEnv, policies: Array, seed: int) -> Array:
    """Of one episode in each tank."""
    observations, _ = env.reset(seed=seed)
    total, is_going = np.zeros(env.num_envs), np.ones(env.num_envs, bool)
    while is_going.any():
        observations, rewards, ended, cut, _ = env.step(act(policies, observations))
        total += rewards * is_going
        is_going &= ~(ended | cut)
    return total


def spell(values: Array) -> str:
    return f"{100 * values.mean():.1f} ± {100 * values.std(ddof=1) / len(values) ** 0.5:.1f}%"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tanks", type=int, default=48)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--duration", type=float, default=10800, help="of an episode, in seconds")
    arguments = parser.parse_args()
    tanks, start = arguments.tanks, time.perf_counter()
    env = ValveVectorEnv(tanks, "wrench", duration=arguments.duration)
    chance = np.random.default_rng(1)
    mean, spread = np.array([0.0] * len(FEATURES) + [1.0]), np.ones(len(FEATURES) + 1)
    for number in range(arguments.rounds):
        tried = chance.normal(mean, spread, (tanks, len(mean)))
        results = completions(env, tried, seed=number * tanks)
        best = tried[np.argsort(results)[-max(2, tanks // 6) :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
        print(f"round {number + 1}: {spell(results)}", flush=True)
    seconds, opened = time.perf_counter() - start, np.ceil(2 + np.exp(mean[-1]))
    print(f"Learnt in {seconds:.0f} s to open {opened:.0f} cells, by:")
    for name, weight in zip(FEATURES, mean[:-1], strict=True):
        print(f"  {name:23} {weight:+.2f}")
    greedy = np.append(0 * mean[:-1], np.inf)
    for name, policy in (("Greedy", greedy), ("Learnt", mean)):
        results = completions(env, np.tile(policy, (tanks, 1)), TEST_SEED)
        print(f"{name} on {tanks} unseen seeds: {spell(results)} complete")


if __name__ == "__main__":
    main()
