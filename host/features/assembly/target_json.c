/* A target in a scene, and the species that its cells ask for. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/count_of.h"
#include "base/encoding.h"
#include "base/file.h"
#include "features/assembly/assembly_json.h"
#include "features/assembly/parts.h"
#include "io/shapes/shape_file.h"
#include "io/text/json_names.h"

enum {
    MOST_TEXT_BYTES = 1 << 28
};

static const Parameter species_rows[] = {
    PARAMETER_ROW(Species, density, NUMBER, "kg/m3", PARAMETER_AUTO, 1, 25000,
                  "Of its parts; auto is cube_density"),
    PARAMETER_ROW(Species, count, INTEGER, "", PARAMETER_AUTO, 1, 1 << 24,
                  "Of its free parts; auto shares them out as the target needs them"),
};
const ParameterTable species_parameters = {species_rows, COUNT_OF(species_rows)};

static bool read_symbol(const JsonObject *object, char *symbols, size_t index, ShoalError *error)
{
    const JsonNode node = json_object_member(object, "symbol");
    if (!json_need_string(&node, "a capital letter such as \"A\"", error))
        return false;
    const char *text = node.value->valuestring;
    if (strlen(text) != 1 || *text < 'A' || *text > 'Z' || strchr("SK", *text) ||
        strchr(symbols, *text))
        return JSON_BAD_INPUT(
            &node, error,
            "must be one capital letter that no other species has, and neither S nor K");
    symbols[index] = *text;
    return true;
}

bool species_read(const JsonNode *list, const ShoalTank *tank, ShoalScene *scene, Parts *parts,
                  char *symbols, ShoalError *error)
{
    static const char *const other_keys[] = {"name", "symbol", "colour", NULL};
    static const uint32_t inks[MOST_SPECIES] = {0xf0b030, 0x56b4e9, 0x2bb08c, 0xcc79a7,
                                                0xd55e00, 0x0072b2, 0xf0e442, 0x999999};
    if (list->value &&
        (!cJSON_IsArray(list->value) || cJSON_GetArraySize(list->value) > MOST_SPECIES))
        return JSON_BAD_INPUT(list, error, "expected a list of at most %d", MOST_SPECIES);
    FOR_EACH_JSON_ITEM (item, i, list) {
        Species *own = &parts->species[parts->species_count++];
        JsonObject object;
        own->colour = COLOUR_GIVEN | inks[i];
        if (!json_read_settings(&object, &item, &species_parameters, other_keys, own, error))
            return false;
        const JsonNode name = json_object_member(&object, "name");
        if (!json_read_name(&name, "species", i, scene, &own->name, error) ||
            !read_symbol(&object, symbols, i, error) ||
            !json_read_colour(&object, &own->colour, error))
            return false;
        own->density = own->density > 0 ? own->density : tank->cube_density;
    }
    NameIndex names = NAME_INDEX("species", parts->species, parts->species_count);
    const bool ok = name_index_check_unique(&names, list, error);
    name_index_free(&names);
    return ok;
}

bool species_count(ShoalAssembly *assembly, ShoalError *error)
{
    Parts *parts = &assembly->parts;
    double needs[MOST_SPECIES] = {0}, total = 0;
    for (size_t i = 0; parts->species_count && i < shape_volume(assembly->shape->size); i++)
        for (size_t k = 0; assembly->shape->cells[i] && k < parts->species_count; k++)
            needs[k] += parts->wanted && parts->wanted[i] ? parts->wanted[i] == k + 1
                                                          : 1.0 / (double)parts->species_count;
    for (size_t k = 0; k < parts->species_count; k++) {
        Species *own = &parts->species[k];
        own->count =
            own->count
                ? own->count
                : (int)fmax(round(assembly->free_cubes * needs[k] / (double)assembly->shape->cubes),
                            1);
        total += own->count;
    }
    if (total > 1 && assembly->tank.probe_distance > 0)
        return BAD_INPUT(
            error,
            "\"probe_distance\" starts a single part, so it takes no \"species\"; remove one");
    assembly->free_cubes = parts->species_count ? (uint32_t)total : assembly->free_cubes;
    return true;
}

/* A text shape knows no species. It is read once with plain cubes and seeds in their places, and
 * once with their numbers as priorities. */
static ShoalShape *parse_with_symbols(const char *rows, const char *symbols, bool as_numbers,
                                      const char *name, ShoalError *error)
{
    Text text = {0};
    text_printf(&text, "%s", as_numbers ? "; shoal shape 2\n" : "");
    for (const char *line = rows; *line; line += *line == '\n') {
        const char *start = line + strspn(line, " \t"), *end = line + strcspn(line, "\n");
        const bool is_row = *start != ';' && strncmp(start, "at ", strlen("at ")) != 0;
        for (; line < end; line++) {
            const char *found = is_row && isalpha((unsigned char)*line)
                                    ? strchr(symbols, toupper((unsigned char)*line))
                                    : NULL;
            const char plain = (char)(found ? (islower((unsigned char)*line) ? 'S' : '#') : *line);
            const char number = (char)(found                           ? '1' + (found - symbols)
                                       : isdigit((unsigned char)*line) ? '#'
                                                                       : *line);
            text_append(&text, as_numbers ? &number : &plain, is_row || !as_numbers);
        }
        text_append(&text, "\n", is_row || !as_numbers);
    }
    ShoalShape *shape = text_check(&text, error) ? shoal_shape_parse(text.data, name, error) : NULL;
    text_free(&text);
    return shape;
}

static bool parse_rows(const char *rows, const char *name, ShoalScene *scene, Target *target,
                       ShoalError *error)
{
    if (!(target->shape = parse_with_symbols(rows, target->symbols, false, name, error)) ||
        !*target->symbols)
        return target->shape;
    const size_t volume = shape_volume(target->shape->size);
    ShoalShape *numbered = parse_with_symbols(rows, target->symbols, true, name, error);
    target->wanted = numbered ? scene_allocate(scene, volume, error) : NULL;
    for (size_t i = 0; target->wanted && i < volume; i++)
        target->wanted[i] = shape_priority(numbered, i) == SHAPE_NO_PRIORITY
                                ? 0
                                : (uint8_t)shape_priority(numbered, i);
    shoal_shape_free(numbered);
    return target->wanted;
}

static bool read_listed(const JsonNode *list, ShoalScene *scene, Target *target, ShoalError *error)
{
    Text rows = {0};
    bool ok = true;
    text_append(&rows, "", 0);
    FOR_EACH_JSON_ITEM (item, i, list)
        if (ok && (ok = json_expect(&item, cJSON_String, "a row such as \"S##\"", error)))
            text_printf(&rows, "%s\n", item.value->valuestring);
    ok = ok && text_check(&rows, error) && parse_rows(rows.data, list->path, scene, target, error);
    text_free(&rows);
    return ok;
}

static bool read_named(const char *name, ShoalScene *scene, Target *target, ShoalError *error)
{
    const char *path = scene_resolve_path(scene, name, error);
    const char *ending = strrchr(name, '.');
    if (!path || !*target->symbols || !ending || strcasecmp(ending, ".txt") != 0)
        return path && (target->shape = shape_import_beside(name, path, NULL, error));
    size_t size;
    char *bytes = file_read(path, MOST_TEXT_BYTES, &size, error);
    char *rows = bytes ? encoding_decode(bytes, size, path, error) : NULL;
    const bool ok = rows && parse_rows(rows, path, scene, target, error);
    free(rows);
    free(bytes);
    return ok;
}

bool target_read(const JsonNode *node, ShoalScene *scene, Target *target, ShoalError *error)
{
    if (cJSON_IsArray(node->value))
        return read_listed(node, scene, target, error);
    if (!json_need_string(node, "a shape such as \"wrench\", or a list of its rows", error))
        return false;
    if (!read_named(node->value->valuestring, scene, target, error)) {
        json_locate_error(node, error);
        return false;
    }
    shape_write_notes(target->shape, "", &scene->warnings);
    shape_write_notes(target->shape, "", &scene->notes);
    return true;
}
