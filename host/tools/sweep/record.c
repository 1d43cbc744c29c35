#include "tools/sweep/record.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/hash.h"
#include "geometry/shape.h"

#define SCENE_MARK "scene "
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
/* Stands for a space in a label, which is one word of the line. */
#define BLANK '~'

enum {
    CHECKSUM_LENGTH = 16,
    LEAST_ITEM_LENGTH = 8 /* Four numbers and their spaces. */
};

static void write_scene(const Record *record, Text *lines)
{
    const ShoalRun *run = &record->run;
    text_printf(lines,
                SCENE_MARK "%016" PRIx64 " %" PRIu64 " %016" PRIx64 " %" PRIu64 " %.17g %.17g %u ",
                record->identity, run->seed, run->state_hash, run->steps, run->simulated_seconds,
                run->peak_penetration, record->measure_count);
    for (uint32_t i = 0; i < record->measure_count; i++) {
        const ShoalMeasure *measure = &record->measures[i];
        text_printf(lines, "%s %.17g ", measure->name,
                    isfinite(measure->value) ? measure->value : NAN);
        for (const char *c = measure->label; *c; c++)
            text_printf(lines, "%c", *c == ' ' ? BLANK : *c);
        text_printf(lines, " ");
    }
}

static void write_tank(const Record *record, Text *lines)
{
    const ShoalRun *run = &record->run;
    text_printf(lines, "%016" PRIx64 " %" PRIu64 " %016" PRIx64 " %d %" PRIu64 " %u %u %u %u %u ",
                record->identity, run->seed, run->state_hash, (int)run->end, run->steps,
                run->free_cubes, record->change.kept, record->change.released, run->placed,
                record->path_length);
    text_printf(lines, "%.17g %.17g %.17g %.17g %.17g %.17g ", run->simulated_seconds,
                run->completion, run->seconds_per_cube, run->mean_kinetic_energy,
                run->peak_penetration, record->change.seconds);
    for (const ShoalLock *lock = record->locks; lock < record->locks + run->placed; lock++)
        text_printf(lines, "%.15g %d %d %d ", lock->seconds, lock->cell[0], lock->cell[1],
                    lock->cell[2]);
    for (uint32_t i = 0; i < record->path_length; i++) {
        const double *at = record->path[i].position;
        text_printf(lines, "%.15g %.9g %.9g %.9g ", record->path[i].seconds, at[0], at[1], at[2]);
    }
    const ShoalRepairs *repairs = &record->repairs;
    if (repairs->faults || repairs->clearings)
        text_printf(lines, "%u %u %u ", repairs->faults, repairs->faults_left, repairs->clearings);
}

void record_write(const Record *record, Text *lines)
{
    const size_t start = lines->length;
    (record->measures ? write_scene : write_tank)(record, lines);
    if (!lines->failed)
        text_printf(lines, "%016" PRIx64 "\n",
                    hash_bytes(HASH_START, lines->data + start, lines->length - start));
}

/* A failure is sticky. */
typedef struct Scanner {
    const char *next, *end; /* The byte before `end` is a space. */
    bool failed;
} Scanner;

static bool begin_word(Scanner *scanner)
{
    scanner->failed |= scanner->next >= scanner->end || (unsigned char)*scanner->next <= ' ';
    return !scanner->failed;
}

static void end_word(Scanner *scanner, const char *end, bool is_allowed)
{
    scanner->failed |= !is_allowed || end >= scanner->end || *end != ' ';
    scanner->next = end + 1;
}

static uint64_t take_whole(Scanner *scanner, int base, uint64_t most)
{
    char *end;
    if (!begin_word(scanner))
        return 0;
    const uint64_t value = strtoull(scanner->next, &end, base);
    end_word(scanner, end, value <= most);
    return scanner->failed ? 0 : value;
}

static uint32_t take_count(Scanner *scanner, uint32_t most)
{
    return (uint32_t)take_whole(scanner, 10, most);
}

static double take_number(Scanner *scanner)
{
    char *end;
    if (!begin_word(scanner))
        return 0;
    const double value = strtod(scanner->next, &end);
    end_word(scanner, end, !isinf(value));
    return value;
}

static void take_figures(Scanner *scanner, Record *record)
{
    const uint32_t most_items =
        (uint32_t)fmin((double)(scanner->end - scanner->next) / LEAST_ITEM_LENGTH, UINT32_MAX);
    ShoalRun *run = &record->run;
    record->identity = take_whole(scanner, 16, UINT64_MAX);
    run->seed = take_whole(scanner, 10, UINT64_MAX);
    run->state_hash = take_whole(scanner, 16, UINT64_MAX);
    run->end = (ShoalRunEnd)take_count(scanner, SHOAL_RUN_BURST);
    run->steps = take_whole(scanner, 10, UINT64_MAX);
    run->free_cubes = take_count(scanner, UINT32_MAX);
    record->change.kept = take_count(scanner, UINT32_MAX);
    record->change.released = take_count(scanner, UINT32_MAX);
    run->placed = take_count(scanner, most_items);
    record->path_length = take_count(scanner, most_items);
    run->simulated_seconds = take_number(scanner);
    run->completion = take_number(scanner);
    run->seconds_per_cube = take_number(scanner);
    run->mean_kinetic_energy = take_number(scanner);
    run->peak_penetration = take_number(scanner);
    record->change.seconds = take_number(scanner);
    record->timestep = (float)fmin(run->simulated_seconds / (double)run->steps, FLT_MAX);
}

/* A run that had no fault and no clearing leaves them out. */
static void take_repairs(Scanner *scanner, Record *record)
{
    record->repairs = (ShoalRepairs){.released = record->change.released};
    if (scanner->next >= scanner->end)
        return;
    record->repairs.faults = take_count(scanner, UINT32_MAX);
    record->repairs.faults_left = take_count(scanner, UINT32_MAX);
    record->repairs.clearings = take_count(scanner, UINT32_MAX);
}

static bool take_tank(Scanner *scanner, Record *record, Arena *arena, ShoalError *error)
{
    take_figures(scanner, record);
    if (!(record->locks = arena_allocate(arena, record->run.placed, sizeof(ShoalLock), error)) ||
        !(record->path = arena_allocate(arena, record->path_length, sizeof(PathPoint), error)))
        return false;
    for (uint32_t i = 0; i < record->run.placed; i++) {
        record->locks[i].seconds = take_number(scanner);
        for (int axis = 0; axis < 3; axis++)
            record->locks[i].cell[axis] = (int)take_count(scanner, SHAPE_MAX_EXTENT - 1);
    }
    for (uint32_t i = 0; i < record->path_length; i++) {
        record->path[i].seconds = take_number(scanner);
        for (int axis = 0; axis < 3; axis++)
            record->path[i].position[axis] = take_number(scanner);
    }
    take_repairs(scanner, record);
    return true;
}

/* NULL if memory has run out. */
static char *take_word(Scanner *scanner, Arena *arena, ShoalError *error)
{
    Text word = {0};
    if (begin_word(scanner)) {
        const char *end = memchr(scanner->next, ' ', (size_t)(scanner->end - scanner->next));
        encoding_append_utf8(&word, scanner->next, (size_t)(end - scanner->next));
        end_word(scanner, end, true);
    }
    return arena_take_text(arena, &word, error);
}

/* A name becomes part of a file's. */
static bool take_measure(Scanner *scanner, ShoalMeasure *measure, Arena *arena, ShoalError *error)
{
    const char *name = measure->name = take_word(scanner, arena, error);
    measure->value = take_number(scanner);
    char *label = name ? take_word(scanner, arena, error) : NULL;
    if (!(measure->label = label))
        return false;
    for (char *blank = label; (blank = strchr(blank, BLANK));)
        *blank = ' ';
    scanner->failed |= name[strspn(name, NAME_LETTERS)] || strlen(name) > LONGEST_MEASURE_NAME;
    return true;
}

static bool take_scene(Scanner *scanner, Record *record, Arena *arena, ShoalError *error)
{
    ShoalRun *run = &record->run;
    scanner->next += strlen(SCENE_MARK);
    record->identity = take_whole(scanner, 16, UINT64_MAX);
    run->seed = take_whole(scanner, 10, UINT64_MAX);
    run->state_hash = take_whole(scanner, 16, UINT64_MAX);
    run->steps = take_whole(scanner, 10, UINT64_MAX);
    run->simulated_seconds = take_number(scanner);
    run->peak_penetration = take_number(scanner);
    record->measure_count = take_count(scanner, MOST_RUN_MEASURES);
    bool ok = (record->measures =
                   arena_allocate(arena, record->measure_count, sizeof(ShoalMeasure), error));
    for (uint32_t i = 0; ok && i < record->measure_count; i++)
        ok = take_measure(scanner, &record->measures[i], arena, error);
    return ok;
}

static bool take_record(Scanner *scanner, Record *record, Arena *arena, ShoalError *error)
{
    const bool is_of_scene = strncmp(scanner->next, SCENE_MARK, strlen(SCENE_MARK)) == 0;
    *record = (Record){0};
    return (is_of_scene ? take_scene : take_tank)(scanner, record, arena, error) &&
           ((!scanner->failed && scanner->next == scanner->end) ||
            BAD_INPUT(error, "is not a run"));
}

bool record_read(Record *record, const char *line, size_t length, Arena *arena, ShoalError *error)
{
    if (length <= CHECKSUM_LENGTH || line[length - CHECKSUM_LENGTH - 1] != ' ')
        return BAD_INPUT(error, "is cut short");
    Scanner scanner = {line, line + length - CHECKSUM_LENGTH, false};
    char checksum[CHECKSUM_LENGTH + 1];
    snprintf(checksum, sizeof checksum, "%016" PRIx64,
             hash_bytes(HASH_START, line, length - CHECKSUM_LENGTH));
    if (memcmp(checksum, scanner.end, CHECKSUM_LENGTH) != 0)
        return BAD_INPUT(error, "fails its checksum");
    const locale_t previous = c_locale_enter();
    const bool ok = take_record(&scanner, record, arena, error);
    c_locale_leave(previous);
    return ok;
}
