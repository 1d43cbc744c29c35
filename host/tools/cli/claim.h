/* The one rule for outputs: never replace an input, a file of another kind, or more work with less,
 * unless --force says so. A command claims each output after it has read its inputs, and before it
 * simulates. Every function takes a NULL claim, for a flag that was not given, and does nothing. */
#ifndef SHOAL_CLI_CLAIM_H
#define SHOAL_CLI_CLAIM_H

#include "tools/cli/arguments.h"
#include "tools/cli/output_kinds.h"

/* clang-format off */
#define FORCE_FLAG {"--force", NULL, "Replace an input, another kind of file, or more work"}
/* clang-format on */

typedef struct Claim Claim;

/* Starts to note which files are read, and ends all claims. */
void claims_begin(void);
void claims_end(void);

/* Fails if the path cannot be written, breaks the rule, or is claimed by this command or another.
 */
bool claim_stake(Claim **claim, const Arguments *arguments, const char *flag,
                 const OutputKind *kind, ShoalError *error);
const char *claim_path(const Claim *claim);
/* Whether something is there that only --force would let less work replace. */
bool claim_is_guarded(const Claim *claim);
/* For a folder within a claimed one, which will get files of the same names. */
bool claim_check_part(const Claim *claim, const char *part, ShoalError *error);
/* `planned` is the most that the command will do. */
bool claim_check_work(const Claim *claim, Work planned, ShoalError *error);

typedef enum Finale {
    FINALE_FINISHED,
    FINALE_INTERRUPTED, /* It replaces only what is known to hold less work. */
    FINALE_FAILED       /* It is always set aside, so that nobody takes it for a result. */
} Finale;

/* Whether tanks that have ended did less than was planned, as an interrupted run does. */
static inline bool falls_short(size_t burst_runs, size_t cut_off_runs, double duration)
{
    return burst_runs > 0 || (cut_off_runs > 0 && duration == 0);
}

typedef struct Harvest {
    Finale finale;
    Work work;
    bool (*save)(const void *context, const char *path, ShoalError *error);
    const void *context;
} Harvest;

/* Saves at the path if the rule allows, else in a new folder that a warning names. If the path
 * cannot be written it fails, but still saves in such a folder. */
bool claim_save(Claim *claim, Harvest harvest, ShoalError *error);
/* Whether the last save went to the path itself. */
bool claim_is_fulfilled(const Claim *claim);

/* For an output that grows as the command runs: where to write it. That is beside a guarded path,
 * until claim_publish calls the harvest's `save` to move it, with that place as its context. */
const char *claim_stage(Claim *claim, ShoalError *error);
bool claim_is_staged(const Claim *claim);
bool claim_publish(Claim *claim, Harvest harvest, ShoalError *error);

#endif
