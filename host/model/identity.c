#include "model/identity.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/count_of.h"
#include "base/error.h"
#include "base/hash.h"
#include "geometry/terrain.h"
#include "model/materials.h"
#include "model/summed.h"

#define DEFAULT_MARK "?"

static double component_of(const Parameter *row, const void *record, size_t index)
{
    return index == 0 ? parameter_load(row, record)
                      : ((const double *)((const char *)record + row->offset))[index];
}

static void add_setting(Text *lines, const Parameter *row, const void *record, const void *usual)
{
    bool is_default = true;
    for (size_t i = 0; i < parameter_components(row); i++)
        is_default &= component_of(row, record, i) == component_of(row, usual, i);
    text_printf(lines, "%s%s", is_default ? DEFAULT_MARK : "", row->about.name);
    for (size_t i = 0; i < parameter_components(row); i++)
        text_printf(lines, "%c%.9g", i ? ',' : '=', component_of(row, record, i) + 0.0);
    text_printf(lines, "\n");
}

void identity_of_record(Text *lines, const char *name, const ParameterTable *table,
                        const void *record)
{
    for (const Parameter *row = table->rows; row < table->rows + table->count; row++) {
        double usual[PARAMETER_MAX_COMPONENTS] = {0}, own[PARAMETER_MAX_COMPONENTS] = {0};
        Parameter alone = *row;
        alone.offset = 0;
        parameter_table_set_defaults(&(ParameterTable){&alone, 1}, usual, NULL);
        for (size_t i = 0; i < parameter_components(row); i++)
            own[i] = component_of(row, record, i);
        char key[128];
        snprintf(key, sizeof key, "%s.%s", name, row->about.name);
        alone.about.name = key;
        parameter_store(&alone, own, (double[]){own[0], own[1], own[2], own[3]});
        add_setting(lines, &alone, own, usual);
    }
}

uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const float rounded = (float)numbers[i] + 0.0f;
        hash = hash_bytes(hash, &rounded, sizeof rounded);
    }
    return hash;
}

/* Its seams and the bends of its edges follow from these, but for the last bits. */
static uint64_t hash_terrain(const Terrain *terrain)
{
    uint64_t hash = HASH_START;
    terrain = terrain->as_given ? terrain->as_given : terrain;
    for (size_t i = 0; i < terrain->vertex_count; i++)
        hash = hash_numbers(hash, terrain_vertex(terrain, i).at, 3);
    for (size_t i = 0; !terrain_is_field(terrain) && i < terrain->triangle_count; i++) {
        uint32_t vertices[3];
        terrain_triangle(terrain, i, vertices);
        hash = hash_bytes(hash, vertices, sizeof vertices);
    }
    return hash;
}

static uint64_t hash_collider(const Collider *collider)
{
    uint64_t hash = collider_is_terrain(collider) ? hash_terrain(collider->terrain) : HASH_START;
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const CompoundPart part = collider_part(collider, i);
        double centre[3], numbers[5] = {part.collider.kind, collider_volume(&part.collider)};
        collider_bounds(&part.collider, centre, numbers + 2);
        hash = hash_numbers(hash, numbers, COUNT_OF(numbers));
        hash = hash_numbers(hash, part.position, 3);
        hash = hash_numbers(hash, part.orientation, 4);
    }
    return hash;
}

static bool resists_turning(Material material)
{
    return material.rolling_friction > 0 || material.twisting_friction > 0;
}

static uint64_t hash_material(uint64_t hash, const Material *m)
{
    const double numbers[] = {m->friction, m->restitution, m->rolling_friction,
                              m->twisting_friction};
    return hash_numbers(hash, numbers, COUNT_OF(numbers));
}

static uint64_t hash_body(uint64_t hash, const SceneBody *body)
{
    /* Released checkpoints have this material for every link, whatever its URDF tags say. */
    const Material material = body->is_link ? (Material){.friction = 0.5} : body->material;
    for (size_t i = 0; body->is_link && body->is_keyed && i < body_material_count(body); i++)
        hash = hash_material(hash, body_materials(body) + i);
    const double numbers[] = {body->mass, material.friction, material.restitution, body->is_static,
                              body->birth};
    hash = hash_numbers(hash, numbers, COUNT_OF(numbers));
    hash = hash_bytes(hash, "ghost", body->is_ghost ? 1 : 0);
    hash = hash_bytes(hash, "kinematic", body->is_kinematic ? 1 : 0);
    const double lengths[] = {material.rolling_friction, material.twisting_friction};
    if (resists_turning(material))
        hash = hash_numbers(hash, lengths, COUNT_OF(lengths));
    if (vector_length(vector_of(body_drive(body)->surface_velocity)) > 0)
        hash = hash_numbers(hash, body_drive(body)->surface_velocity, 3);
    if (body->inertia) {
        hash = hash_numbers(hash, body->inertia->centre.at, 3);
        hash = hash_numbers(hash, body->inertia->turn.v.at, 3);
        hash = hash_numbers(hash, body->inertia->inertia.at, 3);
    } else if (body->collider.kind == COLLIDER_COMPOUND && body->collider.compound->solid) {
        /* A checkpoint holds poses of the principal frame, which the parts alone do not give. */
        hash = hash_numbers(hash, &body->collider.compound->solid->volume, 1);
    }
    hash = hash_numbers(hash, body->state.position, 3);
    hash = hash_numbers(hash, body->state.orientation, 4);
    hash = hash_numbers(hash, body->state.velocity, 3);
    return hash_numbers(hash, body->state.angular_velocity, 3);
}

static uint64_t hash_bodies(const ShoalScene *scene)
{
    uint64_t hash = HASH_START, shape = 0;
    Collider last = {0};
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody body = body_as_summed(&scene->bodies[i]);
        if (i == 0 || !collider_equals(&body.collider, &last))
            shape = hash_collider(&body.collider);
        last = body.collider;
        hash = hash_body(hash_bytes(hash, &shape, sizeof shape), &body);
    }
    return hash;
}

static uint64_t hash_zone(uint64_t hash, const Zone *zone)
{
    return hash_numbers(hash_numbers(hash, zone->min, 3), zone->max, 3);
}

static uint64_t hash_particles(const Particles *all)
{
    uint64_t hash = HASH_START;
    for (const Matter *m = all->groups; m < all->groups + all->group_count; m++) {
        const double numbers[] = {m->kind,           m->density,      m->friction,
                                  m->drag,           m->viscosity,    m->surface_tension,
                                  m->cohesion,       m->stiffness,    m->shear,
                                  m->bending,        m->spout.radius, m->spout.start,
                                  m->spout.duration, m->width,        m->length};
        hash = hash_numbers(
            hash ^ (m->kind < MATTER_SOFT || m->has_spout ? 0 : hash_collider(&m->shape)), numbers,
            COUNT_OF(numbers));
        hash = hash_numbers(hash_numbers(hash, m->position, 3), m->orientation, 4);
        hash = hash_numbers(hash_numbers(hash, m->velocity, 3), m->to, 3);
        for (const MatterPin *pin = m->pins; pin < m->pins + m->pin_count; pin++)
            hash = hash_numbers(hash_zone(hash + pin->body, &pin->zone), pin->at, 3);
    }
    for (size_t i = 0; i < all->drain_count; i++)
        hash = hash_zone(hash, &all->drains[i]);
    return hash;
}

void identity_of_scene(Text *lines, const ShoalScene *scene)
{
    text_printf(lines, "kind=scene\nnumber of bodies=%zu\n", scene->body_count);
    ShoalScene usual = {0};
    parameter_table_set_defaults(&scene_parameters, &usual, NULL);
    for (size_t i = 0; i < scene_parameters.count; i++)
        if (scene_parameters.rows[i].offset != offsetof(ShoalScene, duration))
            add_setting(lines, &scene_parameters.rows[i], scene, &usual);
    if (scene->has_ground)
        text_printf(lines, "ground=friction %.9g with restitution %.9g\n", scene->ground.friction,
                    scene->ground.restitution);
    else
        text_printf(lines, "ground=none\n");
    if (scene->has_ground && resists_turning(scene->ground))
        text_printf(lines, "ground's rolling and twisting friction=%.9g and %.9g\n",
                    scene->ground.rolling_friction, scene->ground.twisting_friction);
    if (scene->container.height > 0)
        identity_of_record(lines, "container", &container_parameters, &scene->container);
    text_printf(lines, "digest of bodies=%016" PRIx64 "\n", hash_bodies(scene));
    identity_of_population(lines, scene);
    text_printf(lines, "%s", scene->identity.length ? scene->identity.data : "");
    lines->failed |= scene->identity.failed;
    if (scene->particles.group_count > 0)
        text_printf(lines, "digest of particles=%016" PRIx64 "\n",
                    hash_particles(&scene->particles));
}

void identity_of_shape(Text *lines, const char *role, const ShoalShape *shape)
{
    const size_t volume = shape_volume(shape->size);
    const ShapeMarks *marks = &shape->marks;
    uint64_t hash = hash_bytes(HASH_START, shape->cells, volume);
    hash = hash_bytes(hash, marks->priorities, marks->priorities ? volume * sizeof(int32_t) : 0);
    hash = hash_bytes(hash, marks->is_skeleton, marks->is_skeleton ? volume : 0);
    text_printf(lines, "%s=%zu cubes in %d by %d by %d cells\ndigest of %s=%016" PRIx64 "\n", role,
                shape->cubes, shape->size[0], shape->size[1], shape->size[2], role, hash);
}

void identity_of_tank(Text *lines, const ShoalTank *tank, const ShoalShape *shape,
                      const char *strategy, uint64_t seed)
{
    text_printf(lines, "kind=assembly\n");
    identity_of_shape(lines, "target", shape);
    text_printf(lines, "strategy=%s\nseed=%" PRIu64 "\n", strategy, seed);
    for (size_t i = 0; i < tank_parameters.count; i++) {
        /* What "auto" comes to depends on the other keys. */
        const Parameter *row = &tank_parameters.rows[i];
        ShoalTank usual = *tank;
        /* With no line, it agrees with files from when the default was a number. */
        if (row->offset == offsetof(ShoalTank, stall_time) && tank->stall_time == 0)
            continue;
        shoal_tank_set(&usual, row->about.name, row->about.default_text, NULL);
        usual = tank_resolved(&usual);
        add_setting(lines, row, tank, &usual);
    }
}

typedef struct Line {
    bool is_default;
    const char *key, *value, *next;
    int key_length, value_length;
} Line;

static Line line_at(const char *text)
{
    Line line = {.is_default = *text == *DEFAULT_MARK};
    line.key = text + line.is_default;
    line.key_length = (int)strcspn(line.key, "=\n");
    line.value = line.key + line.key_length + (line.key[line.key_length] == '=');
    line.value_length = (int)strcspn(line.value, "\n");
    line.next = line.value + line.value_length + (line.value[line.value_length] == '\n');
    return line;
}

uint64_t identity_hash(const char *lines)
{
    uint64_t hash = HASH_START;
    for (Line line; *lines; lines = line.next) {
        line = line_at(lines);
        hash = line.is_default ? hash : hash_bytes(hash, lines, (size_t)(line.next - lines));
    }
    return hash;
}

double identity_default(const char *lines, const char *key)
{
    double value = NAN;
    for (Line line; *lines; lines = line.next) {
        line = line_at(lines);
        if (line.is_default && (size_t)line.key_length == strlen(key) &&
            strncmp(line.key, key, strlen(key)) == 0) {
            const locale_t previous = c_locale_enter();
            value = strtod(line.value, NULL);
            c_locale_leave(previous);
        }
    }
    return value;
}

/* Whether `lines` bear out `line`. `other` becomes what they say instead. */
static bool is_borne_out(Line line, const char *lines, Line *other)
{
    for (; *lines; lines = other->next) {
        *other = line_at(lines);
        if (other->key_length == line.key_length &&
            strncmp(other->key, line.key, (size_t)line.key_length) == 0)
            return other->value_length == line.value_length &&
                   strncmp(other->value, line.value, (size_t)line.value_length) == 0;
    }
    *other = line_at("=not set");
    other->key = line.key;
    other->key_length = line.key_length;
    return line.is_default;
}

static bool find_difference(const char *lines, const char *others, Line *line, Line *other)
{
    for (; *lines; lines = line->next) {
        *line = line_at(lines);
        if (!is_borne_out(*line, others, other))
            return true;
    }
    return false;
}

bool identity_check(const char *saved, const char *present, const char *noun, const char *remedy,
                    ShoalError *error)
{
    Line then, now;
    if (!find_difference(saved, present, &then, &now) &&
        !find_difference(present, saved, &now, &then))
        return true;
    return BAD_INPUT(error,
                     "the %s is of another run: its %.*s is %.*s, and this one's is %.*s; %s", noun,
                     then.key_length, then.key, then.value_length, then.value, now.value_length,
                     now.value, remedy);
}

bool identity_hash_scene(const ShoalScene *scene, uint64_t *hash, ShoalError *error)
{
    Text lines = {0};
    identity_of_scene(&lines, scene);
    const bool ok = text_check(&lines, error);
    *hash = ok ? identity_hash(lines.data) : 0;
    text_free(&lines);
    return ok;
}
