"""The processor that the engines run on."""

import os
import platform
from pathlib import Path


def available_cores() -> int:
    return len(os.sched_getaffinity(0))


def confine_to_cores(cores: int) -> None:
    """Children inherit the mask, so neither engine can borrow a core, whatever its driver."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def cpu_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()
