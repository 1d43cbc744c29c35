-- Modules dock once the structure is released. The stirring then stops, and the chain takes on
-- ballast. The score is how far it crawls along x, and it halts soon after `distance`.
local chain, origin, has_halted

local function docked_modules(scene)
    local found = {}
    for id = 1, scene.modules do
        local module = scene:module(id)
        if module:connector("front").docked or module:connector("back").docked then
            found[#found + 1] = module
        end
    end
    return found
end

local function middle()
    local sum = 0
    for _, module in ipairs(chain) do
        sum = sum + module:body().position[1]
    end
    return sum / #chain
end

function start(scene)
    scene:set_goal(false)
end

function step(scene)
    if scene:steps() % 10 ~= 0 then
        return
    end
    if not origin then
        chain = docked_modules(scene)
        if #chain > 0 then
            origin = middle()
            scene:stir(0)
            scene:force("ballast", { strength = 1 })
        end
    else
        scene:set_score(middle() - origin)
        scene:set_goal(middle() - origin >= scene.parameters.distance and #docked_modules(scene) == #chain)
        if not has_halted and middle() - origin >= 1.4 * scene.parameters.distance then
            has_halted = true
            scene:broadcast("halt")
        end
    end
end
