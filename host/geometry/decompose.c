/* CoACD is loaded in a child process, since it prints, throws, and keeps its random state in
 * globals. */
#define _GNU_SOURCE /* NOLINT: for the processor's affinity. */
#include "geometry/decompose.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>

#include "base/count_of.h"
#include "base/disk_cache.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/isolate.h"
#include "geometry/mesh_search.h"
#include <coacd_places.h>

/* It has no header, and its one call gains arguments between releases, so the version is fixed. */
#define COACD "coacd==" SHOAL_COACD_VERSION
#define MOST_MEMORY ((size_t)4 << 30)
/* An open mesh is remade on a grid, whose steps a lower tolerance would only chase. */
#define LEAST_OPEN_TOLERANCE 0.02

/* The search is far shallower than CoACD's default, which takes many times as long. */
enum {
    REMAKE_IF_NEEDED = 0,
    REMAKE_ALWAYS = 1,
    REMAKE_CELLS = 50,
    SAMPLES = 2000,
    SEARCH_PLANES = 6,
    SEARCH_ROUNDS = 20,
    SEARCH_DEPTH = 2,
    AS_HULLS = 0,
    SEED = 1
};

typedef struct CoacdMesh {
    const Vector *vertices;
    uint64_t vertex_count;
    int (*triangles)[3];
    uint64_t triangle_count;
} CoacdMesh;

typedef struct CoacdMeshes {
    const CoacdMesh *list;
    uint64_t count;
} CoacdMeshes;

typedef CoacdMeshes CoacdRun(const CoacdMesh *mesh, double threshold, int most_hulls, int remake,
                             int remake_cells, int samples, int planes, int rounds, int depth,
                             bool aligns, bool merges, bool thins, int most_corners, bool extrudes,
                             double extrusion, int kind, unsigned seed, bool is_in_metres);

typedef struct Request {
    const MeshSolid *solid;
    double tolerance;
} Request;

static CoacdRun *load_coacd(ShoalError *error)
{
    static const char *const places[] = {SHOAL_COACD_PLACES};
    const char *chosen = getenv("SHOAL_COACD");
    const bool is_chosen = chosen && *chosen;
    void *library = is_chosen ? dlopen(chosen, RTLD_LAZY) : NULL;
    for (size_t i = 0; !is_chosen && !library && i < COUNT_OF(places); i++)
        library = dlopen(places[i], RTLD_LAZY);
    CoacdRun *run = library ? __extension__(CoacdRun *) dlsym(library, "CoACD_run") : NULL;
    if (!run)
        (void)FAILURE(error,
                      "a mesh that moves needs CoACD (%s); run \"pip install --no-deps --target "
                      "FOLDER " COACD "\" and set SHOAL_COACD=FOLDER/coacd/lib_coacd.so, or use a "
                      "\"hull\" or a compound",
                      dlerror());
    return run;
}

/* Its pieces would come in an order that depends on its threads. */
static void keep_to_one_thread(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    const int current = sched_getcpu();
    CPU_SET(current < 0 ? 0 : (size_t)current, &one);
    sched_setaffinity(0, sizeof one, &one);
    setenv("OMP_NUM_THREADS", "1", true);
}

static bool decompose_in_child(const void *input, Text *pieces, ShoalError *error)
{
    const Request *request = input;
    const MeshSolid *solid = request->solid;
    const Terrain *mesh = solid->mesh;
    isolate_allow(MOST_MEMORY, DECOMPOSE_MAX_SECONDS);
    keep_to_one_thread();
    CoacdRun *run = load_coacd(error);
    Vector *vertices = run ? allocate(mesh->vertex_count, sizeof *vertices, error) : NULL;
    if (!vertices)
        return false;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        vertices[i] = terrain_vertex(mesh, i);
    /* Its threshold is a share of half the longest side. */
    const double threshold =
        2 * fmax(request->tolerance, solid->is_closed ? 0 : LEAST_OPEN_TOLERANCE);
    const CoacdMeshes found =
        run(&(CoacdMesh){vertices, mesh->vertex_count, solid->triangles, mesh->triangle_count},
            threshold, COMPOUND_MAX_PARTS, solid->is_closed ? REMAKE_IF_NEEDED : REMAKE_ALWAYS,
            REMAKE_CELLS, SAMPLES, SEARCH_PLANES, SEARCH_ROUNDS, SEARCH_DEPTH, false, true, false,
            0, false, 0, AS_HULLS, SEED, false);
    free(vertices);
    for (const CoacdMesh *piece = found.list; piece < found.list + found.count; piece++) {
        const Vector head = {{(double)piece->vertex_count}};
        text_append(pieces, (const char *)&head, sizeof head);
        text_append(pieces, (const char *)piece->vertices, piece->vertex_count * sizeof(Vector));
    }
    return (found.count > 0 && found.count <= COMPOUND_MAX_PARTS) ||
           BAD_INPUT(error, "CoACD found %zu pieces", (size_t)found.count);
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
    if (isolate_run(decompose_in_child, &(Request){solid, tolerance}, "CoACD", pieces, &problem)) {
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
