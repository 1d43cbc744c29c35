#include "geometry/facets.h"

#include <libqhull_r/libqhull_r.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

static int compare_ids(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static bool copy_result(qhT *qh, const Vector *points, Facets *facets, ShoalError *error)
{
    if (qh->num_vertices > HULL_MAX_VERTICES || qh->num_facets > MAX_FACETS)
        return BAD_INPUT(error, "has %d corners; the limit is %d, so thin out the points",
                         qh->num_vertices, HULL_MAX_VERTICES);
    int ids[HULL_MAX_VERTICES];
    facets->vertex_count = facets->count = 0;
    for (const vertexT *vertex = qh->vertex_list; vertex->next; vertex = vertex->next)
        ids[facets->vertex_count++] = qh_pointid(qh, vertex->point);
    qsort(ids, facets->vertex_count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < facets->vertex_count; i++)
        facets->vertices[i] = points[ids[i]];

    for (const facetT *from = qh->facet_list; from->next; from = from->next) {
        Facet *facet = &facets->list[facets->count++];
        facet->normal = vector_of(from->normal);
        facet->vertex_count = (size_t)qh_setsize(qh, from->vertices);
        for (size_t i = 0; i < facet->vertex_count; i++) {
            const int id = qh_pointid(qh, SETelemt_(from->vertices, i, vertexT)->point);
            const int *found = bsearch(&id, ids, facets->vertex_count, sizeof *ids, compare_ids);
            facet->vertices[i] = (uint16_t)(found - ids);
        }
    }
    return true;
}

/* Qhull reports to `log` and returns a code; it neither prints nor exits. */
static bool run_qhull(qhT *qh, FILE *log, const Vector *points, Vector *copy, size_t count,
                      bool may_thin, Facets *facets, ShoalError *error)
{
    /* Its tolerances grow with the distance from the origin. */
    for (size_t i = 0; i < count; i++)
        copy[i] = vector_sub(points[i], points[0]);
    /* Q12 lets facets that rounding has left a little crooked merge all the same. */
    char command[32] = "qhull Q12";
    /* Q9 adds the furthest point first, and TA stops after so many more than the first four. */
    if (may_thin)
        snprintf(command, sizeof command, "qhull Q12 Q9 TA%d", HULL_MAX_VERTICES - 4);
    qh_zero(qh, log);
    const int code = qh_new_qhull(qh, 3, (int)count, copy->at, False, command, NULL, log);
    const bool ok = code == qh_ERRnone ? copy_result(qh, points, facets, error)
                    : code == qh_ERRmem
                        ? FAILURE(error, "out of memory")
                        : BAD_INPUT(error,
                                    "Qhull found no hull (error %d); remove points that almost "
                                    "coincide",
                                    code);
    int pieces_left, bytes_left;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &pieces_left, &bytes_left);
    return ok;
}

bool facets_find(const Vector *points, size_t count, bool may_thin, Facets *facets,
                 ShoalError *error)
{
    char *messages = NULL;
    size_t length;
    FILE *log = open_memstream(&messages, &length);
    if (!log)
        return FAILURE(error, "out of memory");
    qhT *qh = allocate(1, sizeof *qh, error);
    Vector *copy = allocate(count, sizeof *copy, error);
    const bool ok = qh && copy && run_qhull(qh, log, points, copy, count, may_thin, facets, error);
    free(copy);
    free(qh);
    fclose(log);
    free(messages);
    return ok;
}
