#include "control/modules/saved_minds.h"

#include "base/error.h"

/* clang-format off */
#define TEAM_MEMBERS(M) M(run) M(serial) M(arrived) M(letters) M(modules)
#define LETTER_MEMBERS(M)                                                                          \
    M(due) M(serial) M(receiver) M(connector) M(sender) M(sender_connector) M(size) M(is_packed)
#define MODULE_MEMBERS(M) M(number) M(memory_size) M(actions)
#define ACTION_MEMBERS(M)                                                                            \
    M(kind) M(part) M(with_next) M(has_begun) M(steps) M(first_step) M(from) M(to)
/* clang-format on */

DEFINE_RECORD_TYPE(team_type, SavedTeam, "team", TEAM_MEMBERS)
DEFINE_RECORD_TYPE(letter_type, Envelope, "message", LETTER_MEMBERS)
DEFINE_RECORD_TYPE(contents_type, char, "message.contents", WHOLE_RECORD)
DEFINE_RECORD_TYPE(module_type, SavedModule, "module", MODULE_MEMBERS)
DEFINE_RECORD_TYPE(memory_type, char, "module.memory", WHOLE_RECORD)
DEFINE_RECORD_TYPE(action_type, Action, "action", ACTION_MEMBERS)

void minds_list_saved(SavedMinds *minds, RecordList lists[MINDS_LISTS])
{
    lists[MINDS_TEAMS] = (RecordList){team_type(), &minds->teams.any};
    lists[MINDS_LETTERS] = (RecordList){letter_type(), &minds->letters.any};
    lists[MINDS_CONTENTS] = (RecordList){contents_type(), &minds->contents.any};
    lists[MINDS_MODULES] = (RecordList){module_type(), &minds->modules.any};
    lists[MINDS_MEMORY] = (RecordList){memory_type(), &minds->memory.any};
    lists[MINDS_ACTIONS] = (RecordList){action_type(), &minds->actions.any};
}

static bool has_state(const ShoalModule *module)
{
    return module->memory_size || module->end_action > module->first_action;
}

void minds_save(const Team *team, SavedMinds *minds)
{
    if (!team->modules)
        return;
    const Post *post = &team->post;
    const ShoalModule *end = team->modules + team_population(team)->module_count;
    SavedTeam head = {team->run, post->serial, post->arrived, post->count, 0};
    for (const ShoalModule *module = team->modules; module < end; module++)
        head.modules += has_state(module);
    if (!head.serial && !head.modules)
        return;
    ARRAY_ADD(&minds->teams, head);
    for (size_t i = 0; i < post->count; i++) {
        ARRAY_ADD(&minds->letters, post->letters[i].envelope);
        ARRAY_APPEND(&minds->contents, post->letters[i].bytes, post->letters[i].envelope.size);
    }
    for (const ShoalModule *module = team->modules; module < end; module++) {
        if (!has_state(module))
            continue;
        const SavedModule own = {module_number(module), module->memory_size,
                                 module->end_action - module->first_action};
        ARRAY_ADD(&minds->modules, own);
        ARRAY_APPEND(&minds->memory, module->memory, module->memory_size);
        for (size_t i = module->first_action; i < module->end_action; i++)
            ARRAY_ADD(&minds->actions, module->actions[i]);
    }
}

static bool has_end(const Team *team, uint32_t module, uint32_t connector, bool is_radio)
{
    return module < team_population(team)->module_count &&
           (is_radio || shoal_module_part_name(&team->modules[module], SHOAL_CONNECTOR, connector));
}

static bool restore_letter(Team *team, MindsReading *reading, ShoalError *error)
{
    if (reading->letters == reading->minds->letters.count)
        return false;
    const Envelope own = reading->minds->letters.items[reading->letters++];
    const char *data = own.size ? cursor_take(&reading->contents, own.size) : "";
    return data && has_end(team, own.receiver, own.connector, own.connector == BY_RADIO) &&
           has_end(team, own.sender, own.sender_connector, own.connector == BY_RADIO) &&
           post_add(&team->post, own, data, error);
}

static bool restore_module(Team *team, MindsReading *reading, ShoalError *error)
{
    const SavedMinds *minds = reading->minds;
    if (reading->modules == minds->modules.count)
        return false;
    const SavedModule own = minds->modules.items[reading->modules++];
    if (own.number >= team_population(team)->module_count ||
        own.memory_size > reading->memory.left ||
        own.actions > minds->actions.count - reading->actions)
        return false;
    ShoalModule *module = &team->modules[own.number];
    if (module->behaviour && module->memory_size != own.memory_size)
        return BAD_INPUT(
            error, "the behaviour of \"%s\" has %zu bytes of memory, but had %zu when it was saved",
            module->plan->name, module->memory_size, (size_t)own.memory_size);
    bool ok = shoal_module_set_behaviour(module, module->behaviour, own.memory_size,
                                         module->context, error) &&
              (!own.memory_size || cursor_read(&reading->memory, module->memory, own.memory_size));
    for (uint64_t i = 0; ok && i < own.actions; i++)
        ok = module_append_action(module, minds->actions.items[reading->actions++], error);
    return ok;
}

static bool restore_team(Team *team, SavedTeam head, MindsReading *reading, ShoalError *error)
{
    bool ok = head.arrived <= head.letters && team_muster(team, error);
    for (uint64_t i = 0; ok && i < head.letters; i++)
        ok = restore_letter(team, reading, error);
    for (uint64_t i = 0; ok && i < head.modules; i++)
        ok = restore_module(team, reading, error);
    if (ok) {
        team->post.serial = head.serial;
        team->post.arrived = head.arrived;
    }
    return ok;
}

MindsReading minds_start_reading(const SavedMinds *minds)
{
    return (MindsReading){minds, .contents = {minds->contents.items, minds->contents.count},
                          .memory = {minds->memory.items, minds->memory.count}};
}

static bool refuse(ShoalError *error)
{
    return BAD_INPUT(error, "the checkpoint's minds do not fit this run; use an earlier one");
}

bool minds_restore(Team *team, uint32_t saved_run, MindsReading *reading, ShoalError *error)
{
    const SavedMinds *minds = reading->minds;
    team_forget(team);
    if (reading->teams == minds->teams.count || minds->teams.items[reading->teams].run != saved_run)
        return true;
    ShoalError own = {SHOAL_OK, ""};
    if (restore_team(team, minds->teams.items[reading->teams++], reading, &own))
        return true;
    error_set(error, own.status, "%s", own.message);
    return own.status == SHOAL_OK && refuse(error);
}

bool minds_check_all_read(const MindsReading *reading, ShoalError *error)
{
    return reading->teams == reading->minds->teams.count || refuse(error);
}
