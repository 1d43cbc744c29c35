"""Resets, failures, properties and scenes that travel."""

import copy
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import shoal

CHAIN = {"type": "superbot", "chain": {"a": "front", "b": "back"}, "position": [0, 0, 0.05]}
WAVING = {"pitch_a": {"amplitude": 0.5, "period": 1}}
DICE = "function step(scene) scene:set_score(math.random()) end"
FRAIL = "function step(scene) assert(scene:body('ball').position[1] < 5, 'too far') end"
BALL: dict[str, Any] = {"bodies": [{"name": "ball", "shape": {"sphere": 0.1}, "mass": 2}]}


def robot(modules: int, **settings: int) -> shoal.Scene:
    robots = [CHAIN | {"modules": modules, "motors": WAVING}]
    return shoal.Scene({"ground": {}, "robots": robots, "script": {"lua": DICE}}, **settings)


def assert_as_if_alone(sim: shoal.Simulation, world: int, scene: shoal.Scene, steps: int) -> None:
    alone = shoal.Simulation(scene)
    alone.step(steps)
    own = sim.info(world)
    assert (sim.hash(world), own.steps, own.score) == (alone.hash(), steps, alone.info().score)


def test_a_mask_resets_some_worlds_with_new_seeds() -> None:
    sim = shoal.Simulation(robot(2), 4)
    sim.step(10)
    sim.reset(np.arange(4) % 2 == 1, seeds=[70, 80])
    sim.reset([])
    sim.step(5)
    assert sim.status().seed.tolist() == [1, 70, 3, 80]
    for world, (seed, steps) in enumerate([(1, 15), (70, 5), (3, 15), (80, 5)]):
        assert_as_if_alone(sim, world, robot(2, seed=seed), steps)


def test_a_snapshot_goes_back_to_all_to_some_or_to_others() -> None:
    sim = shoal.Simulation(robot(1), 4)
    sim.step(3)
    snapshot = sim.snapshot()

    def after(part: shoal.Snapshot, worlds: Any = None) -> list[int]:
        sim.reset(seeds=9)
        sim.restore(part, worlds)
        return list(sim.status().seed)

    assert after(snapshot) == [1, 2, 3, 4]
    assert after(snapshot, [True, False, True, False]) == [1, 9, 3, 9]
    assert after(snapshot[2:]) == [9, 9, 3, 4]
    assert after(snapshot[[3, 3, 0]], [0, 1, 2]) == [4, 4, 1, 9]
    assert after(snapshot[1], range(4)) == [2, 2, 2, 2]
    sim.step(4)
    assert_as_if_alone(sim, 3, robot(1, seed=2), 7)
    with pytest.raises(shoal.BadInputError, match="2 entries for 3 worlds"):
        sim.restore(snapshot[:2], [0, 1, 2])


@pytest.mark.parametrize(
    ("worlds", "seeds", "message"),
    [
        ([0, 4], None, "worlds must be from 0 to 3, got 4"),
        (-1, None, "got -1"),
        ([1, 1], None, "listed twice"),
        ([0.5], None, "whole number"),
        ([True], None, r"shape \(4,\)"),
        ([0, 1], [1, 2, 3], r"broadcast to \(2,\), got \(3,\)"),
        (0, -3, "seeds must be from 0"),
    ],
)
def test_a_bad_choice_resets_nothing(worlds: Any, seeds: Any, message: str) -> None:
    sim = shoal.Simulation(shoal.Scene(BALL), 4)
    sim.step(2)
    with pytest.raises(shoal.BadInputError, match=message):
        sim.reset(worlds, seeds)
    assert (sim.status().steps == 2).all()


def frail(worlds: int, **keywords: Any) -> shoal.Simulation:
    sim = shoal.Simulation(shoal.Scene(BALL | {"script": {"lua": FRAIL}}), worlds, **keywords)
    bodies = sim.read(0)
    bodies.position[0, 0, 0] = 9
    sim.write(bodies, 0)
    return sim


@pytest.mark.filterwarnings("error")
def test_a_failure_is_flagged_and_warned_of_once() -> None:
    sim = frail(3)
    with pytest.warns(shoal.ShoalWarning, match="1 of 3 worlds failed.*too far"):
        sim.step(4)
    sim.step(4)
    assert sim.failed.tolist() == [True, False, False]
    assert sim.status().steps.tolist() == [1, 8, 8]
    assert list(sim.failures) == [0] and "too far" in sim.failures[0]
    sim.write(sim.read())
    sim.reset(sim.failed)
    sim.step(2)
    assert sim.status().steps.tolist() == [2, 10, 10] and not sim.failures


@pytest.mark.filterwarnings("error")
def test_a_failure_raises_for_a_lone_world_or_when_asked_to() -> None:
    for sim in (frail(1), frail(2, on_failure="raise")):
        for _ in range(2):
            with pytest.raises(shoal.BadInputError, match="too far"):
                sim.step()
        sim.reset(0)
        sim.step()
    quiet = frail(1, on_failure="flag")
    quiet.step()
    assert quiet.failed.all()


def test_each_world_falls_by_its_own_gravity_and_mass() -> None:
    sim = shoal.Simulation(shoal.Scene(BALL), 3)
    sim.set("gravity", np.outer([1, 2, 3], [0, 0, -1]))
    sim.set("mass", [[4], [8]], worlds=[1, 2])
    sim.reset()
    sim.push([8, 0, 0], body="ball")
    sim.step(100)
    np.testing.assert_allclose(
        sim.read().velocity[:, 0], [[4, 0, -1], [2, 0, -2], [1, 0, -3]], 1e-4
    )
    assert sim.get("mass").tolist() == [[2], [4], [8]]
    with pytest.raises(shoal.BadInputError, match=r"mass must .* \(3, 1\), got \(3,\)"):
        sim.set("mass", [1, 2, 3])
    with pytest.raises(shoal.BadInputError, match='no "ground"'):
        sim.set("ground_friction", 2)


def test_each_world_has_its_own_robot() -> None:
    sim = shoal.Simulation([robot(1), robot(3)], worlds=3)
    sim.step(10)
    assert np.isnan(sim.read().position[..., 0]).sum(axis=1).tolist() == [8, 0, 8]
    sim.write(sim.read())
    for world, scene in enumerate([robot(1), robot(3), robot(1, seed=2)]):
        assert_as_if_alone(sim, world, scene, 10)
    assert sim.joint(3, "roll", worlds=1).position.shape == (1,)
    with pytest.raises(shoal.BadInputError, match="world 0: there is no module 3"):
        sim.joint(3, "roll")
    with pytest.raises(shoal.BadInputError, match="scene 1: .* timestep"):
        shoal.Simulation([robot(1), robot(1, timestep=1)])


def test_a_pickled_scene_outlives_its_files(tmp_path: Path) -> None:
    folder = tmp_path / "files"
    (folder / "cart/meshes").mkdir(parents=True)
    corners = "v 0 0 0\nv .2 0 0\nv 0 .2 0\nv 0 0 .2\n"
    (folder / "cart/meshes/wedge.obj").write_text(corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    (folder / "cart/cart.urdf").write_text(
        '<robot name="cart"><link name="base"><collision><geometry>'
        '<mesh filename="package://cart/meshes/wedge.obj"/></geometry></collision></link></robot>'
    )
    (folder / "mind.lua").write_text("function step(scene) scene:set_score(42) end")
    robots = [{"type": "cart/cart.urdf", "position": [0, 0, 0.1]}]
    (folder / "scene.json").write_text(
        json.dumps({"ground": {}, "robots": robots, "script": "mind.lua"})
    )
    with pytest.warns(shoal.ShoalWarning):
        scene = shoal.Scene(folder / "scene.json", gravity=(0, 1, -3))
    (folder / "mind.lua").write_text("error('changed')")
    assert copy.deepcopy(scene).body_names == scene.body_names
    shutil.rmtree(folder)

    sim = shoal.Simulation(scene)
    sim.step(40)
    program = (
        "import pickle, sys, shoal; sim = shoal.Simulation(pickle.load(sys.stdin.buffer));"
        "sim.step(40); print(sim.hash(), sim.info().score)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(scene))
    assert printed.decode() == f"{sim.hash()} 42.0\n"
    with pytest.raises(shoal.BadInputError, match="cut short"):
        shoal.Scene.__new__(shoal.Scene).__setstate__((scene._packed[:-9], {}))
