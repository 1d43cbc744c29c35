#include "geometry/hull.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/facets.h"

/* Of a hull's thickness to its length. Any less is lost in the device's 32-bit floats. */
#define LEAST_ASPECT 1e-5
/* In inner radii: a vertex this near a face's plane joins its outline. */
#define ALMOST_COPLANAR 2e-3

/* What is left of a point's offset from `origin` once the `rank` directions are taken out. */
static Vector residue(Vector point, Vector origin, const Vector *directions, int rank)
{
    Vector offset = vector_sub(point, origin);
    for (int i = 0; i < rank; i++)
        offset = vector_add_scaled(offset, directions[i], -vector_dot(offset, directions[i]));
    return offset;
}

static bool check_solid(const Vector *points, size_t count, ShoalError *error)
{
    static const char *const places[] = {"in one place", "on one line", "in one plane"};
    Vector directions[3];
    double length = 0;
    for (int rank = 0; rank < 3; rank++) {
        Vector furthest = {{0}};
        for (size_t i = 1; i < count; i++) {
            const Vector offset = residue(points[i], points[0], directions, rank);
            if (vector_dot(offset, offset) > vector_dot(furthest, furthest))
                furthest = offset;
        }
        length = fmax(length, vector_length(furthest));
        if (vector_length(furthest) <= LEAST_ASPECT * length)
            return BAD_INPUT(error, "all points lie %s; a hull needs some thickness", places[rank]);
        directions[rank] = vector_direction(furthest);
    }
    return true;
}

/* Whether a walk anticlockwise from `from` must take `to` in place of `best`. Of two in line it
 * takes the further. */
static bool is_outer(Vector from, Vector best, Vector to, Vector normal)
{
    const Vector a = residue(best, from, &normal, 1), b = residue(to, from, &normal, 1);
    const double turn = vector_dot(vector_cross(a, b), normal);
    const double noise = 1e-9 * vector_length(a) * vector_length(b);
    return turn < -noise || (turn <= noise && vector_dot(b, b) > vector_dot(a, a));
}

static void swap(uint16_t *a, uint16_t *b)
{
    const uint16_t kept = *a;
    *a = *b;
    *b = kept;
}

/* Gift wrapping. Moves the indices of the outline to the front, in order, and counts them. */
static size_t wrap(const Vector *vertices, Vector normal, uint16_t *indices, size_t count)
{
    const Vector inside = vertices[indices[0]];
    for (size_t i = 1; i < count; i++)
        if (vector_length(residue(vertices[indices[i]], inside, &normal, 1)) >
            vector_length(residue(vertices[indices[0]], inside, &normal, 1)))
            swap(&indices[0], &indices[i]);
    for (size_t done = 1; done < count; done++) {
        size_t next = 0;
        for (size_t i = done; i < count; i++)
            if (is_outer(vertices[indices[done - 1]], vertices[indices[next]], vertices[indices[i]],
                         normal))
                next = i;
        if (next == 0)
            return done;
        swap(&indices[done], &indices[next]);
    }
    return count;
}

static Moments moments_of(Facets *facets)
{
    const Vector *vertices = facets->vertices;
    Moments sum = {0};
    for (Facet *facet = facets->list; facet < facets->list + facets->count; facet++) {
        const uint16_t *outline = facet->vertices;
        const size_t count = wrap(vertices, facet->normal, facet->vertices, facet->vertex_count);
        for (size_t i = 2; i < count; i++) {
            const Moments cone = tetrahedron_moments((Vector[]){
                vertices[0], vertices[outline[0]], vertices[outline[i - 1]], vertices[outline[i]]});
            moments_add(&sum, &cone);
        }
    }
    return sum;
}

static double depth_under(const Facets *facets, const Facet *facet, Vector point)
{
    return vector_dot(facet->normal, vector_sub(facets->vertices[facet->vertices[0]], point));
}

/* Returns the number of corners in all. */
static size_t widen_outlines(Facets *facets, double tolerance, HullFace *faces)
{
    size_t total = 0;
    for (size_t k = 0; k < facets->count; k++) {
        Facet *facet = &facets->list[k];
        const double offset = depth_under(facets, facet, (Vector){{0}});
        size_t count = 0;
        for (size_t i = 0; i < facets->vertex_count; i++)
            if (vector_dot(facet->normal, facets->vertices[i]) >= offset - tolerance)
                facet->vertices[count++] = (uint16_t)i;
        count = wrap(facets->vertices, facet->normal, facet->vertices, count);
        faces[k] = (HullFace){facet->normal, offset, total, count};
        total += count;
    }
    return total;
}

static Hull *packed(const Hull *parts, const Facets *facets, ShoalError *error)
{
    const size_t vertex_bytes = parts->vertex_count * sizeof *parts->vertices;
    const size_t face_bytes = parts->face_count * sizeof *parts->faces;
    const size_t corner_bytes = parts->corner_count * sizeof *parts->corners;
    Hull *hull = allocate(1, sizeof *hull + vertex_bytes + face_bytes + corner_bytes, error);
    if (!hull)
        return NULL;
    *hull = *parts;
    hull->vertices = memcpy(hull + 1, parts->vertices, vertex_bytes);
    hull->faces = memcpy(hull->vertices + hull->vertex_count, parts->faces, face_bytes);
    hull->corners = (void *)(hull->faces + hull->face_count);
    for (size_t k = 0; k < hull->face_count; k++)
        memcpy(hull->corners + hull->faces[k].first_corner, facets->list[k].vertices,
               hull->faces[k].corner_count * sizeof *hull->corners);
    return hull;
}

static Hull *hull_of(Facets *facets, ShoalError *error)
{
    HullFace faces[MAX_FACETS];
    Hull hull = {
        .vertex_count = facets->vertex_count,
        .face_count = facets->count,
        .vertices = facets->vertices,
        .faces = faces,
        .moments = moments_of(facets),
        .inner_radius = INFINITY,
    };
    for (size_t k = 0; k < facets->count; k++)
        hull.inner_radius =
            fmin(hull.inner_radius, depth_under(facets, &facets->list[k], hull.moments.centre));
    hull.corner_count = widen_outlines(facets, ALMOST_COPLANAR * hull.inner_radius, faces);
    return packed(&hull, facets, error);
}

static Hull *create(const Vector *points, size_t count, bool may_thin, ShoalError *error)
{
    if (!check_solid(points, count, error))
        return NULL;
    Facets *facets = allocate(1, sizeof *facets, error);
    Hull *hull = facets && facets_find(points, count, may_thin, facets, error)
                     ? hull_of(facets, error)
                     : NULL;
    free(facets);
    return hull;
}

Hull *hull_create(const Vector *points, size_t count, ShoalError *error)
{
    return create(points, count, false, error);
}

Hull *hull_create_thinned(const Vector *points, size_t count, ShoalError *error)
{
    return create(points, count, true, error);
}
