"""Opens shoal's trajectories with ase, gsd and meshio. SHOAL_PROGRAM names the program."""

import csv
import json
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import ase.io
import gsd.hoomd
import meshio
import numpy as np

INPUTS = Path(__file__).resolve().parent / "fixtures" / "recordings-v1"
SCENE = INPUTS / "scene.json"
FLIER = 4
ROD = {"radius": 0.5, "length": 2}
CUBE = {"box": [1, 1, 1]}


def shoal(*words):
    done = subprocess.run(
        [os.environ["SHOAL_PROGRAM"], *map(str, words), "--json"],
        check=True,
        stdout=subprocess.PIPE,
        timeout=300,
    )
    return json.loads(done.stdout)


def read_xyz(path):
    return [
        {
            "time": atoms.info["time"],
            "position": atoms.positions,
            "orientation": np.roll(atoms.arrays["orientation"], 1, axis=1),
            "velocity": atoms.arrays["velo"],
            "spin": atoms.arrays["angular_velocity"],
            "status": atoms.arrays["status"],
        }
        for atoms in ase.io.read(path, ":")
    ]


def read_gsd(path):
    with gsd.hoomd.open(path) as frames:
        for frame in frames:
            frame.validate()
        return [
            {
                "time": frame.log["time"][0],
                "position": frame.particles.position,
                "orientation": frame.particles.orientation,
                "velocity": frame.particles.velocity,
                "spin": frame.log["particles/angular_velocity"],
                "status": frame.log["particles/status"],
            }
            for frame in frames
        ]


def read_parts(path, name):
    return [
        (float(entry.get("timestep")), meshio.read(Path(path).parent / entry.get("file")))
        for entry in ElementTree.parse(path).iter("DataSet")
        if entry.get("name") == name
    ]


def read_pvd(path):
    return [
        {
            "time": time,
            "position": mesh.points,
            "orientation": mesh.point_data["orientation"],
            "velocity": mesh.point_data["velocity"],
            "spin": mesh.point_data["angular_velocity"],
            "status": mesh.point_data["status"].ravel(),
        }
        for time, mesh in read_parts(path, "bodies")
    ]


READERS = {"a & <b>.xyz": read_xyz, "a & <b>.gsd": read_gsd, "a & <b>.pvd": read_pvd}


def write_scene(**scene):
    Path("scene.json").write_text(json.dumps(scene))
    return "scene.json"


class Readers(unittest.TestCase):
    def setUp(self):
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))

    def test_resumed_recording_follows_free_fall_and_ends_on_the_final_state(self):
        for path, read in READERS.items():
            with self.subTest(path):
                flags = ["--trajectory", path, "--every", 40, "--checkpoint", f"{path}.ckpt"]
                shoal("run", SCENE, "--steps", 80, *flags)
                shoal(
                    "run",
                    SCENE,
                    "--steps",
                    90,
                    *flags,
                    "--resume",
                    f"{path}.ckpt",
                    "--final",
                    "f.csv",
                )
                frames = read(path)
                np.testing.assert_allclose(
                    [f["time"] for f in frames], [0, 0.4, 0.8, 1.2, 1.6, 1.7]
                )
                self.assertEqual([len(f["position"]) for f in frames], [5, 5, 6, 6, 7, 7])
                for frame in frames:
                    t = frame["time"]
                    parabola = [t, -4 - 2 * t, 50 + 3 * t - 9.81 / 2 * t * t]
                    np.testing.assert_allclose(frame["position"][FLIER], parabola, atol=1e-3)
                last = np.hstack(
                    [frames[-1][key] for key in ("position", "orientation", "velocity", "spin")]
                )
                final = np.loadtxt("f.csv", delimiter=",", skiprows=1, usecols=range(1, 14))
                np.testing.assert_allclose(last, final, rtol=1e-6)
                self.assertEqual(list(frames[-1]["status"]), [1, 2, 2, 0, 0, 0, 0])

    def test_particles_come_from_an_emitter_and_leave_by_a_drain(self):
        jet = {"emitter": {"radius": 0.03, "duration": 0.1}, "velocity": [1, 0, 0]}
        scene = write_scene(
            gravity=[0, 0, 0],
            bodies=[{"shape": CUBE, "position": [0, 0, 5]}],
            drains=[{"min": [0.2, -1, -1], "max": [1, 1, 1]}],
            particles=[
                {"type": "sand", **jet},
                {"type": "cloth", "length": 0.1, "width": 0.06, "position": [0, 2, 0]},
                {"type": "soft", "shape": {"box": [0.04, 0.06, 0.08]}, "position": [0, 3, 0]},
            ],
        )
        lasting = 1 + 6 * 4 + 3 * 4 * 5
        for path, read in READERS.items():
            with self.subTest(path):
                flags = ["--trajectory", path, "--every", 15, "--checkpoint", f"{path}.ckpt"]
                total = shoal("run", scene, "--steps", 15, *flags)["particles"]
                shoal("run", scene, "--steps", 30, *flags, "--resume", f"{path}.ckpt")
                first, full, *_, last = frames = read(path)
                self.assertEqual(len(frames), 4)
                self.assertLess(len(first["position"]), 1 + total)
                self.assertEqual(len(full["position"]), 1 + total)
                self.assertEqual(len(last["position"]), lasting)
                np.testing.assert_allclose(full["velocity"][lasting:, 0], 1, atol=0.05)

        with gsd.hoomd.open("a & <b>.gsd") as frames:
            balls = frames[1].particles
            np.testing.assert_array_equal(frames[1].log["particles/id"], range(1 + total))
        self.assertEqual(balls.types, ["box_0", "granular_0", "cloth_1", "soft_2"])
        self.assertEqual(list(np.bincount(balls.typeid)), [1, 1 + total - lasting, 24, 60])
        np.testing.assert_allclose(balls.diameter[balls.typeid > 1], 0.02, rtol=1e-6)
        grains = balls.diameter[balls.typeid == 1]
        self.assertTrue(0.01 < grains.min() < grains.max() <= 0.02)

        _, surfaces = read_parts("a & <b>.pvd", "surfaces")[1]
        a, b, c = surfaces.points[surfaces.cells_dict["triangle"]].astype(float).swapaxes(0, 1)
        areas = np.cross(b - a, c - a) / 2
        cloth, soft = np.round(a[:, 1]) == 2, np.round(a[:, 1]) == 3
        np.testing.assert_allclose(areas[cloth].sum(axis=0), [0, 0, 0.1 * 0.06], atol=1e-6)
        np.testing.assert_allclose((a * areas)[soft].sum() / 3, 0.04 * 0.06 * 0.08, rtol=1e-3)

    def test_locked_cubes_lie_on_the_cells_that_the_results_list(self):
        for path, read in READERS.items():
            with self.subTest(path):
                report = shoal(
                    *("assemble", INPUTS / "target.txt", "--preset", "recommended", "--runs", 1),
                    *("--duration", 200, "--trajectory", path, "--every", 4000, "--out", "results"),
                )
                first, *_, last = read(path)
                with open("results/locks.csv", newline="") as locks:
                    cells = [[int(row[axis]) for axis in "xyz"] for row in csv.DictReader(locks)]
                self.assertGreater(len(cells), 0)
                self.assertEqual(len(first["position"]), report["free_cubes"])
                self.assertAlmostEqual(last["time"], report["runs"][0]["simulated_seconds"])
                centres = (np.array(cells) + [-0.5, -0.5, 0.5]) * 0.01
                np.testing.assert_allclose(last["position"][last["status"] == 1], centres, 1e-5)

    def test_surfaces_enclose_each_shape_where_it_is(self):
        solids = [
            ({"box": [1, 2, 3]}, 6),
            ({"sphere": 1}, 4 / 3 * math.pi),
            ({"cylinder": ROD}, math.pi / 2),
            ({"capsule": ROD}, math.pi / 2 + math.pi / 6),
            ({"hull": np.vstack([np.eye(3), -np.eye(3)]).tolist()}, 4 / 3),
            ({"compound": [{"shape": CUBE, "position": [x, 0, 0]} for x in (-1, 1)]}, 2),
        ]
        scene = write_scene(
            bodies=[
                {"shape": shape, "position": [9 * i, 0, 0], "orientation": [1, 1, 0, 0]}
                for i, (shape, _) in enumerate(solids)
            ]
        )
        shoal("run", scene, "--steps", 0, "--trajectory", "s.pvd")
        ((_, mesh),) = read_parts("s.pvd", "surfaces")
        triangles, owner = mesh.cells_dict["triangle"], mesh.point_data["id"].ravel()
        for i, (_, volume) in enumerate(solids):
            corners = mesh.points[triangles[owner[triangles[:, 0]] == i]].astype(float)
            # Facets of 1/16 by 1/14 of a turn cut 7.4% off a ball.
            share = np.linalg.det(corners).sum() / 6 / volume
            self.assertAlmostEqual(share, 1, delta=0.08 if i in (1, 2, 3) else 1e-4)
            np.testing.assert_allclose(mesh.points[owner == i].mean(0), [9 * i, 0, 0], atol=1e-4)
        np.testing.assert_allclose(np.ptp(mesh.points[owner == 0], axis=0), [1, 3, 2], 1e-5)

        shoal("run", scene, "--steps", 1, "--trajectory", "s.gsd")
        with gsd.hoomd.open("s.gsd") as frames:
            particles = frames[-1].particles
        shapes = [particles.type_shapes[kind] for kind in particles.typeid]
        np.testing.assert_allclose(np.ptp(shapes[0]["vertices"], axis=0), [1, 2, 3])
        self.assertEqual(shapes[1], {"type": "Sphere", "diameter": 2})
        self.assertEqual(list(particles.diameter), [2] * len(solids))
        self.assertEqual(shapes[3]["rounding_radius"], 0.5)
        self.assertEqual(len(shapes[5]["indices"]), 24)

    def test_frame_before_the_first_body_leaves_its_emitter_is_empty(self):
        drop = {"shape": {"sphere": 0.1}, "velocity": [0, 0, -1]}
        emitter = {"count": 1, "rate": 1, "start": 0.05}
        scene = write_scene(generators=[{"emitter": emitter, "body": drop}])
        shoal("run", scene, "--steps", 10, "--trajectory", "e.gsd")
        shoal("run", scene, "--steps", 10, "--trajectory", "e.xyz")
        self.assertEqual([len(frame["position"]) for frame in read_gsd("e.gsd")], [0, 1])
        self.assertEqual([len(atoms) for atoms in ase.io.read("e.xyz", ":")], [0, 1])


if __name__ == "__main__":
    unittest.main()
