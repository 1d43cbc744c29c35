/* Every order, within a few steps. */
void wake(Tank *tank)
{
    for (TankCell cell = tank_frontier(tank); cell.exists; cell = tank_next(tank, cell))
        tank_open(tank, cell);
    if (tank->placed > 1 && tank->lock_count && !tank->memory[0]++)
        tank_release(tank, tank_lock(tank, tank->lock_count - 1));
    tank_pump(tank, 0.9f + 0.1f * tank_random(tank));
    tank_stir(tank, 0.9f);
    tank_wake_after(tank, 0.05f);
}
