"""Arrays of actions and observations, contacts, rays, docks and messages."""

from typing import Any

import numpy as np
import pytest
import shoal

CHAIN = {"type": "superbot", "chain": {"a": "front", "b": "back"}, "position": [0, 0, 0.042]}


def chain(modules: int) -> shoal.Scene:
    return shoal.Scene({"ground": {}, "robots": [CHAIN | {"name": "worm", "modules": modules}]})


def test_one_array_does_what_a_call_for_each_part_does() -> None:
    sim, slow = (shoal.Simulation(chain(2), 3) for _ in range(2))
    channels = sim.channels(
        [
            ("motor_position", None, "pitch_a"),
            ("motor_velocity", "worm.2", "roll"),
            ("force", 1, "end_b"),
        ],
        [("joint_position", 2), ("sensor", 1), ("body_orientation", 2, "core_a"), ("docked", 1)],
    )
    assert channels.action_names()[1:4] == [
        "worm.2.pitch_a:motor_position",
        "worm.2.roll:motor_velocity",
        "worm.1.end_b:force[0]",
    ]
    np.testing.assert_allclose(channels.action_limits()[1], [np.pi / 2] * 2 + [3] + [np.inf] * 3)
    for actions, steps in zip(
        np.random.default_rng(1).uniform(-1, 1, (3, 3, 6)), (1, 70, 4), strict=True
    ):
        seen = channels.step(actions, steps)
        slow.drive(1, "pitch_a", actions[:, 0])
        slow.drive(2, "pitch_a", actions[:, 1])
        slow.drive(2, "roll", actions[:, 2], mode="velocity")
        slow.push(actions[:, 3:], body="worm.1.end_b")
        slow.step(steps)
        expected = [
            *(slow.joint(2, name).position for name in slow.part_names(2, "joint")),
            slow.sense(1, "imu"),
            slow.read().orientation[:, 5],
            *(slow.connector(1, name).dock > 0 for name in slow.part_names(1, "connector")),
        ]
        assert np.array_equal(seen, np.column_stack(expected))


def test_a_smaller_robot_s_row_is_padded() -> None:
    sim = shoal.Simulation([chain(1), chain(2)])
    channels = sim.channels("motor_position", "joint_position")
    seen = channels.step(np.full((2, 6), 0.1), 50)
    np.testing.assert_allclose(seen, [[0.1] * 3 + [0] * 3, [0.1] * 6], atol=0.01)
    assert [len(channels.observation_names(world)) for world in range(2)] == [3, 6]


def test_a_named_force_s_strength_is_an_action() -> None:
    ball = {"name": "ball", "shape": {"sphere": 0.1}, "mass": 2}
    jet = {"name": "jet", "type": "thruster", "body": "ball", "force": [4, 0, 0]}
    sim = shoal.Simulation(
        shoal.Scene({"gravity": [0, 0, 0], "bodies": [ball], "forces": [jet]}), 2
    )
    seen = sim.channels([("strength", 0, "jet")], ["body_velocity"]).step([[0.5], [2.0]], 50)
    np.testing.assert_allclose(seen[:, 0], [0.5, 2], 1e-4)


@pytest.mark.parametrize(
    ("actions", "observations", "message"),
    [
        (["motor"], [], 'unknown action "motor"'),
        ([], ["force"], 'unknown observation "force"'),
        ([("motor_position", 1, "rol")], [], 'did you mean "roll"'),
        ([("motor_position", None, "rol")], [], 'no motor named "rol"'),
        ([], [("sensor", 3)], "no module 3"),
        (["motor_position", ("motor_effort", 2, "roll")], [], "worm.2.roll.* overruled"),
        ([("force", 1, "end_a", 2)], [], "an action is a kind"),
    ],
)
def test_a_bad_channel_is_named(actions: Any, observations: Any, message: str) -> None:
    with pytest.raises(shoal.BadInputError, match=message):
        shoal.Simulation(chain(2)).channels(actions, observations)


def test_bad_actions_are_named_and_change_nothing() -> None:
    sim, idle = shoal.Simulation(chain(1), 2), shoal.Simulation(chain(1))
    channels = sim.channels(["motor_position"])
    with pytest.raises(shoal.BadInputError, match=r"shape \(2, 3\), .* have \(3, 2\)"):
        channels.step(np.zeros((3, 2)))
    with pytest.raises(shoal.BadInputError, match=r'actions\[1\]\[2\], "worm.pitch_b.*nan'):
        channels.step(np.array([[1, 1, 1], [1, 1, np.nan]]))
    with pytest.raises(shoal.BadInputError, match="real numbers"):
        channels.step([[1, 1, 1], [1]])
    sim.step(5)
    idle.step(5)
    assert sim.hash() == idle.hash()
    sim.close()
    with pytest.raises(shoal.BadInputError, match="closed"):
        channels.observe()


def test_the_ground_bears_each_world_s_weight() -> None:
    sim = shoal.Simulation(chain(2), 2)
    sim.set("mass", 0.5, worlds=1)
    sim.step(50)
    contacts = sim.contacts()
    assert (contacts.other == shoal.BOUNDARY).all()
    lift = np.bincount(contacts.world, contacts.force[:, 2])
    np.testing.assert_allclose(lift, 9.81 * 8 * np.array([0.22, 0.5]), 0.01)


def test_rays_meet_bodies_the_ground_and_particles() -> None:
    sim = shoal.Simulation(chain(2), 2)
    hits = sim.cast_rays([[0.2, 0, 1], [5.0, 0, 1], [5.0, 0, 9]], [0, 0, -2], range=3)
    assert hits.body.tolist() == [[7, shoal.BOUNDARY, shoal.NOTHING]] * 2
    np.testing.assert_allclose(hits.distance[1], [0.916, 1, 3], 1e-5)
    ahead = sim.cast_rays([0, 0, 0], [1, 0, 0], body=0)
    assert (ahead.body[0, 0], ahead.distance[0, 0]) == (4, pytest.approx(0.126))

    rope = shoal.Simulation(shoal.Scene({"particles": [{"type": "rope", "to": [0.2, 0, 0]}]}), 2)
    hits = rope.cast_rays([[[0.1, 0, 1]], [[3.0, 0, 1]]], [0, 0, -1])
    assert hits.body.tolist() == [[shoal.PARTICLES], [shoal.NOTHING]]


def test_the_graph_and_messages_follow_the_docks() -> None:
    sim = shoal.Simulation(chain(3), 2)
    sim.dock(2, "front", ["on", "off"])
    sim.step(2)
    assert [sim.graph(0), sim.graph(1)] == [{1: [2], 2: [1, 3], 3: [2]}, {1: [2], 2: [1], 3: []}]
    docks = sim.docks()
    assert (docks.world.tolist(), docks.other_module.tolist()) == ([0, 0, 1], [2, 3, 2])
    for world in range(2):
        sim.send(2, "front", b"a\0b", world)
    sim.step()
    assert [sim.messages(3, 0), sim.messages(3, 1)] == [[shoal.Message(b"a\0b", "back", 2)], []]
    sim.send(0, None, "all", 1)
    sim.dock(2, "front", worlds=1)
    sim.step()
    assert sim.messages("worm.3", 1) == [shoal.Message(b"all", None, 0)]
    assert sim.graph(1) == sim.graph(0)
