std = "lua54"

-- What a behaviour, a scene's script or a strategy defines, and the libraries that it does not get.
local script = {
    globals = { "start", "step", "receive", "wake" },
    not_globals = { "io", "os", "debug", "package", "load", "xpcall" },
}
files["examples"] = script
files["shapes"] = script
files["tests"] = script
files["host/control/lua/runtime/library.lua"] = { globals = { "string" } }
