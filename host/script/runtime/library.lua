-- The globals that a script sees: Lua's own, less all that reaches outside the simulation, differs
-- from run to run, or could run on where the count of instructions cannot stop it.
local helpers, labels, searches, lists = ...

local LONGEST = 1e8
local DEEPEST_PRINTED = 3

local ranks = { boolean = 1, number = 2, string = 3 }

local function before(a, b)
    local kind = type(a)
    if kind ~= type(b) then
        return ranks[kind] < ranks[type(b)]
    end
    if kind == "boolean" then
        return b and not a
    end
    return a < b
end

-- Of those that have an order.
local function sorted_keys(t)
    local keys = {}
    for key in next, t do
        if ranks[type(key)] then
            keys[#keys + 1] = key
        end
    end
    -- A list comes in order already.
    for i = 2, #keys do
        if before(keys[i], keys[i - 1]) then
            table.sort(keys, before)
            break
        end
    end
    return keys
end

local function check_key(key)
    if not ranks[type(key)] then
        error("pairs and next cannot order a key that is a " .. type(key) .. "; use an id or a name")
    end
end

-- Lua's own order depends on addresses.
local function ordered_pairs(t)
    if type(t) ~= "table" then
        error("pairs needs a table, got " .. type(t))
    end
    for key in next, t do
        check_key(key)
    end
    return helpers.iterator("pairs", t, sorted_keys(t), 0)
end

local function ordered_next(t, last)
    local best
    for key in next, t do
        check_key(key)
        if (last == nil or before(last, key)) and (best == nil or before(key, best)) then
            best = key
        end
    end
    if best ~= nil then
        return best, rawget(t, best)
    end
    return nil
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
string.format = labels.format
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

-- Scripts get no string.dump, which the runtime needs.
local strings = copy(string, {})
strings.dump = nil
getmetatable("").__index = copy(strings, {})
getmetatable("").__metatable = false

local library = {
    assert = assert,
    error = error,
    getmetatable = getmetatable,
    ipairs = ipairs,
    next = ordered_next,
    pairs = ordered_pairs,
    pcall = pcall,
    rawequal = rawequal,
    rawget = rawget,
    rawlen = helpers.rawlen,
    rawset = rawset,
    select = select,
    tonumber = tonumber,
    tostring = labels.tostring,
    type = type,
    string = strings,
    utf8 = copy(utf8, {}),
    math = copy(math, {
        random = random,
        randomseed = function()
            error('math.random follows the scene\'s "seed"; set that instead')
        end,
    }),
    table = lists,
}

-- Finalisers and weak tables would act when the collector happens to run. Set later, they do nothing.
function library.setmetatable(t, meta)
    if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
        error("__gc and __mode are not available")
    end
    if type(t) == "table" and rawget(debug.getmetatable(t) or {}, "__metatable") ~= nil then
        error("cannot change a protected metatable")
    end
    return helpers.set_metatable(t, meta)
end

-- Lua's own print gives a table's address, which tells nothing and differs from run to run.
local function spell(value, depth)
    if type(value) ~= "table" or rawget(debug.getmetatable(value) or {}, "__tostring") then
        return type(value) == "function" and "function" or tostring(value)
    elseif depth == DEEPEST_PRINTED then
        return "{...}"
    end
    local items = {}
    for place, key in ipairs(sorted_keys(value)) do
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

return { globals = library, sorted_keys = sorted_keys, ranks = ranks }
