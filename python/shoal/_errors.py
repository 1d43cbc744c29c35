"""The library's failures as exceptions, and its warnings as Python's."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class ShoalError(Exception):
    """The machine, the driver or the simulation failed."""


class BadInputError(ShoalError, ValueError):
    """A file, a value or an argument is at fault."""


class ShoalWarning(UserWarning):
    """Something was assumed or mended, or a result may not be what it seems."""


def warn(lines: Iterable[str]) -> None:
    """Blames the first caller outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for line in lines:
        warnings.warn(line, ShoalWarning, stacklevel=level)


def error_for(status: int, message: str) -> ShoalError:
    """`status` is a ShoalStatus, which is also the command's exit code."""
    return BadInputError(message) if status == 2 else ShoalError(message)
