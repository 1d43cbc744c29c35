/* The scene's "bonds". */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/hash.h"
#include "features/bonds/bonds.h"
#include "features/bonds/clusters.h"
#include "model/identity.h"

#define STRENGTH(member, unit, high, help)                                                         \
    PARAMETER_ROW(BondPair, member, NUMBER, unit, PARAMETER_AUTO, 0, high, help)

static const Parameter pair_rows[] = {
    STRENGTH(pull, "N", 1e9, "Of its magnets, at no distance; auto is the connectors' mean"),
    STRENGTH(pull_range, "m", 1e3,
             "Where the pull or the well ends; auto is the connectors' longer"),
    STRENGTH(break_force, "N", MECHANISM_UNLIMITED,
             "That breaks its dock; auto is the weaker connector's"),
    STRENGTH(break_torque, "N.m", MECHANISM_UNLIMITED, "Likewise"),
    PARAMETER_ROW(BondPair, turn, INTEGER, "", PARAMETER_AUTO, 0, 359,
                  "The only turn in which it fits, as in a connection; auto is any"),
    PARAMETER_ROW(BondPair, energy, NUMBER, "J", "0", -1e9, 1e9,
                  "Of a reversible bond, in place of a dock; below 0 it repels"),
    PARAMETER_ROW(BondPair, angle, NUMBER, "rad", "45deg", 0, M_PI,
                  "The misfit at which its well ends; 0 is any"),
};

static const Parameter bonds_rows[] = {
    PARAMETER_ROW(Bonds, gap, NUMBER, "m", PARAMETER_AUTO, 0, 1e3,
                  "Parts this near count as bonded too; auto counts only connectors"),
};

const ParameterTable bond_pair_parameters = {pair_rows, COUNT_OF(pair_rows)};
const ParameterTable bonds_parameters = {bonds_rows, COUNT_OF(bonds_rows)};

static bool is_auto(const JsonNode *node)
{
    return cJSON_IsString(node->value) && choice_matches(node->value->valuestring, PARAMETER_AUTO);
}

/* Over what `pair` has. A pull or a turn of 0 is a value, so "auto" cannot be stored as that. */
static bool read_settings(const JsonObject *object, BondPair *pair, ShoalError *error)
{
    static const char *const dock_keys[] = {"pull", "break_force", "break_torque"};
    if (!json_object_read(object, pair, error))
        return false;
    for (const Parameter *row = pair_rows; row < pair_rows + COUNT_OF(pair_rows); row++) {
        const JsonNode node = json_object_member(object, row->about.name);
        if (is_auto(&node))
            parameter_store(row, pair, (double[]){BOND_AUTO});
    }
    for (size_t i = 0; pair->energy != 0 && i < COUNT_OF(dock_keys); i++)
        if (json_object_member(object, dock_keys[i]).value)
            return JSON_BAD_INPUT(
                object->node, error,
                "has both an \"energy\" and a \"%s\", but a reversible bond never "
                "docks; remove \"%s\", or set \"energy\" to 0",
                dock_keys[i], dock_keys[i]);
    return true;
}

static bool read_code(const JsonNode *node, const char **code, ShoalError *error)
{
    if (!node->value)
        return JSON_BAD_INPUT(node, error, "missing; give a connector's code");
    *code = node->value->valuestring;
    return json_expect(node, cJSON_String, "a code, as a string", error);
}

static bool read_pair(const JsonNode *node, BondPair *pair, ShoalError *error)
{
    static const char *const other_keys[] = {"a", "b", NULL};
    JsonNode a, b;
    if (cJSON_IsObject(node->value)) {
        JsonObject object;
        if (!json_object_open(&object, node, &bond_pair_parameters, other_keys, error) ||
            !read_settings(&object, pair, error))
            return false;
        a = json_object_member(&object, "a");
        b = json_object_member(&object, "b");
    } else if (cJSON_GetArraySize(node->value) == 2) {
        a = json_item(node, node->value->child, 0);
        b = json_item(node, node->value->child->next, 1);
    } else {
        return JSON_BAD_INPUT(
            node, error, "expected two codes, as [\"A\", \"B\"] or {\"a\": \"A\", \"b\": \"B\"}");
    }
    return read_code(&a, &pair->a, error) && read_code(&b, &pair->b, error);
}

static void note_identity(ShoalScene *scene, const BondPair *pairs, size_t count)
{
    uint64_t hash = HASH_START;
    for (const BondPair *pair = pairs; pair < pairs + count; pair++) {
        const double values[] = {pair->pull,         pair->pull_range, pair->break_force,
                                 pair->break_torque, pair->energy,     pair->angle,
                                 pair->turn};
        hash = hash_bytes(hash, pair->a, strlen(pair->a) + 1);
        hash = hash_bytes(hash, pair->b, strlen(pair->b) + 1);
        hash = hash_numbers(hash, values, COUNT_OF(values));
    }
    if (count > 0)
        text_printf(&scene->identity, "digest of bonds=%016" PRIx64 "\n", hash);
}

static bool read_pairs(const JsonObject *object, Bonds *bonds, ShoalScene *scene, ShoalError *error)
{
    const JsonNode list = json_object_member(object, "pairs");
    BondPair usual = {0};
    if (!parameter_table_set_defaults(&bond_pair_parameters, &usual, error))
        return false;
    usual.pull = usual.pull_range = usual.break_force = usual.break_torque = usual.turn = BOND_AUTO;
    if (!read_settings(object, &usual, error))
        return false;
    for (size_t i = 0; !list.value && i < COUNT_OF(pair_rows); i++)
        if (object->values[i])
            return JSON_BAD_INPUT(object->node, error,
                                  "has \"%s\" but no \"pairs\" for it to apply to; give the "
                                  "connectors codes, and list those that bond",
                                  object->keys[i]);
    if (!list.value)
        return true;
    if (!json_expect(&list, cJSON_Array, "a list such as [[\"A\", \"B\"]]", error))
        return false;
    BondPair *pairs = allocate((size_t)cJSON_GetArraySize(list.value), sizeof *pairs, error);
    size_t count = 0;
    bool ok = pairs;
    for (const cJSON *item = list.value->child; ok && item; item = item->next, count++) {
        const JsonNode node = json_item(&list, item, count);
        pairs[count] = usual;
        ok = read_pair(&node, &pairs[count], error);
    }
    ok = ok && bonds_make_rules(bonds, pairs, count, &list, scene, error);
    if (ok)
        note_identity(scene, pairs, count);
    free(pairs);
    return ok;
}

static bool read_measuring(const JsonObject *object, Bonds *bonds, ShoalScene *scene,
                           ShoalError *error)
{
    const JsonNode gap = json_object_member(object, "gap"),
                   structure = json_object_member(object, "structure");
    bonds->has_gap = gap.value && !is_auto(&gap);
    if (gap.value && !json_read_value(&gap, bonds_rows, bonds, error))
        return false;
    if (!bonds->has_gap && scene->population.connector_count == 0)
        return JSON_BAD_INPUT(object->node, error,
                              "the scene has no connectors to bond; add some, or give a \"gap\" to "
                              "count parts that touch");
    SceneParts parts = {0};
    const bool ok =
        !structure.value ||
        (structure_read(&structure, scene, &bonds->structure, error) &&
         parts_list(&parts, scene, error) &&
         (bonds->structure.size <= parts.count ||
          JSON_BAD_INPUT(&structure, error, "has %zu parts, but the scene only %zu; add more",
                         bonds->structure.size, parts.count)));
    parts_free(&parts);
    return ok;
}

bool bonds_read(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    static const char *const other_keys[] = {"pairs", "gap", "structure", NULL};
    Bonds codes = {0};
    if (!bonds_gather_codes(&codes, scene, error))
        return false;
    if (!node->value && codes.code_count == 0)
        return true;
    Bonds *bonds = scene_add_record(scene, &bonds_feature, sizeof *bonds, error);
    if (!bonds)
        return false;
    *bonds = codes;
    JsonObject object;
    if (node->value &&
        !(json_object_open(&object, node, &bond_pair_parameters, other_keys, error) &&
          read_pairs(&object, bonds, scene, error) && read_measuring(&object, bonds, scene, error)))
        return false;
    if (bonds->code_count > 0 && bonds->rule_count == 0)
        scene_warn(
            scene,
            "connectors have codes such as \"%s\", but \"bonds\" lists no \"pairs\", so they "
            "bond to nothing",
            bonds->codes->name);
    return true;
}
