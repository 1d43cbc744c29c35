/* The Lua of one world: the scene's script and its modules' behaviours, in one sandbox. A tank's
 * strategy has another. */
#ifndef SHOAL_LUA_SCRIPT_H
#define SHOAL_LUA_SCRIPT_H

#include "base/cursor.h"
#include "control/modules/controllers.h"
#include "shoal/strategy.h"

typedef struct Script Script;

typedef struct ScriptOptions {
    void (*log)(const char *line, void *context);
    void *log_context;
    bool needs_checkpoints;
} ScriptOptions;

/* Checkpoints hold it as it is. */
typedef struct Judgement {
    double score;
    uint32_t has_score, has_goal, goal_reached, unused;
} Judgement;

/* So that a slip is reported before any kernel is compiled. */
bool script_check_syntax(const ShoalScene *scene, ShoalError *error);

/* Runs the files, then each `start`. A message names the file, the line and the module. */
Script *script_start(Team *team, ScriptOptions options, ShoalError *error);
void script_free(Script *script);
/* After a step: each module's `receive` and `step`, and then the scene's. */
bool script_step(Script *script, ShoalError *error);
Judgement script_judgement(const Script *script);

/* The same for a strategy. Starting only runs its file. */
bool script_check_strategy(const Behaviour *files, ShoalError *error);
Script *script_start_strategy(const Behaviour *files, ShoalController *tank, ScriptOptions options,
                              ShoalError *error);
bool script_wake(Script *script, ShoalError *error);

bool script_save(Script *script, Text *bytes, ShoalError *error);
bool script_restore(Script *script, Cursor *cursor, ShoalError *error);

#endif
