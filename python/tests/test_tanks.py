"""Tanks in the process, strategies in Python, and the valves' environment."""

import os
import pickle
import runpy
import signal
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import shoal
import shoal.gym
from gymnasium.utils.env_checker import check_env

EXAMPLES = Path(__file__).parents[2] / "examples" / "strategies"
QUICK = {"concentration": "3%", "flow": 20, "lock_distance": "3mm", "lock_angle": "30deg"}
pytestmark = pytest.mark.filterwarnings("ignore:.*cut off while still growing")


def hashes(tanks):
    return [tanks.hash(run) for run in range(tanks.worlds)]


def finished(strategy, runs=3, **keywords):
    tanks = shoal.Tanks("wrench", runs, strategy, **{"duration": 300, "settings": QUICK} | keywords)
    tanks.run()
    return tanks


def newest_first(tank):
    """It needs its memory, and its timer."""
    tank.memory["wakes"] = tank.memory.get("wakes", 0) + 1
    frontier = tank.frontier()
    tank.close_all()
    tank.open(frontier[tank.memory["wakes"] % len(frontier)])
    tank.wake_after(11)


def test_three_sinks_give_the_commands_hashes_in_every_language():
    lua = EXAMPLES / "three-sinks.lua"
    report = shoal.assemble("wrench", runs=3, strategy=lua, duration=300, settings=QUICK)
    expected = [int(run["state_hash"], 16) for run in report["runs"]]
    with pytest.raises(shoal.BadInputError, match="allow_opencl"):
        finished(EXAMPLES / "three-sinks.cl")
    shoal.allow_opencl()
    python = runpy.run_path(str(EXAMPLES / "three_sinks.py"))["wake"]
    for strategy in (python, lua, EXAMPLES / "three-sinks.cl"):
        tanks = finished(strategy)
        assert hashes(tanks) == expected
    shoal.allow_opencl(False)
    assert tanks.completion.tolist() == [run["completion"] for run in report["runs"]]
    assert tanks.completion.min() > 0.05


def test_tanks_with_no_duration_end_as_the_commands_do():
    keywords = {"fit_tank": True, "seed": 7, "preset": "recommended", "from_": "frame"}
    report = shoal.assemble("arch", runs=2, settings={"stall_time": 60}, **keywords)
    tanks = shoal.Tanks("arch", 2, settings={"stall_time": 60}, **keywords)
    tanks.run()
    assert tanks.ended.all()
    assert hashes(tanks) == [int(run["state_hash"], 16) for run in report["runs"]]


@pytest.mark.parametrize("strategy", [newest_first, EXAMPLES / "cycling.lua"])
def test_resets_and_snapshots_take_the_strategy_along(strategy):
    expected = hashes(finished(strategy))
    tanks = shoal.Tanks("wrench", 3, strategy, duration=300, settings=QUICK)
    steps = tanks.scene.steps
    tanks.step(steps // 2)
    halfway = tanks.snapshot([2])
    tanks.step(steps - steps // 2)
    assert hashes(tanks) == expected
    tanks.reset([1], seeds=[1])
    assert (tanks.hash(0), tanks.hash(2)) == (expected[0], expected[2])
    tanks.step(steps // 2)
    tanks.restore(halfway, [0])
    tanks.step(steps - steps // 2)
    assert hashes(tanks)[:2] == [expected[2], expected[0]]


def test_a_failure_has_its_place_and_the_other_tanks_finish():
    def wake(tank):
        newest_first(tank)
        if tank.seed == 2 and tank.placed == 2:
            tank.open((50, 0, 0))

    tanks = shoal.Tanks("wrench", 3, wake, duration=300, settings=QUICK)
    with pytest.raises(
        shoal.BadInputError, match=r"test_tanks.py:\d+: .*50,0,0 has no valve"
    ) as info:
        tanks.run()
    assert isinstance(info.value.__cause__, shoal.BadInputError)
    assert tanks.failed.tolist() == [False, True, False]
    assert hashes(tanks)[::2] == hashes(finished(newest_first))[::2]


def test_an_endless_loop_is_stopped_at_its_line():
    def wake(tank):
        while True:
            pass

    first = wake.__code__.co_firstlineno
    with pytest.raises(shoal.BadInputError, match=rf"py:({first + 1}|{first + 2}): stopped after"):
        finished(wake, runs=200, time_limit=0.1)


def test_calls_that_overrun_harm_no_other_tank():
    def wake(tank):
        while tank.seed in (1, 2) and tank.placed >= tank.seed:
            pass
        newest_first(tank)

    tanks = shoal.Tanks(
        "wrench", 4, wake, duration=300, settings=QUICK, time_limit=0.3, on_failure="flag"
    )
    with pytest.raises(shoal.BadInputError, match="stopped after"):
        tanks.run()
    tanks.run()
    assert tanks.failed.tolist() == [True, True, False, False]
    assert hashes(tanks)[2:] == hashes(finished(newest_first, 4))[2:]


def test_channels_keep_the_time_limit():
    def wake(tank):
        while True:
            pass

    channels = shoal.Tanks("wrench", 1, wake, time_limit=0.1).channels([], ["body_position"])
    with pytest.raises(shoal.BadInputError, match="stopped after"):
        channels.step(np.zeros((1, 0)))


@pytest.mark.parametrize("strategy", ["greedy", newest_first, EXAMPLES / "cycling.lua"])
def test_tanks_whose_times_differ_each_run_to_the_duration(strategy):
    tanks = finished(strategy, duration="5min")
    expected = hashes(tanks)
    tanks.reset([0])
    tanks.run()
    assert hashes(tanks) == expected
    tanks.reset()
    tanks.step(777)
    tanks.reset([1])
    if strategy != "greedy":
        tanks.step_until_woken(1000)
    tanks.run()
    assert hashes(tanks) == expected == hashes(finished(strategy, duration=np.int64(300)))
    tanks.step(5)
    assert tanks.status().steps.tolist() == [tanks.scene.steps + 5] * 3


@pytest.mark.parametrize("duration", [0, -1, "0s", "3kg", float("nan")])
def test_a_duration_that_is_none_is_refused(duration):
    with pytest.raises(shoal.BadInputError, match=r"duration|JSON"):
        shoal.Tanks("wrench", 1, duration=duration)


def test_memory_goes_back_even_when_a_failure_is_raised(tmp_path):
    def wake(tank):
        newest_first(tank)
        tank.pump(tank.seed)

    tanks = shoal.Tanks("wrench", 2, wake, settings=QUICK, on_failure="raise")
    with pytest.raises(shoal.BadInputError, match="pump"):
        tanks.step()
    snapshot = tanks.snapshot()
    tanks.reset()
    tanks.save_checkpoint(tmp_path / "empty.ckpt")
    with pytest.raises(shoal.BadInputError, match="pump"):
        tanks.restore(snapshot)
    assert tanks.tank(0).memory == {"wakes": 1}


def test_slips_that_show_later_have_a_place():
    def yields(tank):
        yield tank

    def uproots(tank):
        newest_first(tank)
        for cube in [tank.cell(*at) for at in np.ndindex(tank.size)] * (tank.placed > 3):
            if cube.is_filled:
                tank.release(cube)

    with pytest.raises(shoal.BadInputError, match=r"test_tanks.py:\d+: .*cannot yield"):
        finished(yields)
    with pytest.raises(shoal.BadInputError, match=r"test_tanks.py:\d+: a release would"):
        finished(uproots, 1, settings=QUICK | {"release_slots": 1})


def test_a_sweep_inherits_the_permission_and_names_the_point_that_slips(tmp_path):
    (tmp_path / "s.cl").write_text("void wake(Tank *tank) { tank_pump(tank, tank->parameter); }")
    study = {"shape": "wrench", "runs": 2, "duration": 1, "strategy": tmp_path / "s.cl"}
    study["vary"] = {"strategy_parameter": [1, 2]}
    shoal.allow_opencl()
    with pytest.raises(shoal.BadInputError, match=r"point 1 .*run 0: .*s.cl:1: the pump"):
        shoal.sweep(study, tmp_path / "out")
    shoal.allow_opencl(False)
    with pytest.raises(shoal.BadInputError, match="allow-opencl"):
        shoal.sweep(study, tmp_path / "out")


def test_a_strategy_cannot_step_its_own_tanks():
    tanks = shoal.Tanks("wrench", 1, lambda _: tanks.step())
    with pytest.raises(shoal.BadInputError, match="only the tank that it is given"):
        tanks.run()


def test_ctrl_c_spoils_no_tank():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.

    def wake(tank):
        if tank.seed == 1 and tank.memory.get("wakes") == 3:
            os.kill(os.getpid(), signal.SIGINT)
        newest_first(tank)

    tanks = shoal.Tanks("wrench", 3, wake, duration=300, settings=QUICK)
    with pytest.raises(KeyboardInterrupt):
        tanks.run()
    tanks.run()
    assert hashes(tanks) == hashes(finished(newest_first))
    with pytest.raises(shoal.BadInputError, match=r"memory\['wakes'\]"):
        tanks.save_checkpoint("never.ckpt")


def test_arrays_of_valves_give_greedys_bits_at_each_lock():
    tanks = shoal.Tanks("wrench", 3, "manual", settings=QUICK)
    with pytest.raises(shoal.BadInputError, match=r"\(3, 8, 2, 14\), but has \(8, 2, 14\)"):
        tanks.open_cells(tanks.cells().frontier[0])
    with pytest.raises(shoal.BadInputError, match="run 0: the cell"):
        tanks.open_cells(tanks.cells().target)
    for locks in range(1, 9):
        tanks.open_cells(tanks.cells().frontier)
        tanks.step_until_woken(10**6)
        assert (tanks.cells().filled.sum(axis=(1, 2, 3)) >= locks).all()
        assert all(tanks.tank(run).woken_by("lock") and tanks.tank(run).locks() for run in range(3))
    for run, steps in enumerate(tanks.status().steps):
        greedy = shoal.Tanks("wrench", 1, seed=1 + run, settings=QUICK)
        greedy.step(steps)
        assert greedy.hash() == tanks.hash(run)


def test_a_scene_pickles_with_what_its_strategy_requires(tmp_path):
    (tmp_path / "lib.lua").write_text((EXAMPLES / "greedy.lua").read_text() + "return wake")
    (tmp_path / "mine.lua").write_text("wake = require 'lib'")
    (tmp_path / "s.json").write_text(
        '{"duration": 600, "tolerance": 0, "assembly": {"target": ["#S#"], "strategy": "mine.lua"}}'
    )
    pickled = pickle.dumps(shoal.Scene(tmp_path / "s.json"))
    tanks = shoal.Tanks("wrench", 1, tmp_path / "mine.lua")
    tanks.step()
    for path in list(tmp_path.iterdir()):
        path.unlink()
    tanks = shoal.Tanks(pickle.loads(pickled), 2)
    tanks.run()
    assert tanks.completion.min() > 0


def test_gymnasiums_checker_passes():
    env = gymnasium.make("shoal/Valves-v0", settings=QUICK, duration=200, period=20)
    check_env(env.unwrapped)


def test_an_episodes_rewards_add_up_to_its_completion():
    env = gymnasium.make_vec("shoal/Valves-v0", 4, settings=QUICK, duration=100, period=20)
    observations, _ = env.reset(seed=3)
    totals, episodes = np.zeros(4), 0
    while episodes < 8:
        observations, rewards, ended, cut, _ = env.step(observations[:, 0])
        totals += rewards
        assert env.observation_space.contains(observations)
        assert np.allclose(totals, observations[:, 1].sum(axis=(1, 2, 3)) / 104)
        totals[ended | cut] = 0
        episodes += cut.sum()
