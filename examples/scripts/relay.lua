-- The head gives the order to bend `orders` times, a step apart. Each module obeys, and passes on
-- every order that it hears. Nothing is acknowledged, so a lost order goes no further.
local function obey(self)
    self:drive("pitch_a", 0.3)
    self:send("back", "bend")
end

function step(self)
    if self:steps() <= self.parameters.orders and not self:connector("front").docked then
        obey(self)
    end
end

function receive(self)
    obey(self)
end
