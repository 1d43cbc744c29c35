#include "engine/draft_body.h"

#include "geometry/inertia.h"
#include "geometry/terrain.h"

/* In widths: how far below its lowest point a heightfield is solid. */
#define FIELD_DEPTH 0.1

bool is_plain(const SceneBody *body)
{
    return (body->collider.kind == COLLIDER_BOX || body->collider.kind == COLLIDER_SPHERE) &&
           (!body->inertia || principal_frame_is_own(body->inertia));
}

static Form plain_form(const Collider *collider)
{
    Form form = {.frame = {.turn = {.w = 1}}, .inner_radius = collider_inner_radius(collider)};
    if (collider->kind == COLLIDER_SPHERE) {
        const double inertia = 0.4 * collider->radius * collider->radius;
        form.frame.inertia = (Vector){{inertia, inertia, inertia}};
        form.shape.w = (float)collider->radius;
        form.outer_radius = collider->radius;
        return form;
    }
    const double *size = collider->size;
    const double x = size[0] * size[0], y = size[1] * size[1], z = size[2] * size[2];
    form.frame.inertia = (Vector){{(y + z) / 12, (z + x) / 12, (x + y) / 12}};
    form.shape = scaled_vector(size, 0.5);
    form.outer_radius = 0.5 * sqrt(x + y + z);
    return form;
}

/* It keeps its own axes, about the middle of the box that holds it. */
static Form terrain_form(const Terrain *terrain, bool is_kinematic)
{
    Vector centre = terrain->centre, half_edges = terrain->half_edges;
    if (terrain_is_field(terrain)) {
        const double half_depth = FIELD_DEPTH * fmin(half_edges.at[0], half_edges.at[1]);
        centre.at[2] -= half_depth;
        half_edges.at[2] += half_depth;
    }
    return (Form){.frame = {.centre = centre, .turn = {.w = 1}},
                  .shape = scaled_vector(half_edges.at, 1.0),
                  .inner_radius = (is_kinematic ? 0.5 : 1.0) * vector_length(half_edges),
                  .outer_radius = vector_length(half_edges)};
}

Form form_of(const SceneBody *body)
{
    const Collider *collider = &body->collider;
    if (collider_is_terrain(collider))
        return terrain_form(collider->terrain, body->is_kinematic);
    if (is_plain(body)) {
        Form form = plain_form(collider);
        form.frame = body->inertia ? *body->inertia : form.frame;
        return form;
    }
    const Moments moments = collider_moments(collider);
    const PrincipalFrame frame = body->inertia ? *body->inertia : principal_frame(&moments);
    Form form = {
        .frame = frame,
        .inner_radius = collider_inner_radius(collider),
        .outer_radius = collider_radius_about(collider, frame.centre.at),
    };
    /* The kernels take it that no turn brings a body nearer than the outer less the inner radius.
     * A compound may be hollow, and a given centre of mass may be near the surface, so make that
     * hold for turns of up to half a radian a step. */
    if (collider_part_count(collider) > 1 ||
        vector_length(vector_sub(frame.centre, moments.centre)) > 0)
        form.inner_radius = fmin(form.inner_radius, 0.5 * form.outer_radius);
    double half_edges[3];
    for (int i = 0; i < 3; i++) {
        const Vector forth = rotation_apply(form.frame.turn, vector_axis(i));
        const Vector back = vector_scale(forth, -1);
        const double offset = vector_dot(frame.centre, forth);
        half_edges[i] = fmax(collider_reach(collider, forth.at) - offset,
                             collider_reach(collider, back.at) + offset);
    }
    form.shape = scaled_vector(half_edges, 1.0);
    return form;
}

Float4 packed_rotation(Rotation rotation)
{
    Float4 packed = scaled_vector(rotation.v.at, 1.0);
    packed.w = (float)rotation.w;
    return packed;
}

static Float4 mobility_of(Vector inertia, double mass)
{
    return (Float4){(float)(1.0 / (mass * inertia.at[0])), (float)(1.0 / (mass * inertia.at[1])),
                    (float)(1.0 / (mass * inertia.at[2])), (float)(1.0 / mass)};
}

void draft_body(const Draft *draft, uint32_t world, uint32_t index, const SceneBody *body,
                const Form *form)
{
    const uint32_t slot = world * draft->layout.body_slots + index;
    const Rotation turn = rotation_of(body->state.orientation);
    const Vector centre =
        vector_add(vector_of(body->state.position), rotation_apply(turn, form->frame.centre));
    const Float4 mobility =
        body->is_static ? (Float4){0} : mobility_of(form->frame.inertia, body->mass);
    draft->role[slot] = body->is_static ? ROLE_STATIC : ROLE_DYNAMIC;
    draft->position[slot] = scaled_vector(centre.at, 1.0);
    if (draft->layout.has_fine_positions)
        draft->position_low[slot] = low_part(centre.at);
    if (draft->layout.has_rich_friction) {
        const Vector belt = vector_of(body_drive(body)->surface_velocity);
        draft->belts[slot] =
            scaled_vector(rotation_apply(rotation_inverse(form->frame.turn), belt).at, 1.0);
        draft->belts[slot].w = (float)collider_rolling_radius(&body->collider);
    }
    draft->orientation[slot] = packed_rotation(rotation_product(turn, form->frame.turn));
    draft->velocity[slot] = scaled_vector(body->state.velocity, 1.0);
    draft->velocity[slot].w = mobility.w;
    draft->spin[slot] = scaled_vector(body->state.angular_velocity, 1.0);
    draft->mobility[slot] = mobility;
    draft->shape[slot] = form->shape;
    draft->first_part[slot] = form->first_part;
    draft->material[slot] = packed_material(body->material);
    draft->inner_radius[slot] = (float)form->inner_radius;
    draft->outer_radius[slot] = (float)form->outer_radius;
    draft->settings[world].has_uneven_bodies |=
        mobility.x != mobility.y || mobility.y != mobility.z;
}
