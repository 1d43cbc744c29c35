/* Setting the valves, the pump and the stirring of tanks whose strategy is "manual".
 * docs/strategies.md explains these calls, and the same ones in Lua, Python and OpenCL C. */
#ifndef SHOAL_STRATEGY_H
#define SHOAL_STRATEGY_H

#include "shoal/assembly.h"
#include "shoal/sim.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The controllers of all tanks, and that of one. They live as long as the tanks. */
typedef struct ShoalPanel ShoalPanel;
typedef struct ShoalController ShoalController;

ShoalPanel *shoal_assembly_panel(ShoalAssembly *assembly);
/* The scene must have an "assembly". */
ShoalPanel *shoal_sim_panel(ShoalSim *sim, ShoalError *error);
ShoalController *shoal_panel_controller(ShoalPanel *panel, uint32_t run, ShoalError *error);

/* Called when its tank has news. To end the run, fill `error` and return false. `memory` is the
 * tank's own. It starts as zeros and goes into checkpoints, so it must hold no pointers. */
typedef bool ShoalStrategy(ShoalController *tank, void *memory, void *context, ShoalError *error);
/* Before the first step, and before loading a checkpoint. */
bool shoal_panel_set_strategy(ShoalPanel *panel, ShoalStrategy *strategy, size_t memory_size,
                              void *context, ShoalError *error);

typedef enum ShoalCause {
    SHOAL_WOKEN_BY_START = 1,
    SHOAL_WOKEN_BY_LOCK = 2,
    SHOAL_WOKEN_BY_TIMER = 4,
    SHOAL_WOKEN_BY_CHANGE = 8 /* Cubes have gone, or the target is another. All valves are shut. */
} ShoalCause;

typedef struct ShoalControllerInfo {
    uint32_t run;
    uint32_t causes; /* ShoalCause bits. */
    uint32_t placed, missing;
    uint32_t locks;      /* Since the strategy was last woken. */
    uint32_t most_cells; /* That the frontier or the locks can have. */
    int size[3];         /* Of the target's box. */
    uint64_t seed;
    double seconds;
    double parameter; /* The tank's key strategy_parameter. */
} ShoalControllerInfo;

/* A set of faces has bit 2a for the low side on axis a, and bit 2a + 1 for the high side. */
typedef struct ShoalCellState {
    int at[3];
    int neighbours;  /* Cubes beyond its faces. */
    uint32_t valves; /* The faces with a working valve beyond them, if the target lacks the cube. */
    uint32_t open;
    uint32_t rank; /* The shape's priorities ask for the lowest first. */
    bool is_target, is_filled, is_dead;
} ShoalCellState;

bool shoal_controller_info(ShoalController *tank, ShoalControllerInfo *info, ShoalError *error);
/* Any cell will do, even outside the target's box. */
bool shoal_controller_cell(ShoalController *tank, const int at[3], ShoalCellState *cell,
                           ShoalError *error);
/* The cells that a valve could draw a cube into, by rank and then by z, y and x. */
bool shoal_controller_frontier(ShoalController *tank, ShoalCellState *cells, size_t *count,
                               ShoalError *error);
/* The cells that have filled since the strategy was last woken, oldest first. */
bool shoal_controller_locks(ShoalController *tank, ShoalCellState *cells, size_t *count,
                            ShoalError *error);

/* These take effect with the next step. The first opens all of the cell's valves, and the second
 * leaves just `faces` open. */
bool shoal_controller_open(ShoalController *tank, const int at[3], ShoalError *error);
bool shoal_controller_set_valves(ShoalController *tank, const int at[3], uint32_t faces,
                                 ShoalError *error);
bool shoal_controller_close_all(ShoalController *tank, ShoalError *error);
/* With it go all cubes that it alone joined to a seed. That they are too many shows only in the
 * step, and the message then starts with `place`, such as "mine.c:12", unless that is NULL. */
bool shoal_controller_release(ShoalController *tank, const int at[3], const char *place,
                              ShoalError *error);
/* A share of the tank's flow, from -1, which blows, to 1. */
bool shoal_controller_pump(ShoalController *tank, double share, ShoalError *error);
/* A share of its agitation, from 0 to 1. */
bool shoal_controller_stir(ShoalController *tank, double share, ShoalError *error);
/* A tank has one timer, which rings once. INFINITY stops it. */
bool shoal_controller_wake_after(ShoalController *tank, double seconds, ShoalError *error);

typedef enum ShoalCellFlag {
    SHOAL_IS_TARGET = 1,
    SHOAL_IS_FILLED = 2,
    SHOAL_IS_FRONTIER = 4,
    SHOAL_IS_OPEN = 8,
    SHOAL_IS_DEAD = 16
} ShoalCellFlag;

/* Both have a byte for each cell of the target's box, by run, x, y and z, of which z runs fastest.
 * The first fills in flags, under any strategy. The second opens the cells that are not 0 and shuts
 * the rest; a refusal changes nothing. */
bool shoal_panel_read_cells(ShoalPanel *panel, uint8_t *flags, ShoalError *error);
bool shoal_panel_open_cells(ShoalPanel *panel, const uint8_t *opens, ShoalError *error);

/* As shoal_sim_step, but each world stops early at its next news, so their times come to differ. */
bool shoal_sim_step_until_woken(ShoalSim *sim, uint64_t most_steps, ShoalError *error);
/* As shoal_sim_step, but no world goes past its own step `last_step`. */
bool shoal_sim_step_up_to(ShoalSim *sim, uint64_t most_steps, uint64_t last_step,
                          ShoalError *error);
/* For a strategy of a simulation to call. No other is woken in this call of shoal_sim_step, which
 * ends early: each world stops at its news, and can go on from there. */
void shoal_panel_interrupt(ShoalPanel *panel);

#ifdef __cplusplus
}
#endif

#endif
