#include "tools/cli/claim.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/count_of.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/lock_file.h"
#include "tools/cli/aside.h"
#include "tools/cli/warnings.h"

enum {
    MOST_CLAIMS = 5
};

struct Claim {
    const char *flag, *path;
    const OutputKind *kind;
    char resolved[PATH_MAX];
    bool is_stream; /* A pipe or a device, which holds nothing. */
    bool is_forced, is_occupied, made_folder, is_fulfilled, is_set_aside;
    Work held;
    LockFile lock;
    Text aside;
};

static Claim claims[MOST_CLAIMS];
static size_t claim_count;
static Text inputs;

void claims_begin(void)
{
    file_log_reads(&inputs);
}

void claims_end(void)
{
    for (; claim_count > 0; claim_count--) {
        Claim *claim = &claims[claim_count - 1];
        lock_file_drop(&claim->lock);
        if (claim->made_folder)
            rmdir(claim->resolved); /* Only if it is still empty. */
        aside_tidy(&claim->aside);
        text_free(&claim->aside);
    }
    file_log_reads(NULL);
    text_free(&inputs);
}

/* Each file that the claim covers; false past the last. */
static bool file_of(const Claim *claim, size_t index, char path[2 * PATH_MAX])
{
    const char *const *members = claim->kind->members;
    if (members ? !members[index] : index > 0)
        return false;
    snprintf(path, 2 * (size_t)PATH_MAX, "%s%s%s", claim->resolved, members ? "/" : "",
             members ? members[index] : "");
    return true;
}

static bool covers(const Claim *claim, const char *resolved)
{
    char path[2 * PATH_MAX];
    for (size_t i = 0; !claim->is_stream && file_of(claim, i, path); i++)
        if (strcmp(path, resolved) == 0 || file_is_same(path, resolved))
            return true;
    return !claim->is_stream && strcmp(claim->resolved, resolved) == 0;
}

static bool check_alone(const Claim *claim, const Arguments *arguments, ShoalError *error)
{
    for (const Claim *other = claims; other < claim; other++)
        if (covers(other, claim->resolved) || covers(claim, other->resolved))
            return BAD_INPUT(error, "%s: %s is also the file of %s; name another", claim->flag,
                             claim->path, other->flag);
    const char *resumed = arguments_value(arguments, "--resume");
    return !resumed || claim->kind == &output_checkpoint || !covers(claim, resumed) ||
           BAD_INPUT(error, "%s: %s is also the file of --resume; name another", claim->flag,
                     claim->path);
}

/* What it reads is no input of the command. */
static bool survey(const OutputKind *kind, const char *path, Work *work)
{
    file_log_reads(NULL);
    const bool is_of_kind = kind->survey(path, work);
    file_log_reads(&inputs);
    return is_of_kind;
}

static bool check_not_input(const Claim *claim, ShoalError *error)
{
    for (size_t at = 0; at < inputs.length; at += strlen(inputs.data + at) + 1)
        if (covers(claim, inputs.data + at))
            return BAD_INPUT(error,
                             "%s: would replace %s, which this command reads; name another, or "
                             "add --force",
                             claim->flag, inputs.data + at);
    return text_check(&inputs, error);
}

/* A target.txt is a shape like any other, but the tables beside it mean nothing without it. */
static bool check_not_member(const Claim *claim, ShoalError *error)
{
    const char *name = strrchr(claim->resolved, '/') + 1;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(name - claim->resolved), claim->resolved);
    const char *const *member = output_results.members;
    while (*member && strcmp(*member, name) != 0)
        member++;
    return !*member || !survey(&output_results, folder, &(Work){0}) ||
           BAD_INPUT(error, "%s: %s belongs to %s; name another file, or add --force", claim->flag,
                     claim->path, output_results.noun);
}

/* An empty file, as mktemp makes, holds nothing to lose. */
static bool check_kind(Claim *claim, ShoalError *error)
{
    char path[2 * PATH_MAX];
    struct stat status;
    claim->is_occupied = false;
    claim->held = (Work){0};
    for (size_t i = 0; !claim->is_occupied && file_of(claim, i, path); i++)
        claim->is_occupied = stat(path, &status) == 0 && status.st_size > 0;
    if (!claim->is_occupied)
        return true;
    const bool is_same_kind = survey(claim->kind, claim->path, &claim->held);
    if (is_same_kind || !claim->kind->members)
        return is_same_kind ||
               BAD_INPUT(error, "%s: %s exists, and is not %s; name another file, or add --force",
                         claim->flag, claim->path, claim->kind->noun);
    return BAD_INPUT(
        error, "%s: %s has %s, and does not hold %s; name another folder, or add --force",
        claim->flag, claim->path, path + strlen(claim->resolved) + 1, claim->kind->noun);
}

static bool take_lock(Claim *claim, ShoalError *error)
{
    const char *path = claim->resolved, *name = strrchr(path, '/');
    char lock[sizeof claim->lock.path];
    if (claim->kind->members)
        snprintf(lock, sizeof lock, "%s/.shoal.lock", path);
    else
        snprintf(lock, sizeof lock, "%.*s/.shoal-%016" PRIx64 ".lock", (int)(name - path), path,
                 hash_bytes(HASH_START, name, strlen(name)));
    return lock_file_take(&claim->lock, lock) ||
           BAD_INPUT(error, "%s: another shoal is writing %s; wait for it, or name another",
                     claim->flag, claim->path);
}

static bool check_writable(Claim *claim, ShoalError *error)
{
    if (!claim->kind->members)
        return file_check_writable(claim->path, error);
    claim->made_folder = access(claim->path, F_OK) != 0;
    return directory_check_writable(claim->path, error) && directory_make(claim->path, error);
}

bool claim_stake(Claim **staked, const Arguments *arguments, const char *flag,
                 const OutputKind *kind, ShoalError *error)
{
    const char *path = arguments_value(arguments, flag);
    *staked = NULL;
    if (!path)
        return true;
    if (claim_count == MOST_CLAIMS)
        return FAILURE(error, "%s: a command has at most %d outputs", flag, MOST_CLAIMS);
    Claim *claim = *staked = &claims[claim_count++];
    *claim = (Claim){flag, path, kind, .is_stream = !kind->members && file_is_stream(path),
                     .is_forced = arguments_value(arguments, "--force") != NULL};
    if (!check_writable(claim, error) || !file_resolve(path, claim->resolved, error))
        return false;
    return claim->is_stream ||
           (check_alone(claim, arguments, error) && take_lock(claim, error) &&
            (claim->is_forced || (check_not_input(claim, error) && check_not_member(claim, error) &&
                                  check_kind(claim, error))));
}

const char *claim_path(const Claim *claim)
{
    return claim ? claim->path : NULL;
}

bool claim_is_guarded(const Claim *claim)
{
    return claim && claim->is_occupied;
}

bool claim_is_fulfilled(const Claim *claim)
{
    return claim && claim->is_fulfilled;
}

bool claim_check_part(const Claim *claim, const char *part, ShoalError *error)
{
    char path[3 * PATH_MAX];
    const bool is_known = claim->is_forced || claim->is_occupied || !*part;
    for (const char *const *member = claim->kind->members; !is_known && *member; member++) {
        snprintf(path, sizeof path, "%s/%s/%s", claim->path, part, *member);
        if (access(path, F_OK) == 0)
            return BAD_INPUT(error, "%s: would replace %s; name another folder, or add --force",
                             claim->flag, path);
    }
    return true;
}

bool claim_check_work(const Claim *claim, Work planned, ShoalError *error)
{
    if (!claim)
        return true;
    const Work held = claim->held;
    const struct {
        const char *name;
        double held, slack, planned;
    } measures[] = {{"finished runs", held.runs, 0, planned.runs},
                    {"simulated seconds", held.seconds, held.slack, planned.seconds},
                    {"placed cubes", held.cubes, 0, planned.cubes},
                    {"states of bodies", held.states, 0, planned.states},
                    {"rows", held.rows, 0, planned.rows}};
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (measures[i].planned < measures[i].held - measures[i].slack)
            return BAD_INPUT(
                error,
                "%s: %s holds %.8g %s, and this command would leave at most %.8g; name "
                "another, or add --force",
                claim->flag, claim->path, measures[i].held, measures[i].name, measures[i].planned);
    return true;
}

static bool may_replace(const Claim *claim, const Harvest *harvest)
{
    if (harvest->finale != FINALE_INTERRUPTED)
        return harvest->finale == FINALE_FINISHED;
    return !claim->is_occupied ||
           (claim->kind->tells_work && claim_check_work(claim, harvest->work, NULL));
}

static bool set_aside(Claim *claim, const Harvest *harvest, ShoalError *error)
{
    if (claim->is_set_aside && harvest->save(harvest->context, claim->aside.data, NULL))
        return true;
    error_set(error, SHOAL_FAILURE, "%s: cannot make a folder to save it in", claim->path);
    /* What is beside a device is gone after a restart. */
    const int first = claim->is_stream ? ASIDE_IN_CURRENT_FOLDER : ASIDE_BESIDE;
    for (int place = first; place < ASIDE_PLACES; place++) {
        if (!aside_make(claim->resolved, place, &claim->aside))
            continue;
        claim->is_set_aside = harvest->save(harvest->context, claim->aside.data, error);
        if (claim->is_set_aside) {
            warning_give("Left %s as it was; this run's is in %s\n", claim->path,
                         claim->aside.data);
            return true;
        }
        aside_tidy(&claim->aside);
    }
    return false;
}

/* Hours may have passed since the claim, so it looks again at what is there. */
bool claim_save(Claim *claim, Harvest harvest, ShoalError *error)
{
    if (!claim)
        return true;
    const bool is_free = claim->is_forced || claim->is_stream || check_kind(claim, error);
    if (is_free && !may_replace(claim, &harvest))
        return set_aside(claim, &harvest, error);
    claim->is_fulfilled = is_free && harvest.save(harvest.context, claim->path, error);
    if (!claim->is_fulfilled)
        set_aside(claim, &harvest, NULL);
    if (!is_free && error)
        error->status = SHOAL_FAILURE;
    return claim->is_fulfilled;
}

const char *claim_stage(Claim *claim, ShoalError *error)
{
    if (!claim->is_occupied)
        return claim->path;
    if (aside_make(claim->resolved, ASIDE_BESIDE, &claim->aside))
        return claim->aside.data;
    error_set(error, SHOAL_FAILURE, "%s: cannot make a folder beside %s", claim->flag, claim->path);
    return NULL;
}

bool claim_is_staged(const Claim *claim)
{
    return claim && claim->aside.data && !claim->is_fulfilled;
}

bool claim_publish(Claim *claim, Harvest harvest, ShoalError *error)
{
    if (!claim || claim->is_fulfilled)
        return true;
    const char *staged = claim->aside.data;
    const bool moves = staged && may_replace(claim, &harvest);
    claim->is_fulfilled = !staged || (moves && harvest.save(staged, claim->resolved, error));
    if (!claim->is_fulfilled && access(staged, F_OK) == 0)
        warning_give("Left %s as it was; this run's is in %s\n", claim->path, staged);
    return claim->is_fulfilled || !moves;
}
