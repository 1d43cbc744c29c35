-- Lua's coroutines, made so that the count of instructions can always stop them.
local coroutines = { is_wrapper = setmetatable({}, { __mode = "k" }), has_new = false }

local function pass_on(ok, ...)
    if not ok then
        error((...), 0)
    end
    return ...
end

-- An error in a hook leaves hooks off until a pcall catches it, and a __close could then run for ever.
local function create(body)
    if type(body) ~= "function" then
        error("a coroutine needs a function, got " .. type(body))
    end
    coroutines.has_new = true
    return coroutine.create(function(...)
        return pass_on(pcall(body, ...))
    end)
end

local function wrap(body)
    local thread = create(body)
    local function wrapper(...)
        return pass_on(coroutine.resume(thread, ...))
    end
    coroutines.is_wrapper[wrapper] = true
    return wrapper
end

coroutines.library = {
    create = create,
    wrap = wrap,
    close = coroutine.close,
    isyieldable = coroutine.isyieldable,
    resume = coroutine.resume,
    running = function()
        coroutines.has_new = true
        return coroutine.running()
    end,
    status = coroutine.status,
    yield = coroutine.yield,
}

return coroutines
