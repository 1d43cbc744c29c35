/* Open the three sinks with the most filled neighbours. Of equals, the lowest cell wins. */
void wake(Tank *tank)
{
    int opened = 0;
    tank_close_all(tank);
    for (int neighbours = 6; neighbours >= 0; neighbours--)
        for (TankCell cell = tank_frontier(tank); cell.exists; cell = tank_next(tank, cell))
            if (cell.neighbours == neighbours && opened++ < 3)
                tank_open(tank, cell);
}
