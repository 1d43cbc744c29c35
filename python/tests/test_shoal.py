"""The installed package, against closed forms and the C headers."""

import copy
import ctypes
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pytest
import shoal
from shoal import _native
from shoal._channels import ACTIONS, OBSERVATIONS
from shoal._pictures import pixels_of
from shoal._worlds import Property

ROOT = Path(__file__).parents[2]
BALL = {"bodies": [{"name": "ball", "shape": {"sphere": 0.1}, "position": np.array([0, 0, 1])}]}
ARM = {
    "gravity": [0, 0, 0],
    "bodies": [{"name": "arm", "shape": {"box": [1, 0.1, 0.1]}, "mass": 1}],
    "joints": [{"name": "pivot", "type": "hinge", "a": "world", "b": "arm", "motor": {}}],
    "sensors": [{"name": "encoder", "type": "joint", "joint": "pivot"}],
}
needs_viewer = pytest.mark.skipif(not (_native.FOLDER / "shoal-view").exists(), reason="no viewer")


def test_structs_match_the_headers() -> None:
    structs: list[Any] = [
        kind
        for kind in vars(_native).values()
        if isinstance(kind, type) and issubclass(kind, ctypes.Structure)
    ]
    claims = [f"sizeof(Shoal{kind.__name__}) == {ctypes.sizeof(kind)}" for kind in structs]
    claims += [
        f"offsetof(Shoal{kind.__name__}, {name}) == {getattr(kind, name).offset}"
        for kind in structs
        for name, _ in kind._fields_
    ]
    claims += [f"SHOAL_MOTOR_{mode.upper()} == {i}" for i, mode in enumerate(_native.MOTOR_MODES)]
    properties = [f"motor_{name}" if i > 3 else name for i, name in enumerate(get_args(Property))]
    kinds = [f"act_{name}" for name in ACTIONS] + [f"see_{name}" for name in OBSERVATIONS]
    for names in (
        _native.PARTS,
        [f"docking_{m}" for m in _native.DOCKING_MODES],
        properties,
        kinds,
    ):
        claims += [f"SHOAL_{name.upper()} == {i}" for i, name in enumerate(names)]
    constants = "SENSOR_VALUES EVERY_MODULE RADIO NOTHING BOUNDARY STRUCTURE PARTICLES"
    claims += [
        f"SHOAL_{name} == {ctypes.c_long(getattr(_native, name)).value}"
        for name in constants.split()
    ]
    source = "#include <shoal/shoal.h>\n" + "".join(f'_Static_assert({c}, "");\n' for c in claims)
    compiler = ["cc", "-fsyntax-only", f"-I{ROOT}/host/include", "-xc", "-"]
    assert structs
    subprocess.run(compiler, input=source, text=True, check=True)


def test_each_world_flies_from_the_state_written_to_it() -> None:
    sim = shoal.Simulation(shoal.Scene(BALL, gravity=(0, 0, -2), timestep="5ms"), worlds=40)
    bodies = sim.read()
    bodies.velocity[:, 0, 0] = np.arange(40)
    sim.write(bodies)
    sim.step(200)
    expected = np.stack([np.arange(40), np.zeros(40), np.zeros(40)], axis=1)
    np.testing.assert_allclose(sim.read().position[:, 0], expected, atol=1e-3)
    assert sim.scene.body_names == ("ball",)
    assert (sim.info(39).steps, sim.info().score) == (200, None)


def test_each_world_has_its_own_motor_target_and_a_checkpoint_rewinds(tmp_path: Path) -> None:
    targets = np.linspace(-1, 1, 5)
    with shoal.Simulation(shoal.Scene(ARM), worlds=5) as sim:
        sim.save_checkpoint(tmp_path / "start.ckpt")
        sim.drive(0, "pivot", targets)
        sim.step(100)
        np.testing.assert_allclose(sim.joint(0, "pivot").position, targets, atol=1e-3)
        np.testing.assert_allclose(sim.sense(0, "encoder")[:, 0], targets, atol=1e-3)
        np.testing.assert_allclose(sim.read().orientation[:, 0, 3], np.sin(targets / 2), atol=1e-3)
        sim.load_checkpoint(tmp_path / "start.ckpt")
        assert not sim.joint(0, "pivot").position.any()


def test_modules_go_by_name_and_scripts_print_to_the_log() -> None:
    lines: list[str] = []
    robot = {"name": "pair", "type": "superbot", "modules": 1, "fixed": True}
    scene = shoal.Scene(
        {"robots": [robot], "script": {"lua": "function start() print('ready') end"}}
    )
    sim = shoal.Simulation(scene, log=lines.append)
    sim.drive(sim.module_names[0], "roll", 0.5, mode="velocity")
    sim.step(50)
    assert sim.joint(1, "roll").velocity[0] == pytest.approx(0.5, abs=0.01)
    assert "ready" in lines[0]


def test_particles_fall_freely() -> None:
    sim = shoal.Simulation(shoal.Scene({"particles": [{"type": "rope", "to": [0.2, 0, 0]}]}))
    sim.step(10)
    rope = sim.read_particles()
    assert rope.is_present.all() and rope.position.shape == (sim.info().particles, 3)
    np.testing.assert_allclose(rope.velocity[:, 2], -0.981, rtol=0.01)


def test_each_world_has_the_particles_of_its_own_seed() -> None:
    sand = {"particles": [{"type": "sand", "shape": {"box": [0.05, 0.05, 0.05]}}]}
    batch = shoal.Simulation(shoal.Scene(sand), worlds=2)
    alone = shoal.Simulation(shoal.Scene(sand, seed=2))
    batch.step(3)
    alone.step(3)
    assert np.array_equal(batch.read_particles(1).position, alone.read_particles().position)
    assert not np.array_equal(batch.read_particles(0).radius, batch.read_particles(1).radius)


def test_errors_carry_the_message_of_the_library() -> None:
    with pytest.raises(shoal.BadInputError, match=r"bodies\[0\].mass: must be positive"):
        shoal.Scene({"bodies": [{"shape": {"sphere": 1}, "mass": -2}]})
    with pytest.raises(shoal.BadInputError, match='^unknown strategy "gredy"; did you mean'):
        shoal.assemble("wrench", strategy="gredy")
    sim = shoal.Simulation(shoal.Scene(ARM), worlds=2)
    with pytest.raises(shoal.BadInputError, match='did you mean "pivot"'):
        sim.drive(0, "pivto")
    with pytest.raises(shoal.BadInputError, match=r"broadcast to \(2,\)"):
        sim.drive(0, "pivot", [1, 2, 3])
    with pytest.raises(shoal.BadInputError, match="steps must be from 0"):
        sim.step(-1)
    bodies = sim.read()
    bodies.position[1, 0, 2] = np.nan
    with pytest.raises(shoal.BadInputError, match="body 0 of world 1"):
        sim.write(bodies)
    with pytest.raises(TypeError):
        copy.copy(sim)
    sim.close()
    with pytest.raises(shoal.BadInputError, match="closed"):
        sim.step()


def test_a_sweep_s_point_is_the_assembly_with_its_settings(tmp_path: Path) -> None:
    grown = shoal.assemble("wrench", runs=2, duration="3min", settings={"flow": 3.5})
    study = {"shape": "wrench", "runs": 2, "duration": 180, "vary": {"flow": np.array([3.5, 7])}}
    swept = shoal.sweep(study, tmp_path / "swept", no_plots=True)
    assert grown["completion"]["mean"] > 0
    assert swept["points"][0]["completion"]["mean"] == pytest.approx(grown["completion"]["mean"])


def test_a_command_s_warnings_are_raised_at_its_caller(tmp_path: Path) -> None:
    study = {"shape": "wrench", "runs": 2, "duration": 1}
    with pytest.warns(shoal.ShoalWarning) as caught:
        grown = shoal.assemble("wrench", runs=2, duration=1)
        swept = shoal.sweep(study, tmp_path / "swept", no_plots=True)
    assert [str(each.message) for each in caught] == grown["warnings"] + swept["warnings"]
    assert "2 of 2 runs were cut off" in swept["warnings"][0]
    assert {each.filename for each in caught} == {__file__}


def test_a_scene_warns_of_what_was_derived() -> None:
    with pytest.warns(shoal.ShoalWarning) as caught:
        scene = shoal.Scene(ROOT / "tests/fixtures/arm.urdf")
    assert [str(each.message) for each in caught] == scene.warnings
    assert shoal.Simulation(scene).warnings == scene.warnings


def test_a_run_that_bursts_raises() -> None:
    with pytest.raises(shoal.ShoalError, match="2 of 2 runs burst"):
        shoal.assemble("wrench", runs=2, settings={"flow": 700, "sink_gain": 1e3, "timestep": 0.02})


def test_only_force_replaces_more_work_with_less(tmp_path: Path) -> None:
    shoal.assemble("wrench", runs=2, duration=2, out=tmp_path)
    with pytest.raises(shoal.BadInputError, match="--force"):
        shoal.assemble("wrench", runs=1, duration=1, out=tmp_path)
    shoal.assemble("wrench", runs=1, duration=1, out=tmp_path, force=True)
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 2


@needs_viewer
def test_a_picture_shows_the_world_that_was_asked_for(tmp_path: Path) -> None:
    sim = shoal.Simulation(shoal.Scene(ARM), worlds=3)
    bodies = sim.read()
    bodies.orientation[2, 0] = [1, 0, 0, 1]
    sim.write(bodies)
    paths = [tmp_path / f"{world}.png" for world in range(3)]
    for world, path in enumerate(paths):
        sim.render(path, world, resolution="96x64")
    assert paths[0].read_bytes() == paths[1].read_bytes() != paths[2].read_bytes()


@needs_viewer
def test_a_picture_is_an_array_and_a_notebook_shows_one() -> None:
    red = {"shape": {"sphere": 0.1}, "colour": "#ff0000"}
    sand = {"particles": [{"type": "sand", "shape": {"box": [0.05, 0.05, 0.05]}}]}
    sim = shoal.Simulation([shoal.Scene(sand), shoal.Scene({"bodies": [red]})], 3)
    ball = sim.render(world=1, resolution="96x64")
    assert ball.shape == (64, 96, 3) and ball[32, 48, 0] > 2 * int(ball[32, 48, 1])
    alone = shoal.Simulation(shoal.Scene(sand, seed=2))
    assert np.array_equal(sim.render(world=2, resolution="96x64"), alone.render(resolution="96x64"))
    assert pixels_of(sim._repr_png_() or b"").shape == (400, 640, 3)


@needs_viewer
def test_a_later_change_of_the_scene_leaves_a_picture_alone(tmp_path: Path) -> None:
    scene = shoal.Scene(BALL, timestep="5ms")
    sim = shoal.Simulation(scene, worlds=2)
    sim.render(tmp_path / "before.png", resolution="96x64", hide="shadows,glass")
    scene.set(timestep="1ms", gravity=(0, 0, 0))
    for world in range(2):
        sim.render(tmp_path / "after.png", world, resolution="96x64", hide=["shadows", "glass"])
        assert (tmp_path / "after.png").read_bytes() == (tmp_path / "before.png").read_bytes()


def test_a_simulation_asks_for_a_scene() -> None:
    with pytest.raises(TypeError, match="needs a Scene"):
        shoal.Simulation(BALL)  # type: ignore[arg-type]


def test_the_command_is_installed() -> None:
    printed = subprocess.check_output([Path(sys.executable).with_name("shoal"), "--version"])
    assert printed.decode() == f"shoal {shoal.__version__}\n"


@needs_viewer
def test_the_manual_s_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for page in ("python.md", "learning.md"):
        exec("".join(re.findall("```python(.*?)```", (ROOT / "docs" / page).read_text(), re.S)), {})
    assert (tmp_path / "best.png").exists() and (tmp_path / "swept/runs.csv").exists()
