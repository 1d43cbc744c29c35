-- Every order, within a few steps.
function wake(tank)
    for _, cell in ipairs(tank:frontier()) do
        tank:open(cell)
    end
    if tank:placed() > 1 and tank:woken_by("lock") and not tank.has_released then
        tank.has_released = true
        tank:release(table.remove(tank:locks()))
    end
    tank:pump(0.95)
    tank:stir(0.9)
    tank:wake_after(0.05)
end
