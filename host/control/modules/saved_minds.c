#include "control/modules/saved_minds.h"

#include "base/error.h"

typedef struct SavedTeam {
    uint64_t run, serial, arrived, letters, modules;
} SavedTeam;

typedef struct SavedModule {
    uint64_t number, memory_size, actions;
} SavedModule;

static bool has_state(const ShoalModule *module)
{
    return module->memory_size || module->end_action > module->first_action;
}

static void save_team(const Team *team, Text *bytes)
{
    const Post *post = &team->post;
    const ShoalModule *end = team->modules + team_population(team)->module_count;
    SavedTeam head = {team->run, post->serial, post->arrived, post->count, 0};
    for (const ShoalModule *module = team->modules; module < end; module++)
        head.modules += has_state(module);
    if (!head.serial && !head.modules)
        return;
    TEXT_APPEND_RECORD(bytes, head);
    for (size_t i = 0; i < post->count; i++) {
        TEXT_APPEND_RECORD(bytes, post->letters[i].envelope);
        text_append(bytes, post->letters[i].bytes, post->letters[i].envelope.size);
    }
    for (const ShoalModule *module = team->modules; module < end; module++) {
        if (!has_state(module))
            continue;
        const SavedModule own = {module_number(module), module->memory_size,
                                 module->end_action - module->first_action};
        TEXT_APPEND_RECORD(bytes, own);
        if (module->memory_size)
            text_append(bytes, module->memory, module->memory_size);
        for (size_t i = module->first_action; i < module->end_action; i++)
            TEXT_APPEND_RECORD(bytes, module->actions[i]);
    }
}

void minds_save(const Controllers *controllers, Text *bytes)
{
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++)
        if (controllers->teams[run])
            save_team(controllers->teams[run], bytes);
}

static bool has_end(const Team *team, uint32_t module, uint32_t connector, bool is_radio)
{
    return module < team_population(team)->module_count &&
           (is_radio || shoal_module_part_name(&team->modules[module], SHOAL_CONNECTOR, connector));
}

static bool restore_letter(Team *team, Cursor *cursor, ShoalError *error)
{
    Envelope own;
    if (!CURSOR_READ(cursor, own))
        return false;
    const char *data = cursor_take(cursor, own.size);
    return data && has_end(team, own.receiver, own.connector, own.connector == BY_RADIO) &&
           has_end(team, own.sender, own.sender_connector, own.connector == BY_RADIO) &&
           post_add(&team->post, own, data, error);
}

static bool restore_module(Team *team, Cursor *cursor, ShoalError *error)
{
    SavedModule own;
    if (!CURSOR_READ(cursor, own) || own.number >= team_population(team)->module_count ||
        own.memory_size > cursor->left)
        return false;
    ShoalModule *module = &team->modules[own.number];
    if (module->behaviour && module->memory_size != own.memory_size)
        return BAD_INPUT(
            error, "the behaviour of \"%s\" has %zu bytes of memory, but had %zu when it was saved",
            module->plan->name, module->memory_size, (size_t)own.memory_size);
    bool ok = shoal_module_set_behaviour(module, module->behaviour, own.memory_size,
                                         module->context, error) &&
              (!own.memory_size || cursor_read(cursor, module->memory, own.memory_size));
    for (Action action; ok && own.actions-- > 0;)
        ok = CURSOR_READ(cursor, action) && module_append_action(module, action, error);
    return ok;
}

static bool restore_team(Controllers *controllers, Cursor *cursor, ShoalError *error)
{
    SavedTeam head;
    if (!CURSOR_READ(cursor, head) || !controllers->teams ||
        head.run >= controllers->batch->run_count || head.arrived > head.letters)
        return false;
    Team *team = controllers_team(controllers, (uint32_t)head.run, error);
    bool ok = team;
    for (uint64_t i = 0; ok && i < head.letters; i++)
        ok = restore_letter(team, cursor, error);
    for (uint64_t i = 0; ok && i < head.modules; i++)
        ok = restore_module(team, cursor, error);
    if (ok) {
        team->post.serial = head.serial;
        team->post.arrived = head.arrived;
    }
    return ok;
}

static void forget(Team *team)
{
    post_free(&team->post);
    for (size_t i = 0; i < team_population(team)->module_count; i++) {
        shoal_module_cancel(&team->modules[i]);
        if (team->modules[i].memory_size)
            memset(team->modules[i].memory, 0, team->modules[i].memory_size);
    }
}

bool minds_restore(Controllers *controllers, Cursor cursor, ShoalError *error)
{
    controllers->stamp++;
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++)
        if (controllers->teams[run])
            forget(controllers->teams[run]);
    ShoalError own = {SHOAL_BAD_INPUT,
                      "the checkpoint's minds do not fit this run; use an earlier one"};
    while (cursor.left > 0)
        if (!restore_team(controllers, &cursor, &own)) {
            error_set(error, own.status, "%s", own.message);
            return false;
        }
    return true;
}
