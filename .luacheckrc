std = "lua54"

-- What a behaviour or a scene's script defines, and the libraries that it does not get.
local script = {
    globals = { "start", "step", "receive" },
    not_globals = { "io", "os", "debug", "package", "require", "coroutine", "load", "xpcall" },
}
files["examples"] = script
files["shapes"] = script
files["tests"] = script
files["host/control/lua/runtime/library.lua"] = { globals = { "string" } }
