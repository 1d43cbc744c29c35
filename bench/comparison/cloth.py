"""A hanging cloth on shoal and on Bullet's soft body: speed for each core, at the same stretch."""

import math
from dataclasses import asdict, replace

from comparison import machine
from comparison.contenders import Course, Lap, Peer, Shoal, Start, Stretch, prepared
from comparison.race import figure
from comparison.report import Report, table

HEADER = ("Engine", "ms/step", "Core time", "Stretch at the end, %", "Worst sampled, %", "Lost")
ITERATIONS = (16, 8, 4, 2)
TOLERANCE = 1.05  # Bullet's cloth may stretch this much further, and still count as the same.
MOST_TRIES = 4


def stretch_of(lap: Lap) -> Stretch:
    assert lap.stretch
    return lap.stretch


def is_as_taut(lap: Lap, ours: Lap) -> bool:
    stretch, limit = stretch_of(lap).stretch, stretch_of(ours).stretch
    return lap.quality.lost == 0 and stretch <= TOLERANCE * limit


def matched_laps(peer: Peer, start: Start, ours: Lap) -> list[Lap]:
    """For each number of iterations, the fewest substeps at which Bullet's cloth is as taut.

    It has no stiffness of its own: it stretches inversely to iterations times substeps squared.
    """
    limit = TOLERANCE * stretch_of(ours).stretch
    effort = 1.0
    laps = []
    for iterations in ITERATIONS:
        tried: dict[int, Lap] = {}
        while len(tried) < MOST_TRIES:
            substeps = max(math.ceil(math.sqrt(effort / iterations)), 1)
            if substeps in tried:
                break
            name = f"{peer.name}, {substeps} substeps of {iterations} iterations"
            options = (*peer.options, f"substeps={substeps}", f"iterations={iterations}")
            tried[substeps] = replace(peer, name=name, options=options).run(start)
            effort = iterations * substeps**2 * max(stretch_of(tried[substeps]).stretch, 0) / limit
        taut = [substeps for substeps, lap in tried.items() if is_as_taut(lap, ours)]
        laps.append(tried[min(taut, default=max(tried))])
    return laps


def compare(shoal: Shoal, peer: Peer, course: Course) -> Report:
    with prepared(shoal.build, course) as start:
        ours = [replace(shoal, cores=n).run(course, start) for n in sorted({1, shoal.cores})]
        theirs = matched_laps(peer, start, ours[0])

    def core_time(lap: Lap) -> float:
        return lap.core_microseconds_a_body() / ours[0].core_microseconds_a_body()

    def cells(lap: Lap) -> list[str]:
        strains = (figure(strain, 100) for strain in asdict(stretch_of(lap)).values())
        time = (figure(lap.ms_per_step, 1), f"{core_time(lap):.2f}")
        return [lap.engine, *time, *strains, str(lap.quality.lost)]

    lead = min((core_time(lap) for lap in theirs if is_as_taut(lap, ours[0])), default=None)
    verdict = (
        f"At the same stretch, Bullet takes at least {lead:.1f} times as long."
        if lead
        else "Bullet's cloth was never as taut."
    )
    faults = [f"{lap.engine} is NOT VALID: {lap.fault}" for lap in ours if lap.fault]
    cpu = machine.cpu_name()
    engines = [asdict(lap) | {"core_time": core_time(lap)} for lap in theirs + ours]
    return Report(
        {"scene": course.scene, "cpu": cpu, "lead": lead, "engines": engines},
        [
            "\n".join((f"{course.scene} on {cpu}", ours[0].setup, theirs[0].setup)),
            f"{ours[0].bodies:,} particles. Core time is a multiple of shoal's on one thread.",
            table(HEADER, [cells(lap) for lap in theirs + ours], label_columns=1),
            "\n".join((verdict, *faults)),
        ],
        passed=not faults,
    )
