"""What shoal and MuJoCo share in the race of gaits: the robot, its gaits, and the search for the
longest step that keeps them."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy

MODULES = 3
PITCHES = ("pitch_a", "pitch_b")
HEIGHT = 0.043
GROUND_FRICTION = 0.9
PERIOD = 1.6
SECONDS = 2 * PERIOD
TOLERANCE = 0.05
SAMPLED_GAITS = 32
# Each divides SECONDS.
TIMESTEPS = (
    0.002,
    0.004,
    0.005,
    0.008,
    0.01,
    0.0125,
    0.016,
    0.02,
    0.025,
    0.032,
    0.04,
    0.05,
    0.064,
    0.08,
    0.1,
)
FINEST_TIMESTEP = 0.0005

Json = dict[str, Any]
# Takes a timestep and gaits. Gives how far each robot got, and the processor's seconds.
Walk = Callable[[float, Any], tuple[Any, float]]


def gaits(count: int) -> Any:
    """Travelling waves, as an amplitude and a phase for each pitching joint of each world."""
    amplitude, wavelength = numpy.random.default_rng(1).uniform((0.3, 4), (0.6, 6), (count, 2)).T
    phases = numpy.arange(MODULES * len(PITCHES)) / wavelength[:, None]
    return numpy.stack([numpy.broadcast_to(amplitude[:, None], phases.shape), phases], axis=-1)


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def passing_steps(
    walk: Walk, reference: Any, timesteps: Iterable[float] = TIMESTEPS
) -> Iterator[Json]:
    """Up to the first that changes the mean robot's travel by more than the tolerance."""
    for timestep in timesteps:
        travel, seconds = walk(timestep, gaits(SAMPLED_GAITS))
        error = float(numpy.abs(travel - reference).mean() / numpy.abs(reference).mean())
        if not error <= TOLERANCE:
            return
        yield {"timestep": timestep, "error": error, "seconds": seconds}


def fastest(entries: Iterable[Json | None]) -> Json | None:
    return min(filter(None, entries), key=lambda entry: entry["seconds"], default=None)


def race(walk: Walk, entry: Json, worlds: int) -> Json:
    """Adds the simulated seconds for each of the processor's."""
    seconds = walk(entry["timestep"], gaits(worlds))[1]
    return entry | {"seconds": seconds, "speed": worlds * SECONDS / seconds}
