#include "io/checkpoint/version1.h"

#include <string.h>

/* Each member follows the last with no gap, so its offset is worked out. */
/* clang-format off */
#define BYTES(name, count) {name, SCALAR_U8, 0, count}
#define WORDS(name, count) {name, SCALAR_U32, 0, sizeof(uint32_t) * (count)}
#define FLOATS(name, count) {name, SCALAR_F32, 0, sizeof(float) * (count)}
#define INTEGERS(name, count) {name, SCALAR_I32, 0, sizeof(int32_t) * (count)}
#define WORD(name) WORDS(name, 1)
#define FLOAT(name) FLOATS(name, 1)
#define LONG(name) {name, SCALAR_U64, 0, sizeof(uint64_t)}
#define DOUBLE(name) {name, SCALAR_F64, 0, sizeof(double)}
#define OLD(old_name, name, size, ...)                                                             \
    {old_name, {name, size, (const Quantity[]){__VA_ARGS__}, COUNT_OF(((Quantity[]){__VA_ARGS__}))}}

static const struct OldType {
    const char *name;
    RecordType type;
} old_types[] = {
    OLD("worlds", "world", 128,
        WORD("step"), WORD("end"), WORD("is_stepping"), WORD("pairs_are_stale"),
        WORD("must_repeat"), WORD("failed_attempts"), WORD("pair_count"), WORD("contact_count"),
        WORD("found_overlap"), WORD("last_overlap"), WORD("peak_overlap"), FLOAT("skin_scale"),
        WORD("mover_count"), WORD("sleeper_count"), WORD("held_count"), WORD("vacant_count"),
        WORD("is_jammed"), WORD("stays_jammed"), WORDS("unused", 8), /* A user's drag; the lead. */
        WORD("joint_count"), WORD("last_gap"), WORD("peak_gap"), WORD("noise_seed"),
        BYTES("refinement.halvings", 1), BYTES("refinement.substep_rung", 1),
        BYTES("refinement.iteration_rung", 1), BYTES("unused", 1), WORD("progress")),
    OLD("gauges", "gauge", 160,
        FLOATS("allowance", 4), WORDS("readings", 11), WORDS("stride_sum", 2), WORD("jolted_count"),
        WORD("is_shaken"), WORD("has_new_paths"), WORD("forgets_paths"), WORD("is_surveyed"),
        WORD("keeps_slices"), WORD("window_steps"), FLOATS("last_needs", 3), FLOATS("sag_needs", 3),
        FLOATS("buckling_needs", 3), FLOAT("peak_buckling"), FLOAT("peak_need"), FLOAT("peak_turn"),
        WORD("most_substeps"), WORD("work"), FLOAT("last_blow"), WORD("last_rung")),

    OLD("role",          "body.role",          4,  INTEGERS("", 1)),
    OLD("position",      "body.position",      16, FLOATS("", 4)),
    OLD("position_low",  "body.position_low",  16, FLOATS("", 4)),
    OLD("orientation",   "body.orientation",   16, FLOATS("", 4)),
    OLD("velocity",      "body.velocity",      16, FLOATS("", 3)),
    OLD("spin",          "body.spin",          16, FLOATS("", 4)),
    OLD("speed2_sum",    "body.speed2_sum",    4,  FLOAT("")),
    OLD("speed2_excess", "body.speed2_excess", 4,  FLOAT("")),
    OLD("nudges",        "body.nudge",         16, FLOATS("", 4)),
    OLD("is_stuck",      "body.is_stuck",      4,  WORD("")),
    OLD("load_paths",    "body.load_path",     32, FLOATS("sums", 4), WORDS("offers", 4)),
    OLD("last_speeds",   "body.last",          32, FLOATS("velocity", 4), FLOATS("spin", 4)),

    OLD("odometer",      "cache.odometer",     4,  FLOAT("")),
    OLD("slack",         "cache.slack",        4,  FLOAT("")),
    OLD("knock",         "cache.knock",        4,  FLOAT("")),
    OLD("first_memory",  "cache.first_contact", 4, WORD("")),
    OLD("pairs",         "cache.pair",         16, WORD("a"), WORD("b"), WORD("key"), FLOAT("due")),
    OLD("memories",      "cache.contact",      96, FLOATS("point", 16), FLOATS("y", 4), WORD("key"),
        WORD("part_and_colour"), WORD("next"), FLOAT("earned")),
    OLD("last_normals",  "cache.last_normals", 16, FLOATS("", 4)),
    OLD("last_torques",  "cache.last_torques", 16, FLOATS("", 4)),
    OLD("rest_steps",    "cache.rest_steps",   4,  WORD("")),
    OLD("island",        "cache.island",       4,  WORD("")),
    OLD("is_held",       "cache.is_held",      4,  WORD("")),

    OLD("joints", "joint", 208,
        FLOATS("parent_anchor", 4), FLOATS("parent_frame", 4), FLOATS("child_anchor", 4),
        FLOATS("child_frame", 4), FLOATS("misfit_shift", 4), FLOATS("misfit_turn", 4),
        FLOATS("force", 4), FLOATS("torque", 4), WORD("kind"), WORD("parent"), WORD("child"),
        WORD("age"), FLOAT("coordinate"), FLOAT("rate"), FLOAT("effort"), FLOATS("impulse", 9),
        FLOATS("drag", 4)),
    OLD("commands", "motor", 32,
        WORD("mode"), FLOAT("value"), FLOAT("amplitude"), WORD("phase"), WORD("rate"),
        WORD("first_point"), WORD("point_count"), WORD("is_stepped")),
    OLD("gear_impulses", "gear_impulses", 4, FLOAT("")),
    OLD("docking",       "docking",       4, WORD("")),
    OLD("ports",         "port",          8, WORD("partner"), WORD("pause")),

    OLD("tanks", "tank", 128,
        WORD("placed"), WORD("last_lock_step"), WORDS("sink_count", 3), WORD("request_count"),
        WORD("absent_cubes"), WORD("first_gap"), WORDS("absent_steps", 2), WORD("spawn_site_count"),
        WORD("correct"), WORD("missing"), WORD("is_reversed"), WORD("open_rank"),
        WORD("queue_length"), WORD("open_entry"), WORD("opened_step"), WORD("stage"),
        WORD("stage_step"), WORD("kept"), WORD("released"), WORD("faults"), WORD("fault_total"),
        WORD("setback"), WORD("is_damaged"), FLOAT("waited_steps"), WORD("waited_cells"),
        WORD("next_review"), WORD("clearings"), WORD("patience")),
    OLD("cells",        "cells",        4,   WORD("")),
    OLD("sinks",        "sink",         16,  FLOATS("centre", 3), WORD("cell")),
    OLD("sink_tree",    "sink_tree",    128, INTEGERS("sum", 32)),
    OLD("absent_cubes", "absent_cubes", 4,   WORD("")),
    OLD("locks",        "lock",         8,   WORD("cell"), WORD("step")),
    OLD("sink_queue",   "sink_queue",   4,   WORD("")),
    OLD("health",       "health",       4,   WORD("")),

    /* These lay within the sections "minds" and "particles". */
    OLD("Team", "", 40,
        LONG("run"), LONG("serial"), LONG("arrived"), LONG("letters"), LONG("modules")),
    OLD("Envelope", "", 40,
        LONG("due"), LONG("serial"), WORD("receiver"), WORD("connector"), WORD("sender"),
        WORD("sender_connector"), WORD("size"), WORD("is_packed")),
    OLD("Module", "", 24, LONG("number"), LONG("memory_size"), LONG("actions")),
    OLD("Action", "", 48,
        WORD("kind"), WORD("part"), WORD("with_next"), WORD("has_begun"), LONG("steps"),
        LONG("first_step"), DOUBLE("from"), DOUBLE("to")),
    OLD("Sample", "", 32, FLOATS("position", 4), FLOATS("velocity", 4)),
    OLD("Haste", "", 48,
        WORD("rung"), WORDS("readings", 4), BYTES("has_repeated", 1), BYTES("last_rung", 1),
        BYTES("unused", 2), WORD("calm_steps"), FLOAT("peak_need"), FLOATS("last_loads", 2),
        FLOAT("widening"), WORD("next_widening")),
    OLD("char",     "", 1,  BYTES("", 1)),
    OLD("uint32_t", "", 4,  WORD("")),
    OLD("float",    "", 4,  FLOAT("")),
    OLD("Float4",   "", 16, FLOATS("", 4)),
};
/* clang-format on */

static const RecordType *find_type(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(old_types); i++)
        if (strcmp(old_types[i].name, name) == 0)
            return &old_types[i].type;
    return NULL;
}

/* An earlier release's records may be shorter. */
void version1_split(const Section *old, Sections *sections)
{
    const RecordType *type = find_type(old->name.text);
    if (!type || !*type->name || old->item_size > type->size) {
        ARRAY_ADD(sections, *old);
        return;
    }
    Section part = *old;
    size_t offset = 0;
    for (size_t i = 0; i < type->count; offset += type->quantities[i++].size) {
        part.name = section_name(type, &type->quantities[i]);
        part.quantity = type->quantities[i];
        part.quantity.offset = offset;
        if (*part.name.text && offset + part.quantity.size <= old->item_size)
            ARRAY_ADD(sections, part);
    }
}

static void convert(const RecordType *from, const char *old, const RecordType *to, char *record)
{
    for (const Quantity *was = from->quantities; was < from->quantities + from->count; was++) {
        for (const Quantity *now = to->quantities; now < to->quantities + to->count; now++)
            if (!strcmp(was->name, now->name) && was->scalar == now->scalar)
                memcpy(record + now->offset, old, was->size < now->size ? was->size : now->size);
        old += was->size;
    }
}

bool version1_take(const char *name, Cursor *cursor, size_t count, RecordList list)
{
    const RecordType *old = find_type(name);
    const size_t first = list.records->count;
    if (count > cursor->left / old->size)
        return false;
    array_append(list.records, NULL, count, list.type->size);
    const char *items = cursor_take(cursor, count * old->size);
    for (size_t i = first; items && i < list.records->count; i++, items += old->size)
        convert(old, items, list.type, (char *)list.records->items + i * list.type->size);
    return !list.records->failed;
}
