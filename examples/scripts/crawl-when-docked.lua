-- A module holds still until it has docked. Then the one at the head of the chain starts a wave,
-- and each tells the one behind its phase.
local function crawl(self, phase)
    self:drive("pitch_b", { amplitude = 0.7, period = 1.6, phase = phase })
    self:drive("pitch_a", { amplitude = 0.7, period = 1.6, phase = phase + 1 / 8 })
    self:send("back", phase + 1 / 4)
end

function step(self)
    if self:steps() % 50 == 0 and not self.has_halted
        and self:connector("back").docked and not self:connector("front").docked then
        crawl(self, 0)
    end
end

function receive(self, message)
    if message == "halt" then
        self.has_halted = true
        self:move({ pitch_a = 0, pitch_b = 0 }, 1)
    elseif not self.has_halted then
        crawl(self, message)
    end
end
