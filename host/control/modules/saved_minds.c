#include "control/modules/saved_minds.h"

#include "base/cursor.h"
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

static void save_team(const Team *team, SavedMinds *minds)
{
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

void minds_save(const Controllers *controllers, SavedMinds *minds)
{
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++)
        if (controllers->teams[run])
            save_team(controllers->teams[run], minds);
}

static bool has_end(const Team *team, uint32_t module, uint32_t connector, bool is_radio)
{
    return module < team_population(team)->module_count &&
           (is_radio || shoal_module_part_name(&team->modules[module], SHOAL_CONNECTOR, connector));
}

/* How much of each list has been restored. */
typedef struct Reading {
    const SavedMinds *minds;
    size_t letters, modules, actions;
    Cursor contents, memory;
} Reading;

static bool restore_letter(Team *team, Reading *reading, ShoalError *error)
{
    if (reading->letters == reading->minds->letters.count)
        return false;
    const Envelope own = reading->minds->letters.items[reading->letters++];
    const char *data = own.size ? cursor_take(&reading->contents, own.size) : "";
    return data && has_end(team, own.receiver, own.connector, own.connector == BY_RADIO) &&
           has_end(team, own.sender, own.sender_connector, own.connector == BY_RADIO) &&
           post_add(&team->post, own, data, error);
}

static bool restore_module(Team *team, Reading *reading, ShoalError *error)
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

static bool restore_team(Controllers *controllers, SavedTeam head, Reading *reading,
                         ShoalError *error)
{
    if (!controllers->teams || head.run >= controllers->batch->run_count ||
        head.arrived > head.letters)
        return false;
    Team *team = controllers_team(controllers, (uint32_t)head.run, error);
    bool ok = team;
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

static void forget(Team *team)
{
    post_free(&team->post);
    for (size_t i = 0; i < team_population(team)->module_count; i++) {
        shoal_module_cancel(&team->modules[i]);
        if (team->modules[i].memory_size)
            memset(team->modules[i].memory, 0, team->modules[i].memory_size);
    }
}

bool minds_restore(Controllers *controllers, const SavedMinds *minds, ShoalError *error)
{
    controllers->stamp++;
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++)
        if (controllers->teams[run])
            forget(controllers->teams[run]);
    ShoalError own = {SHOAL_BAD_INPUT,
                      "the checkpoint's minds do not fit this run; use an earlier one"};
    Reading reading = {minds, .contents = {minds->contents.items, minds->contents.count},
                       .memory = {minds->memory.items, minds->memory.count}};
    FOR_EACH_ITEM (const SavedTeam, head, &minds->teams)
        if (!restore_team(controllers, *head, &reading, &own)) {
            error_set(error, own.status, "%s", own.message);
            return false;
        }
    return true;
}
