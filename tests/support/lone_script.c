#include "support/lone_script.h"

#include "control/lua/binding.h"
#include "simulation/sim.h"
#include "support/message.h"
#include "support/scratch.h"

Workshop *open_script(const char *source)
{
    scratch_write("s.lua", source);
    return WORKSHOP("{'script': 's.lua'}");
}

void assert_script_stops(const char *source, uint64_t steps, const char *message)
{
    Workshop *shop = open_script(source);
    ShoalError error;
    shop->sim->scripts[0]->sandbox.most_seconds = 0.05;
    assert_false(shoal_sim_step(shop->sim, steps, &error));
    assert_bad_input(error, message);
    workshop_close(shop);
}
