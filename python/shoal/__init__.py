"""Rigid bodies, modular robots and fluidic assembly on OpenCL.

Quantities are SI, z is up and quaternions are (w, x, y, z).
"""

from importlib.metadata import version

from shoal._commands import Report, assemble, devices, sweep
from shoal._errors import BadInputError, ShoalError, ShoalWarning
from shoal._scene import Scene
from shoal._simulation import Simulation
from shoal._states import Bodies, Info, Joints, Particles

__version__ = version("shoal")
__all__ = [
    "BadInputError",
    "Bodies",
    "Info",
    "Joints",
    "Particles",
    "Report",
    "Scene",
    "ShoalError",
    "ShoalWarning",
    "Simulation",
    "assemble",
    "devices",
    "sweep",
]
