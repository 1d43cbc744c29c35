-- The built-in cycling, for a shape with no priorities: one valve at a time, the one that has waited
-- longest. It shows single valves, timers and memory.
local PERIOD = 160

-- For each face of a cube: the way to the cell beyond it, and the face by which that cell looks back.
local SIDES = {
    { -1, 0, 0, "+x" }, { 1, 0, 0, "-x" }, { 0, -1, 0, "+y" }, { 0, 1, 0, "-y" }, { 0, 0, -1, "+z" }, { 0, 0, 1, "-z" },
}

local queue = {}

local function is_wanted(tank, x, y, z)
    local cell = tank:cell(x, y, z)
    return cell.is_target and not cell.is_filled
end

function wake(tank)
    if tank:woken_by("start") then
        for _, seed in ipairs(tank:frontier()) do
            table.insert(queue, { seed.x, seed.y, seed.z, face = "-z" })
        end
    elseif not tank:woken_by("lock") then
        table.insert(queue, table.remove(queue, 1))
    end
    for _, cube in ipairs(tank:locks()) do
        for _, side in ipairs(SIDES) do
            table.insert(queue, { cube.x + side[1], cube.y + side[2], cube.z + side[3], face = side[4] })
        end
    end
    while queue[1] and not is_wanted(tank, table.unpack(queue[1])) do
        table.remove(queue, 1)
    end
    tank:close_all()
    if queue[1] then
        tank:open(queue[1], queue[1].face)
        tank:wake_after(PERIOD)
    end
end
