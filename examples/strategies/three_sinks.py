"""Open the three sinks with the most filled neighbours. Of equals, the lowest cell wins."""

import shoal


def wake(tank: shoal.Tank) -> None:
    tank.close_all()
    for cell in sorted(tank.frontier(), key=lambda cell: -cell.neighbours)[:3]:
        tank.open(cell)


if __name__ == "__main__":
    tanks = shoal.Tanks("wrench", runs=4, strategy=wake)
    tanks.run()
    for run, completion in enumerate(tanks.completion):
        print(f"seed {run + 1}: {completion:.1%} complete, state hash {tanks.hash(run):016x}")
