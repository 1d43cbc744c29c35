-- The `table` library, with the length of host/script/length.h, and with no call that runs for long
-- where the count of instructions cannot stop it.
local LONGEST = 1e8
local MOVED_AT_ONCE = 10000

local move, concat, unpack = table.move, table.concat, table.unpack
local lists = { pack = table.pack }

local function length(list, name)
    if type(list) ~= "table" then
        error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(list)))
    end
    return math.tointeger(false ^ list) or error("object length is not an integer")
end

local function whole(value, name, place)
    return math.tointeger(value) or error(("bad argument #%d to '%s' (whole number expected)"):format(place, name))
end

local function check_effort(name, first, last)
    if last + 0.0 - first > LONGEST then
        error("table." .. name .. " is given too much to do")
    end
end

function lists.move(from, first, last, place, to)
    first, last, place = whole(first, "move", 2), whole(last, "move", 3), whole(place, "move", 4)
    check_effort("move", first, last)
    local is_backward = (to == nil or to == from) and place > first
    while last > first and last - first >= MOVED_AT_ONCE do
        if is_backward then
            last = last - MOVED_AT_ONCE
            move(from, last + 1, last + MOVED_AT_ONCE, place + (last + 1 - first), to)
        else
            move(from, first, first + MOVED_AT_ONCE - 1, place, to)
            first, place = first + MOVED_AT_ONCE, place + MOVED_AT_ONCE
        end
    end
    return move(from, first, last, place, to)
end

-- A script may replace what is in `lists`.
local shift = lists.move

function lists.insert(list, ...)
    local count, given, place, value = length(list, "insert"), select("#", ...), ...
    if given == 1 then
        list[count + 1] = place
        return
    elseif given ~= 2 then
        error("wrong number of arguments to 'insert'")
    end
    place = whole(place, "insert", 2)
    if place < 1 or place > count + 1 then
        error("bad argument #2 to 'insert' (position out of bounds)")
    end
    shift(list, place, count, place + 1)
    list[place] = value
end

function lists.remove(list, place)
    local count = length(list, "remove")
    place = place == nil and count or whole(place, "remove", 2)
    if place ~= count and (place < 1 or place > count + 1) then
        error("bad argument #2 to 'remove' (position out of bounds)")
    end
    local value = list[place]
    if place < count then
        shift(list, place + 1, count, place)
    end
    list[math.max(place, count)] = nil
    return value
end

function lists.concat(list, separator, first, last)
    first, last = whole(first or 1, "concat", 3), whole(last or length(list, "concat"), "concat", 4)
    if last + 0.0 - first < MOVED_AT_ONCE then
        return concat(list, separator, first, last)
    end
    local pieces = {}
    for start = first, last, MOVED_AT_ONCE do
        pieces[#pieces + 1] = concat(list, separator, start, math.min(start + MOVED_AT_ONCE - 1, last))
    end
    return concat(pieces, separator)
end

function lists.unpack(list, first, last)
    return unpack(list, first, last or length(list, "unpack"))
end

-- Lua's own sort picks its pivots by the clock.
function lists.sort(list, less)
    less = less or function(a, b)
        return a < b
    end
    local count, from, to, run = length(list, "sort"), list, {}, 1
    while run < count do
        for first = 1, count, 2 * run do
            local i, j = first, math.min(first + run, count + 1)
            local middle, stop = j, math.min(first + 2 * run, count + 1)
            for k = first, stop - 1 do
                if i < middle and (j == stop or not less(from[j], from[i])) then
                    to[k], i = from[i], i + 1
                else
                    to[k], j = from[j], j + 1
                end
            end
        end
        from, to, run = to, from, 2 * run
    end
    shift(from, 1, count, 1, list)
end

return lists
