"""A scene of robots on shoal, Bullet and ODE: speed for each core, at a stated joint error."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from comparison import machine
from comparison.contenders import Course, Lap, Peer, RobotQuality, Shoal, Start, prepared
from comparison.process import Json
from comparison.race import figure, median_lap
from comparison.report import Report, table

SCENES = (
    *("snake-120", "snake-300", "snake-500", "double-snakes"),
    *("mixed-pile", "superbot-pile", "smores-pile", "roombot-pile"),
)


def robots_of(lap: Lap) -> RobotQuality:
    assert lap.robots
    return lap.robots


def holds_as_well(lap: Lap, ours: Lap) -> bool:
    return lap.quality.lost == 0 and robots_of(lap).joint_gap <= robots_of(ours).joint_gap


def raised_laps(peer: Peer, start: Start, usual: Lap, ours: Lap, patience: float) -> Iterator[Lap]:
    """Doubles its substeps until it is as exact as shoal, or takes `patience` times as long."""
    lap, substeps = usual, 1
    while not holds_as_well(lap, ours) and lap.ms_per_step < patience * ours.ms_per_step:
        substeps *= 2
        name, options = f"{peer.name}, {substeps} substeps", (*peer.options, f"substeps={substeps}")
        lap = replace(peer, name=name, options=options).run(start)
        yield lap


@dataclass(frozen=True)
class Heat:
    ours: list[Lap]  # The first is on one core.
    usual: list[Lap]
    raised: list[list[Lap]]  # For each peer.

    def laps(self) -> list[Lap]:
        theirs = zip(self.usual, self.raised, strict=True)
        return [lap for usual, raised in theirs for lap in (usual, *raised)] + self.ours

    def lead_over(self, lap: Lap) -> float:
        return lap.core_microseconds_a_body() / self.ours[0].core_microseconds_a_body()

    def cells(self, lap: Lap) -> list[str]:
        robots = robots_of(lap)
        return [
            lap.engine,
            figure(lap.ms_per_step, 1),
            f"{self.lead_over(lap):.2f}",
            figure(robots.joint_gap, 1e3),
            figure(robots.mean_joint_gap, 1e3),
            figure(lap.quality.worst_penetration, 1e3),
            figure(robots.motor_speed, 1),
            str(lap.quality.lost),
        ]

    def verdicts(self) -> Iterator[str]:
        for usual, raised in zip(self.usual, self.raised, strict=True):
            last = [usual, *raised][-1]
            reached = "as exact" if holds_as_well(last, self.ours[0]) else "still less exact"
            yield f"{last.engine} takes {self.lead_over(last):.1f} times as long, and is {reached}."
        yield from (f"{lap.engine} is NOT VALID: {lap.fault}" for lap in self.ours if lap.fault)

    def paragraphs(self) -> list[str]:
        header = (
            *("Engine", "ms/step", "Core time", "Widest gap, mm", "Mean gap, mm"),
            *("Sampled overlap, mm", "Motors, rad/s", "Lost"),
        )
        rows = [self.cells(lap) for lap in self.laps()]
        return [table(header, rows, label_columns=1), "\n".join(self.verdicts())]

    def as_json(self) -> list[Json]:
        return [
            asdict(lap)
            | {"core_time": self.lead_over(lap), "as_exact": holds_as_well(lap, self.ours[0])}
            for lap in self.laps()
        ]


def run_heat(shoal: Shoal, peers: list[Peer], start: Start, repeats: int, patience: float) -> Heat:
    shoals = [replace(shoal, cores=cores) for cores in sorted({1, shoal.cores})]
    rounds = [
        [each.run(start.course, start) for each in shoals] + [peer.run(start) for peer in peers]
        for _ in range(repeats)
    ]
    laps = [median_lap(of_one_engine) for of_one_engine in zip(*rounds, strict=True)]
    ours, usual = laps[: len(shoals)], laps[len(shoals) :]
    raised = [
        list(raised_laps(peer, start, lap, ours[0], patience))
        for peer, lap in zip(peers, usual, strict=True)
    ]
    return Heat(ours, usual, raised)


def compare(
    shoal: Shoal, peers: list[Peer], course: Course, repeats: int, patience: float
) -> Report:
    with prepared(shoal.build, course) as start:
        heat = run_heat(shoal, peers, start, repeats, patience)
    cpu, scene = machine.cpu_name(), start.scene
    setups = dict.fromkeys(lap.setup for lap in heat.ours + heat.usual)
    return Report(
        {"scene": course.scene, "cpu": cpu, "modules": scene["modules"], "engines": heat.as_json()},
        [
            "\n".join((f"{course.scene} on {cpu}", *setups)),
            f"{scene['modules']:,} modules, {sum(scene['steps_to_samples'])} steps of "
            f"{scene['timestep']:.4g} s. Core time is a multiple of shoal's on one thread.",
            *heat.paragraphs(),
        ],
        passed=not any(lap.fault for lap in heat.ours),
    )
