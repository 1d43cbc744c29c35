"""The environment for locomotion, against Gymnasium's rules."""

import gymnasium
import numpy as np
import pytest
import shoal
from gymnasium.utils.env_checker import check_env
from shoal import _native
from shoal.gym import LocomotionEnv, LocomotionVectorEnv
from shoal.gym.locomotion import THREE_SUPERBOTS


@pytest.mark.filterwarnings("error")
def test_gymnasium_s_own_checker_passes() -> None:
    has_viewer = (_native.FOLDER / "shoal-view").exists()
    check_env(gymnasium.make("shoal/Locomotion-v0").unwrapped, skip_render_check=not has_viewer)


def test_a_world_among_many_has_the_episodes_that_it_has_alone() -> None:
    many = gymnasium.make_vec("shoal/Locomotion-v0", 3, episode_actions=4)
    alone = LocomotionEnv(episode_actions=4)
    assert np.array_equal(many.reset(seed=10)[0][2], alone.reset(seed=12)[0])
    for step, actions in enumerate(np.random.default_rng(1).uniform(-1, 1, (9, 3, 9))):
        observations, rewards, terminated, truncated, _ = many.step(actions)
        own = (alone.reset()[0], 0, False, False) if step == 4 else alone.step(actions[2])
        assert np.array_equal(observations[2], own[0]) and observations in many.observation_space
        assert (rewards[2], terminated[2], truncated[2]) == own[1:4]
        assert truncated.all() == (step in (3, 8))


def test_rewards_add_up_to_the_way_toward_the_goal() -> None:
    env = LocomotionVectorEnv(1, motors=["pitch_a", "pitch_b"], goals=[np.pi])
    first, _ = env.reset(seed=1)
    np.testing.assert_allclose(first[0, 18:24], [0, 0, 1, -1, 0, 0], atol=1e-6)
    start = env.sim.read().position[0, :, 0].mean()
    lags = np.array([int(name.split(".")[1]) * 2 + ("_b" in name) for name in env.action_names])
    total = sum(env.step([0.3 * np.sin(0.4 * step + 1.3 * lags)])[1][0] for step in range(30))
    assert total > 0.1
    assert total == pytest.approx(start - env.sim.read().position[0, :, 0].mean())


def test_a_world_that_fails_is_cut_off_and_starts_again() -> None:
    lua = "function step(scene) assert(scene.world == 0 or scene:steps() < 7, 'spent') end"
    env = LocomotionVectorEnv(2, shoal.Scene(THREE_SUPERBOTS | {"script": {"lua": lua}}))
    env.reset(seed=1)
    env.step(np.zeros((2, 9)))
    observations, rewards, _, truncated, info = env.step(np.zeros((2, 9)))
    assert truncated.tolist() == info["_failure"].tolist() == [False, True]
    assert "spent" in info["failure"][1] and not observations[1].any() and rewards[1] == 0
    assert not env.step(np.zeros((2, 9)))[3].any()
    assert env.sim.status().steps.tolist() == [15, 0]
