-- The built-in greedy: open every cell that a valve can reach. If the shape has priorities, the
-- frontier starts with the lowest rank, and only those cells open.
function wake(tank)
    local frontier = tank:frontier()
    for _, cell in ipairs(frontier) do
        if cell.rank == frontier[1].rank then
            tank:open(cell)
        else
            tank:close(cell)
        end
    end
end
