-- Lua spells a table or a function by its address, which differs from run to run. Here each gets the
-- next number when it is first spelt.
local helpers = ...

local format = string.format
local numbers, count = setmetatable({}, { __mode = "k" }), 0
local labels = {}

local function is_object(value)
    return type(value) == "table" or type(value) == "function"
end

local function address(value)
    if not numbers[value] then
        count = count + 1
        numbers[value] = count
    end
    return format("0x%08x", numbers[value])
end

function labels.tostring(...)
    local value = ...
    local meta = is_object(value) and (debug.getmetatable(value) or {})
    if not meta or rawget(meta, "__tostring") ~= nil then
        return tostring(...)
    end
    local name = rawget(meta, "__name")
    return (type(name) == "string" and name or type(value)) .. ": " .. address(value)
end

function labels.format(form, ...)
    local values, place = table.pack(...), 0
    local function mend(flags, letter)
        place = place + (letter == "%" and 0 or 1)
        local value = values[place]
        if letter == "s" and is_object(value) then
            values[place] = labels.tostring(value)
        elseif letter == "p" then
            values[place] = (is_object(value) or type(value) == "string") and address(value) or "(null)"
            return "%" .. flags .. "s"
        end
    end
    local may_spell = type(form) == "string" and form:find("%%[^%a%%]*p")
    for i = 1, values.n do
        may_spell = may_spell or is_object(values[i])
    end
    if may_spell and type(form) == "string" then
        form = form:gsub("%%([^%a%%]*)([%a%%])", mend)
    end
    return format(form, table.unpack(values, 1, values.n))
end

function labels.save()
    if count > 0 then
        helpers.collect()
    end
    local saved = { count = count }
    for object, number in next, numbers do
        saved[number] = object
    end
    return saved
end

function labels.restore(saved)
    numbers, count = setmetatable({}, { __mode = "k" }), saved.count
    for number, object in next, saved do
        if number ~= "count" then
            numbers[object] = number
        end
    end
end

return labels
