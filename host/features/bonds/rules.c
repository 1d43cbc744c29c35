/* From the codes of a scene's connectors and its table of pairs, to the rules on the device. */
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "features/bonds/bonds.h"

/* A narrower well is beyond 32-bit poses. */
#define LEAST_WELL_ANGLE 1e-3
#define LEAST_WELL_RANGE 1e-7

enum {
    MOST_SUGGESTED = 256
};

static int compare_codes(const void *a, const void *b)
{
    return strcmp(((const BondCode *)a)->name, ((const BondCode *)b)->name);
}

static BondCode *find_code(const Bonds *bonds, const char *name)
{
    return name && bonds->code_count ? bsearch(&(BondCode){.name = name}, bonds->codes,
                                               bonds->code_count, sizeof(BondCode), compare_codes)
                                     : NULL;
}

BondCode bonds_code(const Bonds *bonds, const char *name)
{
    const BondCode *code = find_code(bonds, name);
    return code ? *code : (BondCode){0};
}

typedef ARRAY_OF(BondCode) Uses;

static void list_uses(const Population *all, Uses *uses)
{
    for (size_t m = 0; m < all->module_count; m++) {
        const Mechanism *own = module_mechanism(&all->modules[m]);
        for (size_t i = 0; population_starts_setup(all, m) && i < own->connector_count; i++) {
            const BondCode use = {module_code(&all->modules[m], i),
                                  .pull_range = own->connectors[i].pull_range};
            if (use.name)
                ARRAY_ADD(uses, use);
        }
    }
}

bool bonds_gather_codes(Bonds *bonds, ShoalScene *scene, ShoalError *error)
{
    Uses uses = {0};
    list_uses(&scene->population, &uses);
    if (!uses.items)
        return array_check(&uses.any, error);
    if (!scene_adopt(scene, uses.items, error) || !array_check(&uses.any, error))
        return false;
    BondCode *codes = bonds->codes = uses.items;
    qsort(codes, uses.count, sizeof *codes, compare_codes);
    FOR_EACH_ITEM (BondCode, use, &uses) {
        if (bonds->code_count == 0 || compare_codes(use, &codes[bonds->code_count - 1]) != 0)
            codes[bonds->code_count++] = *use;
        BondCode *code = &codes[bonds->code_count - 1];
        code->number = (uint32_t)bonds->code_count;
        code->pull_range = fmax(code->pull_range, use->pull_range);
    }
    return true;
}

static bool check_known(const Bonds *bonds, const char *name, ShoalError *error)
{
    if (find_code(bonds, name))
        return true;
    const char *names[MOST_SUGGESTED];
    size_t count = 0;
    for (; count < bonds->code_count && count < MOST_SUGGESTED; count++)
        names[count] = bonds->codes[count].name;
    const char *nearest = choice_nearest(name, names, count);
    return nearest
               ? BAD_INPUT(error, "no connector has the code \"%.60s\"; did you mean \"%s\"?", name,
                           nearest)
               : BAD_INPUT(error,
                           "no connector has the code \"%.60s\"; give one that \"code\", or set "
                           "a robot's \"codes\"",
                           name);
}

static bool add_rule(Bonds *bonds, BondCode *own, const BondCode *other, const BondPair *pair,
                     ShoalError *error)
{
    for (uint32_t i = own->first_rule; i < own->end_rule; i++)
        if (bonds->rules[i].code == other->number)
            return BAD_INPUT(error, "\"%s\" and \"%s\" are paired already; remove one of the two",
                             pair->a, pair->b);
    const bool is_well = pair->energy != 0;
    const double range =
        pair->pull_range == BOND_AUTO ? fmax(own->pull_range, other->pull_range) : pair->pull_range;
    if (is_well ? range < LEAST_WELL_RANGE : pair->pull > 0 && range == 0)
        return BAD_INPUT(error, "has %s but no \"pull_range\" to act over; add one",
                         is_well ? "an \"energy\"" : "a \"pull\"");
    if (is_well && pair->angle > 0 && pair->angle < LEAST_WELL_ANGLE)
        return BAD_INPUT(error, "\"angle\" must be 0 for any, or at least %g rad",
                         LEAST_WELL_ANGLE);
    const double sine = sin(pair->angle / 2);
    bonds->rules[own->end_rule++] = (BondRule){
        .code = other->number,
        .turn = pair->turn,
        .pull = (float)pair->pull,
        .pull_range = (float)pair->pull_range,
        .break_force = (float)pair->break_force,
        .break_torque = (float)pair->break_torque,
        .energy = (float)pair->energy,
        .per_range2 = is_well ? (float)(1 / (range * range)) : 0,
        .per_turn2 = is_well && sine > 0 ? (float)(1 / (sine * sine)) : 0,
    };
    own->reach = fmax(own->reach, is_well ? WELL_MARGIN * range : pair->pull_range);
    return true;
}

static bool add_pair(Bonds *bonds, const BondPair *pair, ShoalError *error)
{
    if (!check_known(bonds, pair->a, error) || !check_known(bonds, pair->b, error))
        return false;
    BondCode *a = find_code(bonds, pair->a), *b = find_code(bonds, pair->b);
    return add_rule(bonds, a, b, pair, error) && (a == b || add_rule(bonds, b, a, pair, error));
}

/* Leaves each code an empty span with room for its rules. */
static void make_room(Bonds *bonds, const BondPair *pairs, size_t count)
{
    for (const BondPair *pair = pairs; pair < pairs + count; pair++) {
        BondCode *a = find_code(bonds, pair->a), *b = find_code(bonds, pair->b);
        if (a && b) {
            a->end_rule++;
            b->end_rule += a != b;
        }
    }
    for (size_t i = 0; i < bonds->code_count; i++) {
        BondCode *code = &bonds->codes[i];
        code->first_rule = (uint32_t)bonds->rule_count;
        bonds->rule_count += code->end_rule;
        code->end_rule = code->first_rule;
    }
}

bool bonds_make_rules(Bonds *bonds, const BondPair *pairs, size_t count, const JsonNode *list,
                      ShoalScene *scene, ShoalError *error)
{
    make_room(bonds, pairs, count);
    if (!(bonds->rules = scene_allocate(scene, bonds->rule_count * sizeof(BondRule), error)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_pair(bonds, &pairs[i], error)) {
            const JsonNode node = json_item(list, NULL, i);
            json_locate_error(&node, error);
            return false;
        }
    return true;
}
