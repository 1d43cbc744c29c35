"""Learns which valves to open, by the cross-entropy method, and tries it on seeds it has not seen.

The policy gives each cell of the frontier a score, a weighted sum of what stands round it, and
opens those near the best. With weights of zero it is greedy, which is where the search starts.
"""

import argparse
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from shoal.gym import ValveVectorEnv

Array = NDArray[Any]
FEATURES = ("cubes beside", "cube below", "gaps beside", "gap below", "gap above", "height")
TEST_SEED = 1_000_000


def features(observations: Array) -> Array:
    """By tank, x, y, z and feature."""
    target, filled = observations[:, 0], observations[:, 1]
    cubes, gaps = (np.pad(each, [(0, 0)] + [(1, 1)] * 3) for each in (filled, target - filled))

    def beside(cells: Array) -> Array:
        layers = cells[..., 1:-1]
        along_x, along_y = layers[:, :, 1:-1], layers[:, 1:-1]
        return np.asarray(along_x[:, 2:] + along_x[:, :-2] + along_y[:, :, 2:] + along_y[:, :, :-2])

    def columns(cells: Array) -> Array:
        return cells[:, 1:-1, 1:-1]

    height = np.broadcast_to(np.arange(target.shape[-1]), target.shape)
    found = [beside(cubes), columns(cubes)[..., :-2], beside(gaps)]
    return np.stack([*found, columns(gaps)[..., :-2], columns(gaps)[..., 2:], height], axis=-1)


def act(weights: Array, observations: Array) -> Array:
    """`weights` has a row for each tank."""
    scores = np.einsum("txyzf,tf->txyz", features(observations), weights)
    scores[observations[:, 2] == 0] = -np.inf
    return np.asarray(scores > scores.max(axis=(1, 2, 3), keepdims=True) - 1)


def completions(env: ValveVectorEnv, weights: Array, seed: int) -> Array:
    """Of one episode in each tank."""
    observations, _ = env.reset(seed=seed)
    total, is_going = np.zeros(env.num_envs), np.ones(env.num_envs, bool)
    while is_going.any():
        observations, rewards, ended, cut, _ = env.step(act(weights, observations))
        total += rewards * is_going
        is_going &= ~(ended | cut)
    return total


def spell(values: Array) -> str:
    return f"{100 * values.mean():.1f} ± {100 * values.std(ddof=1) / len(values) ** 0.5:.1f}%"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tanks", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--duration", type=float, default=7200, help="of an episode, in seconds")
    arguments = parser.parse_args()
    tanks, start = arguments.tanks, time.perf_counter()
    env = ValveVectorEnv(tanks, "wrench", duration=arguments.duration)
    chance = np.random.default_rng(1)
    mean, spread = np.zeros(len(FEATURES)), np.ones(len(FEATURES))
    for number in range(arguments.rounds):
        tried = chance.normal(mean, spread, (tanks, len(FEATURES)))
        results = completions(env, tried, seed=number * tanks)
        best = tried[np.argsort(results)[-max(2, tanks // 6) :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
        print(f"round {number + 1}: {spell(results)}", flush=True)
    print(f"Learnt in {time.perf_counter() - start:.0f} s:")
    for name, weight in zip(FEATURES, mean, strict=True):
        print(f"  {name:13} {weight:+.2f}")
    for name, weights in (("Greedy", 0 * mean), ("Learnt", mean)):
        results = completions(env, np.tile(weights, (tanks, 1)), TEST_SEED)
        print(f"{name} on {tanks} unseen seeds: {spell(results)} complete")


if __name__ == "__main__":
    main()
