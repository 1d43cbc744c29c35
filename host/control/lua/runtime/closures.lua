-- Functions that a script makes while it runs. Each is an instance of a prototype in a file, and a
-- checkpoint names that by its number, so it holds no code. Lua gives no way to a file's prototypes
-- but string.dump, whose layout is the same throughout 5.4.
local helpers = ...

local HEADER_BYTES = 31
local INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 3, 19, 4, 20

-- Each prototype of the chunk as string.dump gives it, in the order in which they end.
local function split(chunk)
    local dump, at, source, prototypes = string.dump(chunk), HEADER_BYTES + 2, nil, {}

    local function skip(bytes)
        at = at + bytes
    end

    local function take_size()
        local size = 0
        repeat
            local byte = string.byte(dump, at)
            size, at = size << 7 | byte & 0x7f, at + 1
        until byte >= 0x80
        return size
    end

    local function skip_string()
        skip(math.max(take_size() - 1, 0))
    end

    local function skip_constant()
        local tag = string.byte(dump, at)
        skip((tag == INTEGER or tag == FLOAT) and 9 or 1)
        if tag == SHORT_STRING or tag == LONG_STRING then
            skip_string()
        end
    end

    local function skip_list(...)
        for _ = 1, take_size() do
            for i = 1, select("#", ...) do
                select(i, ...)()
            end
        end
    end

    local function take_prototype()
        local first = at
        skip_string()
        source = source or string.sub(dump, first, at - 1) -- Only the outermost has it.
        first = at
        take_size() -- Its first line,
        take_size() -- and its last.
        skip(3) -- Counts of parameters and registers.
        skip(4 * take_size()) -- Instructions.
        skip_list(skip_constant)
        local upvalue_count = take_size()
        skip(3 * upvalue_count)
        skip_list(take_prototype)
        skip(take_size()) -- The line of each instruction,
        skip_list(take_size, take_size) -- and some in full.
        skip_list(skip_string, take_size, take_size) -- Locals.
        skip_list(skip_string) -- The names of upvalues.
        local header = string.sub(dump, 1, HEADER_BYTES) .. string.char(upvalue_count)
        prototypes[#prototypes + 1] = header .. source .. string.sub(dump, first, at - 1)
    end

    take_prototype()
    return prototypes
end

local closures = {}
local waiting, dumps, names = {}, {}, {}

-- Files are split only when a checkpoint needs it.
local function split_waiting()
    for _, file in ipairs(waiting) do
        for place, dump in ipairs(split(file.chunk)) do
            local name = file.number .. ":" .. place
            dumps[name], names[dump] = dump, name
        end
    end
    waiting = {}
end

function closures.add_file(number, chunk)
    waiting[#waiting + 1] = { number = number, chunk = chunk }
end

function closures.prototype_of(closure)
    if debug.getinfo(closure, "S").what == "C" then
        return helpers.iterator_kind(closure)
    end
    split_waiting()
    return names[string.dump(closure)]
end

-- Its upvalues are still to be set.
function closures.create(prototype)
    split_waiting()
    return dumps[prototype] and assert(load(dumps[prototype], nil, "b", {})) or helpers.iterator(prototype)
end

return closures
