/* The connection graph of each world, as a list of its edges. */
#include "shoal/queries.h"
#include "simulation/sim.h"

/* Each edge is listed by one of its ends. */
static bool owns_edge(const Port *port, uint32_t connector)
{
    return port->partner ? port->partner > connector : port->is_bound;
}

static bool describe(Team *team, const Port *port, uint32_t connector, ShoalDock *dock,
                     ShoalError *error)
{
    const Population *all = team_population(team);
    const size_t number = MODULE_WITH(all, connector, connector);
    const size_t own = connector - all->modules[number].first_connector;
    ShoalConnectorState state = {.dock = SHOAL_DOCKED};
    if (!port->partner) {
        state.module = MODULE_WITH(all, connector, port->neighbour - 1);
        state.part = port->neighbour - 1 - all->modules[state.module].first_connector;
    } else if (!shoal_module_connector(&team->modules[number], own, &state, error)) {
        return false;
    }
    *dock = (ShoalDock){team->run,  state.dock,  number,       own,           state.module,
                        state.part, state.force, state.torque, !port->partner};
    return true;
}

bool shoal_sim_docks(ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalDock *docks,
                     size_t room, size_t *total, ShoalError *error)
{
    bool ok = sim_check_whole(sim, error) && sim_check_worlds(sim, worlds, count, error);
    *total = 0;
    for (size_t i = 0; ok && i < count; i++) {
        Team *team = world_team(&sim->worlds[chosen_world(worlds, i)]);
        if (!team)
            continue;
        const Port *ports = team_fetch(team, FIELD_ports, error);
        ok = ports && team_muster(team, error);
        for (uint32_t k = 0; ok && k < team_population(team)->connector_count; k++)
            if (owns_edge(&ports[k], k) && ++*total <= room)
                ok = describe(team, &ports[k], k, &docks[*total - 1], error);
    }
    return ok;
}
