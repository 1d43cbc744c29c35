"""Rigid bodies, modular robots and fluidic assembly on OpenCL.

Quantities are SI, z is up and quaternions are (w, x, y, z).
"""

from importlib.metadata import version

from shoal._channels import Channels
from shoal._commands import Report, assemble, devices, sweep
from shoal._controller import Cell, Tank
from shoal._errors import BadInputError, ShoalError, ShoalWarning
from shoal._native import BOUNDARY, NOTHING, PARTICLES, STRUCTURE
from shoal._opencl import allow_opencl
from shoal._scene import Scene
from shoal._simulation import Simulation
from shoal._snapshot import Snapshot
from shoal._states import (
    Bodies,
    Connectors,
    Contacts,
    Docks,
    Hits,
    Info,
    Joints,
    Message,
    Particles,
    Status,
)
from shoal._tanks import Cells, Tanks

__version__ = version("shoal")
__all__ = [
    "BOUNDARY",
    "NOTHING",
    "PARTICLES",
    "STRUCTURE",
    "BadInputError",
    "Bodies",
    "Cell",
    "Cells",
    "Channels",
    "Connectors",
    "Contacts",
    "Docks",
    "Hits",
    "Info",
    "Joints",
    "Message",
    "Particles",
    "Report",
    "Scene",
    "ShoalError",
    "ShoalWarning",
    "Simulation",
    "Snapshot",
    "Status",
    "Tank",
    "Tanks",
    "allow_opencl",
    "assemble",
    "devices",
    "sweep",
]
