"""Modules' states under rules."""

from typing import Any

import pytest
import shoal


def chain(length: int, **more: Any) -> shoal.Scene:
    robot = {"name": "r", "type": "cube", "modules": length, "chain": {"a": "east", "b": "west"}}
    return shoal.Scene({"gravity": [0, 0, 0], "robots": [robot]} | more)


def test_states_follow_a_message_in_worlds_of_different_sizes() -> None:
    told = {"state": "told", "send": "go"}
    rules = {
        "states": ["idle", "told", "head"],
        "start": {"r.1": "head"},
        "rewrites": [
            {"on": "timer", "after": "1ms", "from": "head", "to": told},
            {"on": "message", "from": "idle", "to": told},
        ],
    }
    with shoal.Simulation([chain(4, rules=rules), chain(2, rules=rules)]) as sim:
        assert sim.state_names() == rules["states"]
        assert sim.states().tolist() == [[2, 0, 0, 0], [2, 0, -1, -1]]
        sim.step(3)
        assert sim.states().tolist() == [[1, 1, 1, 0], [1, 1, -1, -1]]
        assert sim.measures()["state_told"].tolist() == [3, 2]


def test_a_world_without_rules_is_padding() -> None:
    rules = {
        "states": ["idle", "told"],
        "rewrites": [{"on": "message", "from": "idle", "to": "told"}],
    }
    with shoal.Simulation([chain(2), chain(2, rules=rules)]) as sim:
        assert sim.states().tolist() == [[-1, -1], [0, 0]]


def test_scene_without_rules_has_no_states() -> None:
    with shoal.Simulation(chain(2)) as sim:
        assert sim.state_names() == []
        with pytest.raises(shoal.BadInputError, match='has no "rules"'):
            sim.states()
