#include "docking.h"

enum {
    FACE_CORNERS = 4
};

static const double near_field_share = 0.8;

static double distance_squared(const double a[3], const double b[3])
{
    const double x = a[0] - b[0];
    const double y = a[1] - b[1];
    const double z = a[2] - b[2];
    return x * x + y * y + z * z;
}

static bool is_near_open_cells(const Structure *structure, const double at[3], double range)
{
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < structure->open_min[axis] - range ||
            at[axis] > structure->open_max[axis] + range)
            return false;
    return true;
}

void docking_find_approaches(const World *world, const Structure *structure, Approach *approaches)
{
    const Settings *settings = world->settings;
    const double range = fmax(near_field_share * settings->cube_size, settings->lock_distance);
    for (size_t cell = 0; cell < structure->open_count; cell++)
        approaches[cell] = (Approach){.distance_squared = INFINITY};
    for (size_t cube = 0; cube < world->cube_count; cube++) {
        const dReal *at = dBodyGetPosition(world->cubes[cube]);
        if (!is_near_open_cells(structure, at, range))
            continue;
        for (size_t cell = 0; cell < structure->open_count; cell++) {
            const double square = distance_squared(at, structure->open[cell].centre);
            if (square <= range * range && square < approaches[cell].distance_squared)
                approaches[cell] = (Approach){cube, square};
        }
    }
}

/* In the cube's frame, the face nearest to a point lies along its largest coordinate. */
static int largest_axis(const dVector3 point)
{
    const int axis = fabs(point[1]) > fabs(point[0]) ? 1 : 0;
    return fabs(point[2]) > fabs(point[axis]) ? 2 : axis;
}

static void pull_corner(dBodyID cube, const dVector3 corner, const Sink *sink,
                        const Settings *settings)
{
    dVector3 toward;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = corner[axis] - sink->centre[axis];
        const double goal = axis == sink->axis ? 0 : copysign(0.5 * settings->cube_size, offset);
        toward[axis] = goal - offset;
    }
    const double distance = dCalcVectorLength3(toward);
    if (distance == 0)
        return;
    dScaleVector3(toward, settings->near_field / distance);
    dBodyAddForceAtPos(cube, toward[0], toward[1], toward[2], corner[0], corner[1], corner[2]);
}

static void pull_closest_face(dBodyID cube, const Sink *sink, const Settings *settings)
{
    const double half = 0.5 * settings->cube_size;
    dVector3 local;
    dBodyGetPosRelPoint(cube, sink->centre[0], sink->centre[1], sink->centre[2], local);
    const int axis = largest_axis(local);
    local[axis] = copysign(half, local[axis]);
    for (int i = 0; i < FACE_CORNERS; i++) {
        local[(axis + 1) % 3] = i & 1 ? half : -half;
        local[(axis + 2) % 3] = i & 2 ? half : -half;
        dVector3 corner;
        dBodyGetRelPointPos(cube, local[0], local[1], local[2], corner);
        pull_corner(cube, corner, sink, settings);
    }
}

void docking_align(const World *world, const Structure *structure, const Approach *approaches)
{
    const double range = near_field_share * world->settings->cube_size;
    for (size_t i = 0; i < structure->sink_count; i++) {
        const Sink *sink = &structure->sinks[i];
        const Approach approach = approaches[sink->cell];
        if (approach.distance_squared <= range * range)
            pull_closest_face(world->cubes[approach.cube], sink, world->settings);
    }
}

/* As quaternions, the 24 lattice orientations have one, two or four components of equal size. */
static double angle_from_lattice(const dQuaternion orientation)
{
    double cosine = 0;
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        const double component = fabs(orientation[i]);
        sum += component;
        cosine = fmax(cosine, component);
        for (int j = 0; j < i; j++)
            cosine = fmax(cosine, (component + fabs(orientation[j])) * M_SQRT1_2);
    }
    return 2 * acos(fmin(1, fmax(cosine, 0.5 * sum)));
}

bool docking_can_lock(const World *world, Approach approach)
{
    const Settings *settings = world->settings;
    return approach.distance_squared <= settings->lock_distance * settings->lock_distance &&
           angle_from_lattice(dBodyGetQuaternion(world->cubes[approach.cube])) <=
               settings->lock_angle;
}
