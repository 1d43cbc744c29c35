-- Open the three sinks with the most filled neighbours. The sort is stable, so of equals the lowest
-- cell wins.
function wake(tank)
    local frontier = tank:frontier()
    table.sort(frontier, function(a, b)
        return a.neighbours > b.neighbours
    end)
    tank:close_all()
    for i = 1, math.min(3, #frontier) do
        tank:open(frontier[i])
    end
end
