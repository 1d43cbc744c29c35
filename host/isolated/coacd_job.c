/* The only caller of CoACD, which prints, throws, and keeps its random state in globals. */
#define _GNU_SOURCE /* NOLINT: for the processor's affinity. */
#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "geometry/decompose.h"
#include "geometry/decompose_request.h"
#include "isolated/serve.h"

#define MOST_MEMORY ((size_t)4 << 30)

typedef struct CoacdMesh {
    const Vector *vertices;
    uint64_t vertex_count;
    const void *triangles;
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

static CoacdRun *load_coacd(ShoalError *error)
{
    static const char *const places[] = {SHOAL_COACD_PLACES};
    const char *chosen = getenv("SHOAL_COACD");
    const bool is_chosen = chosen && *chosen;
    void *library = is_chosen ? isolated_load(chosen) : NULL;
    for (size_t i = 0; !is_chosen && !library && i < COUNT_OF(places); i++)
        library = isolated_load(places[i]);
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

bool coacd_job(const void *request, Text *pieces, ShoalError *error)
{
    const DecomposeRequest *head = request;
    const Vector *vertices = (const void *)(head + 1);
    isolated_allow(MOST_MEMORY, DECOMPOSE_MAX_SECONDS);
    keep_to_one_thread();
    CoacdRun *run = load_coacd(error);
    if (!run)
        return false;
    const CoacdMeshes found = run(&(CoacdMesh){vertices, head->vertex_count,
                                               vertices + head->vertex_count, head->triangle_count},
                                  head->threshold, COMPOUND_MAX_PARTS, (int)head->remake,
                                  REMAKE_CELLS, SAMPLES, SEARCH_PLANES, SEARCH_ROUNDS, SEARCH_DEPTH,
                                  false, true, false, 0, false, 0, AS_HULLS, SEED, false);
    for (const CoacdMesh *piece = found.list; piece < found.list + found.count; piece++) {
        const Vector first = {{(double)piece->vertex_count}};
        text_append(pieces, (const char *)&first, sizeof first);
        text_append(pieces, (const char *)piece->vertices, piece->vertex_count * sizeof(Vector));
    }
    return (found.count > 0 && found.count <= COMPOUND_MAX_PARTS) ||
           BAD_INPUT(error, "CoACD found %zu pieces", (size_t)found.count);
}
