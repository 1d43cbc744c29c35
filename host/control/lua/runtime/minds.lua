-- The scripts of one world: each file's globals, each module's `self`, and their checkpoints.
local helpers, module_methods, scene_methods, library, packing, closures, coroutines, is_strategy = ...
local sorted_keys = helpers.sorted_keys

-- `ids` leads from a `self` to its module, whatever a script keeps in the table.
local minds = { files = {}, ids = {} }

-- What a checkpoint refers to by name, and for those in `opaque`, does not look into.
local names, objects, opaque = {}, {}, {}

local function give_name(object, name, is_opaque)
    names[object], objects[name], opaque[object] = name, object, is_opaque
end

local function name_library(object, name)
    if (type(object) == "table" or type(object) == "function") and not names[object] then
        give_name(object, name, true)
        for _, key in ipairs(type(object) == "table" and sorted_keys(object) or {}) do
            name_library(object[key], name .. "." .. key)
        end
    end
end

setmetatable(scene_methods, { __index = module_methods })
local metatables = {
    file = { __index = library, __metatable = false },
    module = { __index = module_methods, __metatable = false },
    scene = { __index = scene_methods, __metatable = false },
}
-- Files that can be required, by name, and what those that have run gave.
local offered, required, is_running = {}, {}, {}

function library.require(name)
    local key = type(name) == "string" and string.gsub(name, "%.", "/")
    if not offered[key] then
        error(string.format("cannot require %s: write the name in quotes, as in require \"gaits.walk\" for "
            .. "gaits/walk.lua in the folder of the %s", key and '"' .. name .. '"' or "a " .. type(name),
            is_strategy and "strategy" or "scene"))
    elseif is_running[key] then
        error(string.format('"%s" requires itself, perhaps through other files', name))
    elseif required[key] == nil then
        is_running[key] = true
        local _ <close> = setmetatable({}, { __close = function() is_running[key] = nil end })
        local value = offered[key](name)
        required[key] = value == nil or value
    end
    return required[key]
end

library.coroutine = coroutines.library
name_library(library, "library")
name_library(metatables, "meta")
name_library({ ipairs = ipairs({}), codes = utf8.codes(""), lax_codes = utf8.codes("", true) }, "iterator")

-- A script may change `math` and the like. Only the changes are saved, so that a checkpoint does not
-- take away what a later release adds.
local originals = {}
for name, shelf in next, library do
    if type(shelf) == "table" then
        originals[name] = {}
        for key, value in next, shelf do
            originals[name][key] = value
        end
    end
end

local function library_changes()
    local changes = {}
    for name, original in next, originals do
        local shelf, set, removed = library[name], {}, {}
        for key, value in next, shelf do
            if not rawequal(value, original[key]) then
                set[key] = value
            end
        end
        for key in next, original do
            removed[key] = rawget(shelf, key) == nil or nil
        end
        changes[name] = { set = set, removed = removed, meta = debug.getmetatable(shelf) }
    end
    return changes
end

local function restore_library(changes)
    for name, change in next, changes do
        local shelf = library[name]
        for key in next, shelf do
            rawset(shelf, key, nil)
        end
        for key, value in next, originals[name] do
            rawset(shelf, key, not change.removed[key] and value or nil)
        end
        for key, value in next, change.set do
            rawset(shelf, key, value)
        end
        helpers.restore_metatable(shelf, change.meta)
    end
end

local function describe(self)
    helpers.describe(self)
    local layers = self.parameters
    self.parameters = {}
    for _, layer in ipairs(layers) do
        for key, value in next, layer do
            self.parameters[key] = value
        end
    end
end

minds.selves = setmetatable({}, {
    __index = function(selves, id)
        local self = { id = id }
        minds.ids[self] = id
        if not is_strategy then
            describe(self)
        end
        selves[id] = setmetatable(self, id == 0 and metatables.scene or metatables.module)
        give_name(self, "self " .. id)
        return self
    end,
})

local function give_globals(number, chunk)
    local globals = setmetatable({}, metatables.file)
    minds.files[number] = globals
    give_name(globals, "file " .. number)
    closures.add_file(number, chunk)
    debug.setupvalue(chunk, 1, globals)
    return globals
end

function minds.offer_file(number, chunk, name)
    give_globals(number, chunk)
    offered[name] = chunk
end

function minds.run_file(number, chunk, file_name)
    local globals = give_globals(number, chunk)
    chunk()
    if is_strategy then
        return type(globals.wake) == "function"
            or error(file_name .. ": defines no wake; write `function wake(tank) ... end`", 0)
    elseif not (globals.start or globals.step or globals.receive) then
        error(file_name .. ": defines none of start, step and receive; write `function step(self) ... end`", 0)
    end
    for _, name in ipairs({ "start", "step", "receive" }) do
        if globals[name] ~= nil and type(globals[name]) ~= "function" then
            error(string.format("%s: `%s` must be a function, not a %s; rename the variable",
                file_name, name, type(globals[name])), 0)
        end
    end
end

-- Names each function that the files have made by the shortest way to it, which is the same whenever
-- the same files are loaded.
function minds.name_functions()
    local queue, ways = {}, {}
    local function meet(value, way, step)
        local kind = type(value)
        if (kind == "table" or kind == "function") and not ways[value] and not opaque[value] then
            queue[#queue + 1] = value
            ways[value] = way .. step
        end
    end
    for _, number in ipairs(sorted_keys(minds.files)) do
        meet(minds.files[number], "file ", number)
    end
    for _, object in ipairs(queue) do
        if type(object) == "table" then
            for _, key in ipairs(sorted_keys(object)) do
                meet(rawget(object, key), ways[object], string.format("[%q]", key))
            end
            meet(debug.getmetatable(object), ways[object], "!")
        elseif string.sub(debug.getinfo(object, "S").source, 1, 1) == "@" then
            give_name(object, ways[object])
            for i = 1, debug.getinfo(object, "u").nups do
                meet(select(2, debug.getupvalue(object, i)), ways[object], "^" .. i)
            end
        end
    end
end

local function name_of(object)
    return names[object], opaque[object]
end

-- What a script calls a root of the checkpoint.
local function spell_root(object)
    if minds.ids[object] then
        return is_strategy and "tank" or "self"
    end
    return string.sub(names[object] or "", 1, 5) == "file " and "" or nil
end

local function named(name, is_opaque)
    local id = string.sub(name, 1, 5) == "self " and math.tointeger(tonumber(string.sub(name, 6)))
    local object = id and minds.selves[id] or objects[name]
    return assert((opaque[object or false] or false) == is_opaque and object, "it names what the scripts lack")
end

-- Weak tables that C keeps about the scripts' objects.
local notes = { labels = helpers.labels(), lengths = helpers.lengths() }

local function replace_contents(t, contents)
    for key in next, t do
        t[key] = nil
    end
    for key, value in next, contents do
        t[key] = value
    end
    return t
end

function minds.save()
    if next(notes.labels) or next(notes.lengths) then
        helpers.collect()
    end
    local roots = { library = library_changes(), required = next(required) and required }
    for name, note in next, notes do
        roots[name] = replace_contents({}, note)
    end
    for _, kept in ipairs({ minds.files, minds.selves }) do
        for _, key in ipairs(sorted_keys(kept)) do
            roots[#roots + 1] = kept[key]
        end
    end
    return packing.pack(roots, name_of, closures.prototype_of, coroutines.is_wrapper, spell_root)
end

function minds.check_can_be_saved()
    if coroutines.has_new then
        coroutines.has_new = false
        minds.save()
    end
end

function minds.restore(bytes)
    for id, self in next, minds.selves do
        minds.selves[id], minds.ids[self], names[self], objects["self " .. id] = nil, nil, nil, nil
    end
    -- The first release saved neither notes nor the library.
    local roots = packing.unpack(bytes, named, closures.create)
    for name, note in next, notes do
        replace_contents(note, roots[name] or {})
    end
    restore_library(roots.library or {})
    required = roots.required or {}
end

local function no_name() end

function minds.pack(value)
    return packing.pack(value, no_name, no_name, {})
end

function minds.unpack(bytes)
    return packing.unpack(bytes, error, error)
end

return minds
