"""The JSON Schemas, judged by a validator and against the readers themselves."""

import json
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from jsonschema import Draft7Validator, ValidationError
from shoal._native import PROGRAM

ROOT = Path(__file__).parents[2]
PATTERNS = {
    "scene": [
        "examples/*.json",
        "examples/extending/*.json",
        "tests/gpu/*.json",
        "tests/fixtures/**/scene*.json",
    ],
    "module": ["shapes/modules/*.json", "tests/fixtures/module-*.json"],
    "study": ["examples/studies/*.json", "tests/fixtures/*/study.json"],
}
BALL = {"shape": {"sphere": 1}}
HINGE = {"type": "hinge", "a": "world", "b": "body0"}
RELAY = str(ROOT / "examples/relay.json")
STRAY = "qqqqqqqq"


@cache
def validator(kind: str) -> Draft7Validator:
    schema = json.loads(subprocess.check_output([PROGRAM, "schema", kind]))
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def samples(kind: str) -> list[Path]:
    paths = sorted(path for pattern in PATTERNS[kind] for path in ROOT.glob(pattern))
    assert len(paths) >= 5
    return paths


def complaint(kind: str, document: object, folder: Path) -> str:
    """What the reader says of it. A scene that it takes gets as far as wanting a driver."""
    path = folder / "document.json"
    path.write_text(json.dumps(document))
    command = {"scene": ["run"], "module": ["module"], "study": ["sweep", f"--out={folder}/out"]}
    result = subprocess.run(
        [PROGRAM, *command[kind], path],
        env={"OCL_ICD_VENDORS": str(folder)},
        capture_output=True,
        text=True,
    )
    return result.stderr if result.returncode == 2 else ""


@pytest.mark.parametrize("kind", PATTERNS)
def test_every_sample_is_valid(kind: str) -> None:
    for path in samples(kind):
        errors = validator(kind).iter_errors(json.loads(path.read_text()))
        assert [(error.json_path, error.message) for error in errors] == [], path


@pytest.mark.parametrize(
    ("kind", "document"),
    [
        ("scene", {"bodies": [BALL]}),
        ("module", {"bodies": [BALL]}),
        ("study", {"shape": "wrench"}),
        ("study", {"studies": [str(ROOT / "examples/studies/friction.json")]}),
    ],
)
def test_a_file_may_name_its_schema(kind: str, document: dict[str, Any], tmp_path: Path) -> None:
    named = {"$schema": f"{kind}.schema.json", **document}
    validator(kind).validate(named)
    assert complaint(kind, named, tmp_path) == ""


@pytest.mark.parametrize(
    ("kind", "document"),
    [
        ("scene", {"timestep": -1}),
        ("scene", {"timestep": "soon"}),
        ("scene", {"gravity": [0, 0]}),
        ("scene", {"substeps": 1.5}),
        ("scene", {"version": 2}),
        ("scene", {"bodies": [{"mass": 1}]}),
        ("scene", {"bodies": [{"shape": {"sphere": 1, "box": [1, 1, 1]}}]}),
        ("scene", {"bodies": [{"shape": {"capsule": {"radius": 1}}}]}),
        ("scene", {"bodies": [BALL | {"colour": "red"}]}),
        ("scene", {"bodies": [BALL], "joints": [HINGE | {"type": "weld"}]}),
        ("scene", {"bodies": [BALL], "joints": [HINGE | {"motor": {"max_force": 1}}]}),
        ("scene", {"generators": [{"body": BALL}]}),
        ("scene", {"robots": [{"type": "smores", "docking": "maybe"}]}),
        ("scene", {"particles": [{"type": "rope", "viscosity": 1}]}),
        ("scene", {"container": {"height": 1}}),
        ("scene", {"fluid": {"viscosity": -1}}),
        ("scene", {"bodies": [BALL], "forces": [{"type": "wind"}]}),
        ("scene", {"bodies": [BALL], "forces": [{"type": "load", "moment": [0, 0, 1]}]}),
        ("scene", {"bonds": {"pairs": [["A"]]}}),
        ("scene", {"assembly": {}}),
        ("scene", {"assembly": {"target": "wrench", "tank_radius": 1}}),
        ("scene", {"assembly": {"target": ["S"], "species": [{"symbol": "S"}]}}),
        ("module", {"bodies": []}),
        ("module", {"bodies": [BALL], "gravity": [0, 0, 0]}),
        ("study", {"shape": "wrench", "strategy": "lucky"}),
        ("study", {"shape": "wrench", "vary": {"flow": 7}}),
        ("study", {"shape": "wrench", "vary": {"runs": [1, 2]}}),
        ("study", {"shape": "wrench", "vary": {"flow": {"from": 1, "to": 2}}}),
        ("study", {"scene": RELAY, "shape": "wrench"}),
        ("study", {"scene": RELAY, "vary": {"message_loss": 0.1}}),
        ("study", {"scene": RELAY, "vary": {"seed": [1, 2]}}),
        ("study", {"studies": []}),
    ],
)
def test_schema_and_reader_both_refuse(kind: str, document: dict[str, Any], tmp_path: Path) -> None:
    assert not validator(kind).is_valid(document)
    assert complaint(kind, document, tmp_path)


def objects_in(value: Any, place: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """With a name that is the same for objects which take the same keys."""
    if isinstance(value, dict):
        kind = value.get("type") if place.endswith(("joints", "particles", "forces")) else ""
        yield f"{place} {kind}", value
        for key, inner in value.items():
            if key != "parameters":
                yield from objects_in(inner, f"{place.rpartition('/')[2]}{kind or ''}/{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from objects_in(inner, place)


def closed_objects(errors: Iterator[ValidationError]) -> Iterator[set[str]]:
    for error in errors:
        schema: Any = error.schema
        if error.validator == "additionalProperties" and STRAY in error.message:
            yield set(schema["properties"])
        yield from closed_objects(iter(error.context or []))


@pytest.mark.parametrize("kind", PATTERNS)
def test_schema_has_the_keys_that_the_reader_lists(kind: str, tmp_path: Path) -> None:
    """Given a stray key, a reader lists all that it takes there."""
    for folder in ("examples", "examples/studies", "tests/fixtures"):
        for neighbour in (ROOT / folder).iterdir():
            if not (tmp_path / neighbour.name).exists():
                (tmp_path / neighbour.name).symlink_to(neighbour)
    compared: set[str] = set()
    for path in samples(kind):
        document = json.loads(path.read_text())
        for place, inner in list(objects_in(document)):
            if place in compared:
                continue
            inner[STRAY] = 1
            said = complaint(kind, document, tmp_path)
            if listed := re.search(f'unknown key "{STRAY}"; expected (.*)', said):
                keys = set(re.split(", | or ", listed[1]))
                assert keys in list(closed_objects(validator(kind).iter_errors(document))), place
                compared.add(place)
            del inner[STRAY]
    assert len(compared) >= 4
