-- Lua values as bytes, for messages and checkpoints. Released checkpoints hold this form.
--
-- A value is a tag and its data. Tables and functions are objects, numbered as they are met. The
-- root value comes first, and then the contents of each object in turn, so sharing and cycles are
-- kept. No code is stored: a function goes by its own name or its prototype's, and its contents are
-- its upvalues, each a value or SHARED with an earlier function.
local helpers = ...

local NIL, FALSE, TRUE, INTEGER, FLOAT, STRING, KNOWN, NEW, NAMED, OPAQUE = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
local CLOSURE, SHARED = 10, 11

local packing = {}

local function refuse(value)
    local place = type(value) == "function" and debug.getinfo(value, "S")
    local where = place and string.sub(place.source, 1, 1) == "@"
        and string.sub(place.source, 2) .. ":" .. place.linedefined .. ": "
    error((where or "") .. "this " .. type(value) .. " cannot go into a message; send a name for it instead", 0)
end

local NO_KEYS, IS_OBJECT = {}, { table = true, ["function"] = true }

-- The way to a value from the nearest root or upvalue, as a script would write it.
local function spell(value, holders, keys, spell_root)
    local holder, key = holders[value], keys[value]
    if spell_root(value) or not holder then
        return spell_root(value) or "?"
    elseif type(holder) == "function" then
        return key
    end
    local way = spell(holder, holders, keys, spell_root)
    if type(key) == "string" then
        return way == "" and key or way .. "." .. key
    end
    return way .. "[" .. (type(key) == "number" and key or "...") .. "]"
end

-- Those that are tables or functions, oldest first. C's functions, which have no age, go by name.
local function object_keys(t, name_of)
    local keys
    for key in next, t do
        if IS_OBJECT[type(key)] then
            keys = keys or {}
            local birth = helpers.birth(key)
            keys[birth > 0 and birth or name_of(key) or refuse(key)] = key
        end
    end
    if not keys then
        return NO_KEYS
    end
    local sorted = helpers.sorted_keys(keys)
    for place, rank in ipairs(sorted) do
        sorted[place] = keys[rank]
    end
    return sorted
end

-- `name_of` gives an object's name, if any, and whether its contents are left out. `prototype_of` gives
-- that of a function with no name, if it may be stored. A checkpoint also gives `spell_root`, so that
-- a coroutine is refused by its variable's name.
function packing.pack(root, name_of, prototype_of, is_wrapper, spell_root)
    local pieces, objects, numbers, owners = {}, {}, {}, {}
    local holders, keys, holder, held_as = {}, {}, nil, nil

    local function refuse_coroutine(value)
        if not spell_root then
            refuse(value)
        end
        error(string.format("the variable `%s` keeps a coroutine, which a checkpoint or a snapshot cannot hold; "
            .. "keep its progress in a table, or do without them", spell(value, holders, keys, spell_root)), 0)
    end

    local function add(format, ...)
        pieces[#pieces + 1] = string.pack(format, ...)
    end

    local function add_object(value)
        holders[value], keys[value] = holder, held_as
        if type(value) == "thread" or is_wrapper[value] then
            refuse_coroutine(value)
        end
        local name, is_opaque = name_of(value)
        if is_opaque then
            return add("<Bs4", OPAQUE, name)
        elseif name then
            add("<Bs4", NAMED, name)
        elseif type(value) == "table" then
            add("B", NEW)
        else
            add("<Bs4", CLOSURE, prototype_of(value) or refuse(value))
        end
        objects[#objects + 1] = value
        numbers[value] = #objects
    end

    local function add_value(value)
        if value == nil or type(value) == "boolean" then
            add("B", value == nil and NIL or value and TRUE or FALSE)
        elseif math.type(value) == "integer" then
            add("<Bi8", INTEGER, value)
        elseif math.type(value) == "float" then
            add("<Bd", FLOAT, value)
        elseif type(value) == "string" then
            add("<Bs4", STRING, value)
        elseif numbers[value] then
            add("<BI4", KNOWN, numbers[value])
        else
            add_object(value)
        end
    end

    local function add_fields(object)
        for _, key in ipairs(helpers.sorted_keys(object)) do
            held_as = key
            add_value(key)
            add_value(rawget(object, key))
        end
        held_as = nil
        for key in next, object do
            if type(key) == "thread" then
                add_value(key)
            end
        end
        for _, key in ipairs(object_keys(object, name_of)) do
            add_value(key)
            add_value(rawget(object, key))
        end
        add_value(nil)
        add_value(debug.getmetatable(object))
    end

    local function add_upvalues(closure)
        for i = 1, debug.getinfo(closure, "u").nups do
            local variable = debug.upvalueid(closure, i)
            if owners[variable] then
                add("<BI4B", SHARED, table.unpack(owners[variable]))
            else
                owners[variable] = { numbers[closure], i }
                local name, value = debug.getupvalue(closure, i)
                held_as = name
                add_value(value)
            end
        end
    end

    add_value(root)
    for _, object in ipairs(objects) do
        holder = object
        local add_contents = type(object) == "table" and add_fields or add_upvalues
        add_contents(object)
    end
    return table.concat(pieces)
end

-- `named` gives the object that has a name. Its contents are replaced. `create` makes a function from
-- its prototype.
function packing.unpack(bytes, named, create)
    local at, objects = 1, {}

    local function take(format)
        local value
        value, at = string.unpack(format, bytes, at)
        return value
    end

    local function take_value()
        local tag = take("B")
        if tag == NIL then
            return nil
        elseif tag <= TRUE then
            return tag == TRUE
        elseif tag <= STRING then
            return take(tag == INTEGER and "<i8" or tag == FLOAT and "<d" or "<s4")
        elseif tag == KNOWN then
            return objects[take("<I4")]
        elseif tag == OPAQUE then
            return named(take("<s4"), true)
        end
        objects[#objects + 1] = tag == NEW and {} or (tag == CLOSURE and create or named)(take("<s4"), false)
        return objects[#objects]
    end

    local root = take_value()
    for _, object in ipairs(objects) do
        if type(object) == "table" then
            for key in next, object do
                rawset(object, key, nil)
            end
            for key in take_value do
                rawset(object, key, take_value())
            end
            helpers.restore_metatable(object, take_value())
        else
            for i = 1, debug.getinfo(object, "u").nups do
                if string.byte(bytes, at) == SHARED then
                    take("B")
                    debug.upvaluejoin(object, i, objects[take("<I4")], take("B"))
                else
                    debug.setupvalue(object, i, (take_value()))
                end
            end
        end
    end
    return root
end

return packing
