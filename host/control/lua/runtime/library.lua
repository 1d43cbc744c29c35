-- The globals that a script sees: Lua's own, less all that reaches outside the simulation, differs
-- from run to run, or could run on where the count of instructions cannot stop it.
local helpers, searches, lists = ...

local LONGEST = 1e8
local DEEPEST_PRINTED = 3

-- Lua's own sort picks its pivots by the clock.
local function merge_sort(list, less)
    if type(list) ~= "table" then
        error("bad argument #1 to 'sort' (table expected, got " .. type(list) .. ")")
    end
    less = less or function(a, b)
        return a < b
    end
    local count, from, to, run = helpers.length(list), list, {}, 1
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
    lists.move(from, 1, count, 1, list)
end

local function random(low, high)
    if low == nil then
        return helpers.draw()
    end
    if high == nil then
        low, high = 1, low
    end
    if not (math.tointeger(low) and math.tointeger(high) and low <= high) then
        error("math.random needs whole numbers, the lower first")
    end
    return math.tointeger(low) + math.floor(helpers.draw() * (high - low + 1.0))
end

local rep = string.rep

for name, search in next, searches do
    string[name] = search
end
function string.rep(text, count, separator)
    if (tonumber(count) or 0) > LONGEST then
        error("string.rep is given too much to do")
    end
    return rep(text, count, separator)
end

local function copy(original, changes)
    for key, value in next, original do
        changes[key] = changes[key] or value
    end
    return changes
end

-- Scripts get no string.dump, which the runtime needs. They may change any method of a string, so the
-- runtime calls none.
local strings = copy(string, {})
strings.dump = nil
getmetatable("").__index = strings
getmetatable("").__metatable = false

local library = {
    assert = assert,
    error = error,
    getmetatable = getmetatable,
    ipairs = ipairs,
    next = helpers.next,
    pairs = helpers.pairs,
    pcall = pcall,
    rawequal = rawequal,
    rawget = rawget,
    rawlen = helpers.rawlen,
    rawset = rawset,
    select = select,
    setmetatable = helpers.set_metatable,
    tonumber = tonumber,
    tostring = tostring,
    type = type,
    string = strings,
    utf8 = copy(utf8, {}),
    math = copy(math, {
        random = random,
        randomseed = function()
            error('math.random follows the scene\'s "seed"; set that instead')
        end,
    }),
    table = copy(lists, { pack = table.pack, sort = merge_sort }),
}

-- Lua's own print gives a table's address, which tells nothing and differs from run to run.
local function spell(value, depth)
    if type(value) ~= "table" or rawget(debug.getmetatable(value) or {}, "__tostring") then
        return type(value) == "function" and "function" or tostring(value)
    elseif depth == DEEPEST_PRINTED then
        return "{...}"
    end
    local items = {}
    for place, key in ipairs(helpers.sorted_keys(value)) do
        items[place] = (key == place and "" or tostring(key) .. " = ") .. spell(rawget(value, key), depth + 1)
    end
    return "{" .. table.concat(items, ", ") .. "}"
end

function library.print(...)
    local words = table.pack(...)
    for i = 1, words.n do
        words[i] = spell(words[i], 0)
    end
    helpers.log(table.concat(words, "\t"))
end

return library
