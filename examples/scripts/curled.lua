-- The score is the number of modules that have bent, and the goal is that all have.
function step(scene)
    local bent = 0
    for id = 1, scene.modules do
        if scene:module(id):joint("pitch_a").position > 0.15 then
            bent = bent + 1
        end
    end
    scene:set_score(bent)
    scene:set_goal(bent == scene.modules)
end
