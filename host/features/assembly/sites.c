#include "features/assembly/sites.h"

#include <Random123/philox.h>
#include <math.h>

#include "base/error.h"
#include "features/assembly/records.h"

/* The coarsest grid with this many sites a cube leaves most of the choice to chance. */
#define SITES_PER_CUBE 8.0

static double box_centre(const Sites *sites, uint64_t index)
{
    return ((double)index + 0.5 - 0.5 * sites->across) * sites->spacing;
}

static bool is_inside(const Sites *sites, const ShoalTank *tank, uint64_t column)
{
    const double x = fabs(box_centre(sites, column % (uint64_t)sites->across));
    const double y = fabs(box_centre(sites, column / (uint64_t)sites->across));
    const Container vessel = tank_container(tank);
    const Vector corner = {
        {x + 0.5 * sites->spacing, y + 0.5 * sites->spacing, 0.5 * vessel.height}};
    return container_clearance(&vessel, corner) >= -1e-9 * sites->spacing;
}

/* Whether a box, in metres, shares any volume with the first stage. */
static bool meets_structure(const Blueprint *built, const ShoalTank *tank, const double centre[3],
                            const double half[3])
{
    int low[3], high[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        const double shift = axis < 2 ? 0.5 * built->size[axis] : 0.0;
        low[axis] =
            (int)floor((centre[axis] - half[axis]) / tank_cell(tank).at[axis] + shift + 1e-6);
        high[axis] =
            (int)floor((centre[axis] + half[axis]) / tank_cell(tank).at[axis] + shift - 1e-6);
        low[axis] = low[axis] > 0 ? low[axis] : 0;
        high[axis] = high[axis] < built->size[axis] ? high[axis] : built->size[axis] - 1;
    }
    for (at[2] = low[2]; at[2] <= high[2]; at[2]++)
        for (at[1] = low[1]; at[1] <= high[1]; at[1]++)
            for (at[0] = low[0]; at[0] <= high[0]; at[0]++)
                if (stage_cell(built->stages, at) != SHOAL_CELL_EMPTY)
                    return true;
    return false;
}

static bool meets_body(const SceneBody *body, const double centre[3], const double half[3])
{
    const Rotation back = rotation_inverse(rotation_of(body->state.orientation));
    bool meets = body->birth == 0 && !body->is_ghost;
    for (int face = 0; meets && face < 6; face++) {
        const double side = face % 2 ? 1 : -1;
        const Vector way = rotation_apply(back, vector_scale(vector_axis(face / 2), side));
        meets = side * (centre[face / 2] - body->state.position[face / 2]) <
                half[face / 2] + collider_reach(&body->collider, way.at);
    }
    return meets;
}

static bool is_open(const Sites *sites)
{
    const Obstacles *others = &sites->obstacles;
    return !sites->built &&
           (!others->scene || others->end - others->first == others->scene->body_count);
}

static void centre_of_box(const Sites *sites, const ShoalTank *tank, uint64_t box, double centre[3])
{
    const uint64_t across = (uint64_t)sites->across, layer = box / (across * across);
    centre[0] = box_centre(sites, box % across);
    centre[1] = box_centre(sites, box / across % across);
    centre[2] = ((double)layer + 0.5) * (tank->tank_height / sites->layers);
}

static bool is_taken(const Sites *sites, const ShoalTank *tank, uint64_t box)
{
    if (is_open(sites))
        return false;
    double centre[3];
    centre_of_box(sites, tank, box, centre);
    const double half[3] = {0.5 * sites->spacing, 0.5 * sites->spacing,
                            0.5 * tank->tank_height / sites->layers};
    const Obstacles *others = &sites->obstacles;
    for (size_t i = others->first ? 0 : others->end; others->scene && i < others->scene->body_count;
         i = i + 1 == others->first ? others->end : i + 1)
        if (meets_body(&others->scene->bodies[i], centre, half))
            return true;
    return sites->built && meets_structure(sites->built, tank, centre, half);
}

static Sites sites_at(const ShoalTank *tank, const Blueprint *built, Obstacles obstacles,
                      double spacing)
{
    const double diagonal = vector_length(tank_cell(tank));
    const Container vessel = tank_container(tank);
    Sites sites = {
        .built = built,
        .obstacles = obstacles,
        .spacing = spacing,
        .can_turn = spacing >= diagonal,
        .reach = vector_scale(
            spacing >= diagonal ? (Vector){{diagonal, diagonal, diagonal}} : tank_cell(tank), 0.5),
        .across = (int)(fmax(2.0 * vessel.radius, fmax(vessel.length, vessel.width)) / spacing),
        .layers = (int)fmax(tank->tank_height / spacing, 1.0),
    };
    const uint64_t columns = (uint64_t)sites.across * (uint64_t)sites.across;
    for (uint64_t column = 0; column < columns; column++) {
        const uint64_t layers = is_inside(&sites, tank, column) ? (uint64_t)sites.layers : 0;
        sites.count += layers;
        for (uint64_t layer = 0; !is_open(&sites) && layer < layers; layer++)
            sites.count -= is_taken(&sites, tank, layer * columns + column);
    }
    return sites;
}

bool sites_find(const ShoalTank *tank, const Blueprint *built, Obstacles obstacles, uint32_t cubes,
                Sites *sites, ShoalError *error)
{
    const double diagonal = vector_length(tank_cell(tank)), edge = tank_longest_edge(tank);
    const Container vessel = tank_container(tank);
    const double floor_per_site =
        (M_PI * vessel.radius * vessel.radius + vessel.length * vessel.width) /
        (SITES_PER_CUBE * cubes);
    /* In a shallow tank there is one layer of flat boxes. */
    const double roomy = fmin(fmax(cbrt(floor_per_site * tank->tank_height), sqrt(floor_per_site)),
                              vessel.radius + 0.5 * fmin(vessel.length, vessel.width));
    *sites = sites_at(tank, built, obstacles, fmax(roomy, diagonal));
    while (sites->count < cubes && sites->spacing > edge)
        *sites = sites_at(tank, built, obstacles, fmax(0.97 * sites->spacing, edge));
    return sites->count >= cubes || BAD_INPUT(error,
                                              "%u free cubes do not fit in the tank; lower the "
                                              "concentration or free_cubes, or enlarge the tank",
                                              cubes);
}

SitePicker sites_picker(const Sites *sites, const ShoalTank *tank, uint32_t cubes, uint64_t seed)
{
    return (SitePicker){sites, tank, seed, .sites_left = sites->count, .cubes_left = cubes};
}

/* Strictly between 0 and 1. */
static double uniform(SitePicker *picker)
{
    const philox4x32_key_t key = {{(uint32_t)picker->seed, (uint32_t)(picker->seed >> 32)}};
    const philox4x32_ctr_t counter = {
        {(uint32_t)picker->draws, (uint32_t)(picker->draws >> 32), STREAM_START, 0}};
    picker->draws++;
    return (philox4x32(counter, key).v[0] + 0.5) * 0x1p-32;
}

static double gaussian(SitePicker *picker)
{
    const double radius = sqrt(-2.0 * log(uniform(picker)));
    return radius * cos(2.0 * M_PI * uniform(picker));
}

/* Selection sampling: every set of sites is equally likely. */
static uint64_t pick_box(SitePicker *picker)
{
    const uint64_t columns = (uint64_t)picker->sites->across * (uint64_t)picker->sites->across;
    for (;; picker->next_box++) {
        if (!is_inside(picker->sites, picker->tank, picker->next_box % columns) ||
            is_taken(picker->sites, picker->tank, picker->next_box))
            continue;
        if (uniform(picker) * (double)picker->sites_left-- < picker->cubes_left) {
            picker->cubes_left--;
            return picker->next_box++;
        }
    }
}

static void pick_orientation(SitePicker *picker, double q[4])
{
    for (int i = 0; i < 4; i++)
        q[i] = gaussian(picker);
    const double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    for (int i = 0; i < 4; i++)
        q[i] /= length;
}

ShoalBodyState sites_pick(SitePicker *picker)
{
    const Sites *sites = picker->sites;
    const ShoalTank *tank = picker->tank;
    double centre[3];
    centre_of_box(sites, tank, pick_box(picker), centre);
    const double layer_height = tank->tank_height / sites->layers;
    const double thermal_speed = sqrt(2.0 * tank->agitation / 3.0);

    ShoalBodyState cube = {.orientation = {1.0}};
    for (int axis = 0; axis < 3; axis++) {
        const double play =
            (axis == 2 ? layer_height : sites->spacing) - 2.0 * sites->reach.at[axis];
        cube.position[axis] = centre[axis] + (uniform(picker) - 0.5) * play;
        cube.velocity[axis] = thermal_speed * gaussian(picker);
    }
    if (sites->can_turn)
        pick_orientation(picker, cube.orientation);
    return cube;
}

bool sites_probe(const ShoalTank *tank, const Blueprint *blueprint, bool is_built,
                 ShoalBodyState *probe, ShoalError *error)
{
    int top[3];
    stage_first_seed(last_stage(blueprint), top);
    while (is_built && stage_cell(blueprint->stages, top) != SHOAL_CELL_EMPTY)
        top[2]++;
    const Vector cell = tank_cell(tank), half = vector_scale(cell, 0.5);
    const Container vessel = tank_container(tank);
    *probe = (ShoalBodyState){
        .position = {(top[0] + 0.5 - 0.5 * blueprint->size[0]) * cell.at[0] +
                         tank->probe_distance * sin(tank->probe_angle),
                     (top[1] + 0.5 - 0.5 * blueprint->size[1]) * cell.at[1],
                     top[2] * cell.at[2] + tank->probe_distance * cos(tank->probe_angle)},
        .orientation = {1.0}};
    const double *at = probe->position;
    if (container_clearance(&vessel, vector_add(vector_magnitudes(vector_of(at)), half)) < 0 ||
        at[2] < half.at[2])
        return BAD_INPUT(error, "probe_distance: the cube would cross the tank's wall, floor or "
                                "lid; change it or probe_angle, or enlarge the tank");
    return !is_built || !meets_structure(blueprint, tank, at, half.at) ||
           BAD_INPUT(error, "probe_distance: the cube would start inside the structure; raise it, "
                            "or lower probe_angle");
}
