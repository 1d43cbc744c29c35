"""The calls that go through the package's own copy of the shoal command."""

import json
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from shoal._errors import error_for, warn
from shoal._native import PROGRAM, decode, encode
from shoal._opencl import inherited_flags
from shoal._values import FilePath, Setting, as_json, as_setting

Report: TypeAlias = dict[str, Any]
Flag: TypeAlias = Setting | FilePath | None


def run(
    command: str,
    operand: FilePath | None,
    flags: Mapping[str, Flag],
    settings: Mapping[str, Setting] | None = None,
) -> Report:
    """What `shoal COMMAND --json` prints. A flag that is None or False is left out."""
    words = [command, "--json"]
    for name, value in flags.items():
        if value is not None and value is not False:
            flag = "--" + name.rstrip("_").replace("_", "-")
            words.append(flag if value is True else f"{flag}={as_setting(value)}")
    words += [f"--set={key}={as_setting(value)}" for key, value in (settings or {}).items()]
    words += [] if operand is None else ["--", as_setting(operand)]
    line = [encode(PROGRAM), *map(encode, words)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            output, complaint = process.communicate()
        except KeyboardInterrupt:  # On this signal it saves what it has finished.
            process.terminate()
            process.communicate()
            raise
    if process.returncode != 0:
        message = ("\n" + decode(complaint)).rpartition("\nshoal: ")[2].strip()
        raise error_for(process.returncode, message or f"shoal ended with {process.returncode}")
    report: Report = json.loads(output)
    warn(report.get("warnings", ()))
    return report


def devices() -> list[Report]:
    """The OpenCL devices, as `shoal devices --json` lists them."""
    return list(run("devices", None, {})["devices"])


def assemble(
    shape: FilePath,
    /,
    *,
    settings: Mapping[str, Setting] | None = None,
    force: bool = False,
    **flags: Flag,
) -> Report:
    """Grows a shape in replicate tanks, and gives the JSON of `shoal assemble`.

    `flags` are that command's, such as runs=4, fit_tank=True or from_="wrench". `settings` are the
    tank's keys, such as {"flow": "350cm/s"}. `force` lets an output replace what it otherwise
    would not.
    """
    return run("assemble", shape, {"force": force, **flags}, settings)


def sweep(
    study: FilePath | Mapping[str, Any],
    /,
    out: FilePath,
    *,
    settings: Mapping[str, Setting] | None = None,
    force: bool = False,
    **flags: Flag,
) -> Report:
    """Runs or resumes a study in the folder `out`, and gives the JSON of `shoal sweep`.

    Files that a dictionary names need absolute paths.
    """
    if not isinstance(study, Mapping):
        given = {"out": out, "force": force, **inherited_flags, **flags}
        return run("sweep", study, given, settings)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "study.json")
        path.write_text(as_json(study))
        return sweep(path, out, settings=settings, force=force, **flags)
