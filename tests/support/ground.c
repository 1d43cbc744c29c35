#include "support/ground.h"

#include "base/text.h"
#include "geometry/terrain.h"
#include "io/trajectory/surface_mesh.h"

static void write_triangles(Text *json, int cells)
{
    Dice dice = {11};
    for (int cell = 0; cell < cells * cells; cell++) {
        const int first = cell + cell / cells, turn = dice_roll(&dice, 2);
        const int round[4] = {first, first + 1, first + cells + 2, first + cells + 1};
        for (int half = 0; half < 2; half++) {
            const int flip = dice_roll(&dice, 2), start = 2 * half + turn;
            text_printf(json, "%s[%d,%d,%d]", cell || half ? "," : "", round[start % 4],
                        round[(start + 1 + flip) % 4], round[(start + 2 - flip) % 4]);
        }
    }
}

const char *ground_json(ColliderKind kind, Relief *relief, double side, int cells)
{
    static Text json;
    json.length = 0;
    if (kind == COLLIDER_MESH)
        text_printf(&json, "'shape': {'mesh': {'vertices': [");
    else
        text_printf(&json, "'shape': {'heightfield': {'size': [%g, %g], 'heights': [", side, side);
    for (int j = 0; j <= cells; j++)
        for (int i = 0; i <= cells; i++) {
            const double x = side * i / cells - side / 2, y = side * j / cells - side / 2;
            if (kind == COLLIDER_MESH)
                text_printf(&json, "%s[%.9g,%.9g,%.9g]", i || j ? "," : "", x, y, relief(x, y));
            else
                text_printf(&json, "%s%.9g", i ? "," : j ? "],[" : "[", relief(x, y));
        }
    text_printf(&json, kind == COLLIDER_MESH ? "], 'triangles': [" : "]");
    if (kind == COLLIDER_MESH)
        write_triangles(&json, cells);
    text_printf(&json, "]}}");
    return json.data;
}

static Vec placed(const Solid *body, Vector own)
{
    return plus(body->position, rotate(body->orientation, vec(own.at[0], own.at[1], own.at[2])));
}

void ground_corners(const Trial *trial, size_t body, size_t triangle, Vec corners[3])
{
    const Terrain *terrain = trial->scene->bodies[body].collider.terrain;
    uint32_t vertices[3];
    terrain_triangle(terrain, triangle, vertices);
    for (int i = 0; i < 3; i++)
        corners[i] = placed(&trial->bodies[body], terrain_vertex(terrain, vertices[i]));
}

double ground_ray(const Trial *trial, size_t body, Vec origin, Vec direction)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < trial->scene->bodies[body].collider.terrain->triangle_count; i++) {
        Vec c[3];
        ground_corners(trial, body, i, c);
        int left = 0, right = 0;
        for (int k = 0; k < 3; k++) {
            const double turn =
                dot(cross(minus(c[k], origin), minus(c[(k + 1) % 3], origin)), direction);
            left += turn >= 0;
            right += turn <= 0;
        }
        const Vec normal = cross(minus(c[1], c[0]), minus(c[2], c[0]));
        const double along = dot(minus(c[0], origin), normal) / dot(direction, normal);
        if ((left == 3 || right == 3) && along >= 0)
            nearest = fmin(nearest, along);
    }
    return nearest;
}

double ground_depth(const Trial *trial, size_t body)
{
    static const double above = 100;
    SurfaceMesh mesh;
    assert_true(surface_mesh_create(&mesh, &trial->scene->bodies[body].collider, NULL));
    const Solid *solid = &trial->bodies[body];
    double depth = -INFINITY;
    /* The corners, and the middle of each edge, which ridges can reach. */
    for (size_t i = 0; i < mesh.point_count + 3 * mesh.triangle_count; i++) {
        const size_t side = i - mesh.point_count;
        const Vec point = placed(
            solid,
            i < mesh.point_count
                ? mesh.points[i]
                : vector_scale(vector_add(mesh.points[mesh.triangles[side / 3][side % 3]],
                                          mesh.points[mesh.triangles[side / 3][(side + 1) % 3]]),
                               0.5));
        if (point.z < solid->position.z)
            depth = fmax(
                depth, above - ground_ray(trial, 0, plus(point, vec(0, 0, above)), vec(0, 0, -1)));
    }
    surface_mesh_free(&mesh);
    return depth;
}
