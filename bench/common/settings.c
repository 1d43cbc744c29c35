#include "common/settings.h"

#include <math.h>

#include "base/count_of.h"
#include "base/error.h"
#include "model/tank.h"

static const double default_lock_share = 0.15;

static void derive(Settings *settings)
{
    const double size = settings->cube_size;
    const double tank_volume =
        M_PI * settings->tank_radius * settings->tank_radius * settings->tank_height;
    if (settings->lock_distance == 0)
        settings->lock_distance = default_lock_share * size;
    settings->cube_volume = size * size * size;
    settings->cube_mass = settings->cube_density * settings->cube_volume;
    settings->cube_reach = 0.5 * sqrt(3.0) * size;
    settings->free_cubes =
        (size_t)round(settings->concentration * tank_volume / settings->cube_volume);
}

bool settings_read(Settings *settings, const ShoalTank *tank, ShoalError *error)
{
#define READ_KEY(key)                                                                              \
    if (!shoal_tank_get(tank, #key, &settings->key, error))                                        \
        return false;
    TANK_KEYS(READ_KEY)
#undef READ_KEY
    static const char *const missing[] = {"agitation_torque", "probe_distance", "misplace_rate",
                                          "dead_module_rate", "damage"};
    for (size_t i = 0; i < COUNT_OF(missing); i++) {
        double value = 0;
        if (shoal_tank_get(tank, missing[i], &value, error) && value != 0)
            return BAD_INPUT(error, "%s: the other engines do not model it", missing[i]);
    }
    derive(settings);
    settings->wait_guess = tank_wait_guess(tank);
    return true;
}
