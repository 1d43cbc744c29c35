#include "geometry/decompose.h"

#include <stdlib.h>

#include "base/disk_cache.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/isolate.h"
#include "geometry/decompose_request.h"
#include "geometry/mesh_search.h"

/* An open mesh is remade on a grid, whose steps a lower tolerance would only chase. */
#define LEAST_OPEN_TOLERANCE 0.02

static bool ask_coacd(const MeshSolid *solid, double tolerance, Text *pieces, ShoalError *error)
{
    const Terrain *mesh = solid->mesh;
    const DecomposeRequest head = {mesh->vertex_count, mesh->triangle_count,
                                   2 * fmax(tolerance, solid->is_closed ? 0 : LEAST_OPEN_TOLERANCE),
                                   solid->is_closed ? REMAKE_IF_NEEDED : REMAKE_ALWAYS};
    Text request = {0};
    text_append(&request, (const char *)&head, sizeof head);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const Vector vertex = terrain_vertex(mesh, i);
        text_append(&request, (const char *)&vertex, sizeof vertex);
    }
    text_append(&request, (const char *)solid->triangles,
                mesh->triangle_count * sizeof *solid->triangles);
    const bool ok = isolate_run(embedded_isolated, "coacd", &request, "CoACD", pieces, error);
    text_free(&request);
    return ok;
}

uint64_t decompose_key(const Terrain *mesh, double tolerance)
{
    const double settings[] = {tolerance,     LEAST_OPEN_TOLERANCE, REMAKE_CELLS, SAMPLES,
                               SEARCH_PLANES, SEARCH_ROUNDS,        SEARCH_DEPTH, SEED};
    uint64_t key =
        hash_bytes(hash_bytes(HASH_START, COACD, sizeof COACD), settings, sizeof settings);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        key = hash_bytes(key, &mesh_triangles(mesh)[i / 3].corner[i % 3], 3 * sizeof(float));
    return key;
}

bool decompose(const MeshSolid *solid, double tolerance, Text *pieces, ShoalError *error)
{
    const uint64_t key = decompose_key(solid->mesh, tolerance);
    size_t size;
    unsigned char *kept = disk_cache_load(key, &size);
    if (kept) {
        text_append(pieces, (const char *)kept, size);
        free(kept);
        return text_check(pieces, error);
    }
    ShoalError problem;
    if (ask_coacd(solid, tolerance, pieces, &problem)) {
        disk_cache_store(key, (const unsigned char *)pieces->data, pieces->length);
        return true;
    }
    if (problem.status != SHOAL_BAD_INPUT)
        return FAILURE(error, "%s", problem.message);
    return BAD_INPUT(error,
                     "CoACD could not cut the mesh into at most %d hulls within %d s and 4 GiB; "
                     "simplify or repair it, or raise \"mesh_tolerance\"",
                     COMPOUND_MAX_PARTS, DECOMPOSE_MAX_SECONDS);
}
