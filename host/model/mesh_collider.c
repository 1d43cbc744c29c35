#include "model/mesh_collider.h"

#include <float.h>
#include <stdlib.h>

#include "base/c_locale.h"
#include "base/error.h"
#include "base/plural.h"
#include "geometry/decompose.h"
#include "geometry/hull.h"
#include "geometry/mesh_search.h"
#include "geometry/region.h"
#include "geometry/seams.h"
#include "model/looks.h"

/* Of the longest side. A face with another hull this close in front is inside the body. */
#define CRACK 2e-3
/* In tolerances. CoACD only estimates its error, so a little more is no news. */
#define POOR_FIT 2.0

enum {
    MOST_SAMPLES = 20000
};

/* Many bodies may have the same mesh. */
struct DecomposedMesh {
    DecomposedMesh *next;
    uint64_t key;
    Compound *compound;
    Moments moments;
};

bool mesh_collider_join_seams(Collider *mesh, ShoalScene *scene, ShoalError *error)
{
    Terrain *joined;
    if (!seams_join(mesh->terrain, &joined, error) ||
        (joined && !scene_adopt(scene, joined, error)))
        return false;
    mesh->terrain = joined ? joined : mesh->terrain;
    return true;
}

/* A cut along a face leaves slivers with no thickness, which the other pieces cover. */
static bool add_hull(Compound *compound, const Vector *corners, size_t count, ShoalScene *scene,
                     ShoalError *error)
{
    ShoalError problem;
    Hull *hull = count >= 4 ? hull_create_thinned(corners, count, &problem) : NULL;
    if (!hull)
        return count < 4 || problem.status == SHOAL_BAD_INPUT ||
               FAILURE(error, "%s", problem.message);
    if (!scene_adopt(scene, hull, error))
        return false;
    if (4 * hull->inner_radius >= SCENE_LEAST_SIZE)
        compound->parts[compound->part_count++] =
            (CompoundPart){.collider = {COLLIDER_HULL, {.hull = hull}}, .orientation = {1}};
    return true;
}

static Compound *compound_of(const Text *pieces, ShoalScene *scene, ShoalError *error)
{
    Compound *compound =
        scene_allocate(scene, sizeof *compound + COMPOUND_MAX_PARTS * sizeof(CompoundPart), error);
    const Vector *points = (const Vector *)(const void *)pieces->data;
    for (size_t at = 0; compound && at < pieces->length / sizeof *points;
         at += 1 + (size_t)points[at].at[0])
        if (!add_hull(compound, points + at + 1, (size_t)points[at].at[0], scene, error))
            return NULL;
    if (compound && compound->part_count == 0) {
        (void)BAD_INPUT(error, "the mesh is too thin to move; make it at least %g m thick",
                        SCENE_LEAST_SIZE);
        return NULL;
    }
    return compound;
}

static double longest_side(const Terrain *mesh)
{
    const double *half = mesh->half_edges.at;
    return 2 * fmax(half[0], fmax(half[1], half[2]));
}

static Vector middle_of(const Hull *hull, const HullFace *face)
{
    Vector sum = {{0}};
    for (size_t i = 0; i < face->corner_count; i++)
        sum = vector_add(sum, hull->vertices[hull->corners[face->first_corner + i]]);
    return vector_scale(sum, 1 / (double)face->corner_count);
}

/* The furthest that the middle of an outer face is from the mesh. */
static double misfit(const Compound *compound, const Terrain *mesh)
{
    const Collider whole = {COLLIDER_COMPOUND, {.compound = compound}};
    const double crack = CRACK * longest_side(mesh);
    double worst = 0;
    for (size_t i = 0; i < compound->part_count; i++) {
        const Hull *hull = compound->parts[i].collider.hull;
        const size_t stride = 1 + hull->face_count * compound->part_count / MOST_SAMPLES;
        for (size_t k = 0; k < hull->face_count; k += stride) {
            const Vector middle = middle_of(hull, &hull->faces[k]);
            const double distance = mesh_distance(mesh, middle, crack);
            if (distance > worst &&
                collider_distance(&whole, vector_add_scaled(middle, hull->faces[k].normal, crack)) >
                    crack / 2)
                worst = distance;
        }
    }
    return worst > FLT_EPSILON * longest_side(mesh) ? worst : 0;
}

static void describe(const Compound *compound, const MeshSolid *solid, double tolerance,
                     const char *name, ShoalScene *scene)
{
    const double distance = misfit(compound, solid->mesh),
                 share = distance / longest_side(solid->mesh);
    Text line = {0};
    const locale_t previous = c_locale_enter();
    text_printf(
        &line,
        "the mesh of \"%s\" moves as %zu hull%s, within %.3g mm of it (%.1f%% of its length)", name,
        compound->part_count, plural(compound->part_count), 1e3 * distance, 100 * share);
    c_locale_leave(previous);
    if (line.failed)
        scene->notes.failed = true;
    else if (!solid->is_closed)
        scene_warn(scene,
                   "%s; it is not closed, so it was given a thickness, and its mass is spread "
                   "through the hulls; close it for a better fit",
                   line.data);
    else if (share > POOR_FIT * tolerance)
        scene_warn(scene,
                   "%s, which is over its mesh_tolerance; simplify it, or make it one surface "
                   "that does not cross itself",
                   line.data);
    else
        text_printf(&scene->notes, "%s: %s\n", scene->name, line.data);
    text_free(&line);
}

static bool cut_up(Collider mesh, double tolerance, const char *name, DecomposedMesh *result,
                   ShoalScene *scene, ShoalError *error)
{
    MeshSolid solid = {0};
    Text pieces = {0};
    const bool ok = mesh_collider_join_seams(&mesh, scene, error) &&
                    mesh_solid_find(mesh.terrain, &solid, error) &&
                    decompose(&solid, tolerance, &pieces, error) &&
                    (result->compound = compound_of(&pieces, scene, error)) &&
                    (solid.is_closed || compound_settle_solid(result->compound, scene, error));
    if (ok && solid.is_closed) {
        result->moments = solid.moments;
        result->compound->solid = &result->moments;
    }
    if (ok)
        describe(result->compound, &solid, tolerance, name, scene);
    text_free(&pieces);
    free(solid.triangles);
    return ok;
}

bool mesh_collider_decompose(Collider *mesh, double tolerance, const char *name, ShoalScene *scene,
                             ShoalError *error)
{
    if (mesh->terrain->triangle_count > DECOMPOSE_MAX_TRIANGLES)
        return BAD_INPUT(error,
                         "a mesh that moves has at most %d triangles, and this has %zu; simplify "
                         "it, and keep the fine one for its looks",
                         DECOMPOSE_MAX_TRIANGLES, mesh->terrain->triangle_count);
    const uint64_t key = decompose_key(mesh->terrain, tolerance);
    DecomposedMesh *known = scene->decomposed;
    while (known && known->key != key)
        known = known->next;
    if (!known) {
        known = scene_allocate(scene, sizeof *known, error);
        if (!known || !cut_up(*mesh, tolerance, name, known, scene, error))
            return false;
        known->key = key;
        known->next = scene->decomposed;
        scene->decomposed = known;
    }
    *mesh = (Collider){COLLIDER_COMPOUND, {.compound = known->compound}};
    return true;
}
