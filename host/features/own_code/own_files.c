#include "features/own_code/own_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "model/own_code.h"

typedef struct OwnFiles {
    const char *paths[MOST_OWN_FILES];
    uint32_t count;
} OwnFiles;

bool own_file_read(OwnFile *file, const char *name, const char *function, const char *signature,
                   ShoalScene *owner, ShoalError *error)
{
    file->path = scene_resolve_path(owner, name, error);
    char *text = file->path ? own_code_read(file->path, error) : NULL;
    if (!text || !scene_adopt(owner, text, error))
        return false;
    file->text = text;
    file->line = own_code_find(file->path, text, function, signature, error);
    return file->line > 0;
}

bool own_file_enlist(OwnFile *file, ShoalScene *scene, ShoalError *error)
{
    OwnFiles *all = scene_record(scene, &own_code_feature);
    if (!all && !(all = scene_add_record(scene, &own_code_feature, sizeof *all, error)))
        return false;
    if (all->count == MOST_OWN_FILES)
        return BAD_INPUT(error, "%s: a scene holds %u files of OpenCL C at most", file->path,
                         MOST_OWN_FILES);
    file->number = all->count++;
    all->paths[file->number] = file->path;
    text_printf(&scene->identity, "digest of OpenCL file %u=%016" PRIx64 "\n", all->count,
                hash_bytes(HASH_START, file->text, strlen(file->text)));
    return true;
}

uint32_t own_file_place(const OwnFile *file)
{
    return file->number << FAULT_FILE_SHIFT | file->line;
}

void own_file_append(Text *postlude, const OwnFile *file, const char *type, const char *parameter,
                     const char *guard)
{
    char call[128];
    snprintf(call, sizeof call, "may_turn_again(%s, OWN_PLACE)", guard);
    text_printf(postlude, "#undef OWN_PLACE\n#define OWN_PLACE (%uu | __LINE__)\n",
                file->number << FAULT_FILE_SHIFT);
    own_code_append(postlude, file->path, file->text, call, type, parameter);
}

static bool plan_faults(const ShoalScene *scene, ScenePlan *plan, ShoalError *error)
{
    (void)error;
    if (scene_record(scene, &own_code_feature)) {
        plan_option(&plan->batch, "WITH_OWN_CODE");
        plan->batch.lengths[FIELD_own_faults] = 1;
    }
    return true;
}

_Static_assert(MOST_OWN_TURNS == 100000, "a message below gives the number");
static const char *const causes[] = {
    [FAULT_NOT_FINITE] = "the force, torque or flow is not finite; look for a division by zero",
    [FAULT_STATE] = "there is no such state; use STATE_ and the name of one",
    [FAULT_CONNECTOR] = "the module has no such connector; they go from 0 to self->connectors - 1",
    [FAULT_DOCKING] = "the mode must be DOCKING_OFF, DOCKING_ON or DOCKING_GRAB",
    [FAULT_MESSAGE] = "a message must be from 1 to 127",
    [FAULT_MOTOR] = "the module has no motor on such a joint; use JOINT_ and the name of one",
    [FAULT_TARGET] = "a motor needs a mode such as MOTOR_POSITION, and a finite target below 1e12",
    [FAULT_TIMER] = "a timer's seconds must be a number, and not negative",
    [FAULT_LOOP] = "this loop does not end; one call may take 100,000 turns in all",
};

static bool check_no_fault(const Survey *survey, ShoalError *error)
{
    const OwnFiles *all = scene_record(survey->scene, &own_code_feature);
    const uint32_t world = batch_world(survey->batch, survey->run);
    const WorldState *state = &survey->batch->worlds[world];
    if (!all || state->end != END_OWN_FAULT)
        return true;
    const uint32_t *faults = storage_fetch(&survey->batch->storage, FIELD_own_faults, error);
    if (!faults)
        return false;
    const uint32_t cause = faults[world] >> FAULT_CAUSE_SHIFT,
                   file = (faults[world] >> FAULT_FILE_SHIFT) % MOST_OWN_FILES;
    if (cause == FAULT_NONE || cause > FAULT_LOOP || file >= all->count)
        return true; /* It is another's, such as a strategy's. */
    return BAD_INPUT(error, "%s:%u: %s", all->paths[file], faults[world] % (1u << FAULT_FILE_SHIFT),
                     causes[cause]);
}

const Feature own_code_feature = {.plan = plan_faults, .check = check_no_fault};
