#include "control/modules/rejoin.h"

#include "base/count_of.h"
#include "base/error.h"
#include "engine/draft.h"
#include "engine/draft_body.h"
#include "engine/readout.h"

/* In radians, or in sizes of the smaller body. A step may leave so much, so the states of one world
 * can be written to another. */
#define ALLOWED_MISFIT 0.03
#define ROUNDING 1e-4

/* A world as it is, and as it will be. */
typedef struct View {
    const Relocation *move;
    Draft now;
} View;

static bool open_view(const Relocation *move, View *view, ShoalError *error)
{
    static const Field fields[] = {FIELD_position,     FIELD_position_low, FIELD_orientation,
                                   FIELD_velocity,     FIELD_spin,         FIELD_inner_radius,
                                   FIELD_outer_radius, FIELD_joints,       FIELD_joint_settings,
                                   FIELD_gears};
    Storage *storage = &move->batch->storage;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!storage_fetch(storage, fields[i], error))
            return false;
    *view = (View){move, storage_world_draft(storage, move->world)};
    return true;
}

/* NULL for a body that stays as it is. */
static const Placement *placement_of(const Relocation *move, uint32_t body)
{
    const uint32_t place = body - move->first_body;
    return place < move->body_count && move->placements[place].is_changed ? &move->placements[place]
                                                                          : NULL;
}

static bool is_moved(const Relocation *move, uint32_t body)
{
    return placement_of(move, body) && placement_of(move, body)->is_moved;
}

static Placement body_in(const View *view, uint32_t body, bool is_after)
{
    const Draft *now = &view->now;
    if (body == WORLD_BODY)
        return (Placement){.pose = POSE_IDENTITY};
    if (is_after && placement_of(view->move, body))
        return *placement_of(view->move, body);
    Placement own = {unpacked_pose(now->position[body], now->orientation[body]),
                     unpacked_vector(now->velocity[body]), unpacked_vector(now->spin[body]),
                     .is_changed = false};
    if (now->layout.has_fine_positions)
        own.pose.at = vector_add(own.pose.at, unpacked_vector(now->position_low[body]));
    return own;
}

static double size_of(const View *view, uint32_t body)
{
    return body == WORLD_BODY
               ? INFINITY
               : fmax(2.0 * view->now.inner_radius[body], 0.5 * view->now.outer_radius[body]);
}

/* How a joint sits between its bodies. */
typedef struct Seat {
    double coordinate, rate;
    double gap, bend; /* In what it holds. */
    double excess;    /* Past a limit. */
    double size;      /* Of the smaller body. */
} Seat;

/* Of the angles a whole turn apart, the nearest to the last one, or else one within the limits. */
static double hinge_angle(Rotation turn, double last, const JointSettings *limits)
{
    const double near = last + remainder(2 * atan2(turn.v.at[2], turn.w) - last, 2 * M_PI);
    const double other = near + (near < limits->lower ? 2 : -2) * M_PI;
    const bool is_past =
        near < limits->lower - ALLOWED_MISFIT || near > limits->upper + ALLOWED_MISFIT;
    return is_past && other >= limits->lower - ALLOWED_MISFIT &&
                   other <= limits->upper + ALLOWED_MISFIT
               ? other
               : near;
}

static Seat seat_of(const View *view, uint32_t index, bool is_after)
{
    const Joint *joint = &view->now.joints[index];
    const JointSettings *settings = &view->now.joint_settings[index];
    const uint32_t kind =
        joint->kind == JOINT_DOCK && settings->is_hinged ? JOINT_HINGE : joint->kind;
    const Placement parent = body_in(view, joint->parent, is_after),
                    child = body_in(view, joint->child, is_after);
    Pose on_parent = unpacked_pose(joint->parent_anchor, joint->parent_frame);
    if (joint->kind != JOINT_DOCK)
        on_parent.at = vector_add(on_parent.at, unpacked_vector(joint->misfit_shift));
    const Pose from = pose_product(parent.pose, on_parent),
               to =
                   pose_product(child.pose, unpacked_pose(joint->child_anchor, joint->child_frame));
    const Pose travel = pose_within(from, to);
    const Vector axis = pose_axis(from, 2), swing = vector_cross(axis, pose_axis(to, 2));
    const Vector turning = vector_sub(child.spin, parent.spin);
    const double tilt = atan2(vector_length(swing), vector_dot(axis, pose_axis(to, 2)));
    Seat seat = {hinge_angle(travel.turn, joint->coordinate, settings), vector_dot(turning, axis),
                 vector_length(travel.at), kind == JOINT_HINGE ? tilt : rotation_angle(travel.turn),
                 .size = fmin(size_of(view, joint->parent), size_of(view, joint->child))};
    if (kind == JOINT_SLIDER) {
        const Vector sliding = vector_sub(
            vector_add(child.velocity, vector_cross(child.spin, vector_sub(to.at, child.pose.at))),
            vector_add(parent.velocity,
                       vector_cross(parent.spin, vector_sub(to.at, parent.pose.at))));
        seat.coordinate = travel.at.at[2];
        seat.rate = vector_dot(sliding, axis);
        seat.gap = hypot(travel.at.at[0], travel.at.at[1]);
    } else if (kind == JOINT_BALL) {
        seat.coordinate = tilt;
        seat.rate = vector_length(swing) > 0 ? vector_dot(turning, vector_direction(swing)) : 0;
        seat.bend = 0;
    }
    seat.excess = fmax(settings->lower - seat.coordinate, seat.coordinate - settings->upper);
    return seat;
}

static bool has_worsened(double before, double after, double unit)
{
    return after > ALLOWED_MISFIT * unit && after > before + ROUNDING * unit;
}

static bool comes_apart(Seat before, Seat after)
{
    return has_worsened(before.gap, after.gap, after.size) ||
           has_worsened(before.bend, after.bend, 1);
}

static bool is_shifted(const View *view, uint32_t index)
{
    const Joint *joint = &view->now.joints[index];
    return joint->kind != JOINT_NONE &&
           (is_moved(view->move, joint->parent) || is_moved(view->move, joint->child));
}

static double unit_of(const View *view, uint32_t index, Seat seat)
{
    return view->now.joints[index].kind == JOINT_SLIDER ? seat.size : 1;
}

static bool blame_joint(const View *view, uint32_t index, ShoalError *error)
{
    const Population *all = &view->move->scene->population;
    const SceneModule *module = &all->modules[MODULE_WITH(all, joint, index)];
    error_prefix(error, "the joint \"%s%s%s\"", module > all->modules ? module->name : "",
                 module > all->modules ? "." : "",
                 module_mechanism(module)->joints[index - module->first_joint].name);
    return false;
}

static bool check_joint(const View *view, uint32_t index, ShoalError *error)
{
    const Seat before = seat_of(view, index, false), after = seat_of(view, index, true);
    if (comes_apart(before, after))
        error_set(error, SHOAL_BAD_INPUT,
                  "it would be opened by %.3g m and %.3g rad; move jointed bodies together, or as "
                  "the joint lets them",
                  after.gap, after.bend);
    else if (has_worsened(before.excess, after.excess, unit_of(view, index, after)))
        error_set(error, SHOAL_BAD_INPUT, "it would be at %.4g, which is %.3g past its limit",
                  after.coordinate, after.excess);
    else
        return true;
    return blame_joint(view, index, error);
}

static double slip_of(const View *view, const Gear *gear, bool is_after)
{
    return fabs(seat_of(view, gear->driven, is_after).coordinate - gear->offset -
                gear->ratio * seat_of(view, gear->driver, is_after).coordinate);
}

static bool check_gear(const View *view, const Gear *gear, ShoalError *error)
{
    const Joint *joints = view->now.joints;
    if (joints[gear->driver].kind == JOINT_NONE || joints[gear->driven].kind == JOINT_NONE ||
        !(is_shifted(view, gear->driver) || is_shifted(view, gear->driven)))
        return true;
    const double slip = slip_of(view, gear, true);
    if (!has_worsened(slip_of(view, gear, false), slip,
                      unit_of(view, gear->driven, seat_of(view, gear->driven, true))))
        return true;
    error_set(error, SHOAL_BAD_INPUT,
              "it would be %.3g from where its gear holds it; turn geared joints together", slip);
    return blame_joint(view, gear->driven, error);
}

bool relocation_check(const Relocation *move, ShoalError *error)
{
    const Layout *layout = &move->batch->storage.layout;
    View view;
    bool ok = open_view(move, &view, error);
    for (uint32_t i = 0; ok && i < layout->joint_slots - layout->connector_slots; i++)
        ok = !is_shifted(&view, i) || check_joint(&view, i, error);
    for (uint32_t i = 0; ok && i < layout->gear_slots; i++)
        ok = check_gear(&view, &view.now.gears[i], error);
    return ok;
}

/* Its connectors are free at once, so they dock again if they are still within reach. */
static void let_go(const Draft *now, uint32_t index)
{
    Port *port = &now->ports[index - (now->layout.joint_slots - now->layout.connector_slots)];
    if (port->partner && !(port->partner & PARTNER_IS_SURFACE))
        now->ports[port->partner - 1] = (Port){0};
    *port = (Port){0};
    now->joints[index].kind = JOINT_NONE;
}

static void follow_bodies(const View *view, uint32_t index)
{
    Joint *joint = &view->now.joints[index];
    if (joint->kind == JOINT_NONE ||
        !(placement_of(view->move, joint->parent) || placement_of(view->move, joint->child)))
        return;
    const Seat before = seat_of(view, index, false), after = seat_of(view, index, true);
    joint->rate = (float)after.rate;
    if (!is_shifted(view, index))
        return;
    joint->coordinate = (float)after.coordinate;
    joint->force = joint->torque = (Float4){0};
    joint->effort = 0;
    const bool has_parted = joint->kind == JOINT_PULL
                                ? fabs(after.gap - before.gap) > ROUNDING * after.size ||
                                      fabs(after.bend - before.bend) > ROUNDING
                                : joint->kind == JOINT_DOCK && comes_apart(before, after);
    if (has_parted)
        let_go(&view->now, index);
}

static bool is_with_moved(const Relocation *move, uint32_t key)
{
    const uint32_t kind = key >> PAIR_KIND_SHIFT;
    return (kind == PAIR_BOXES || kind == PAIR_SPHERE || kind == PAIR_CONVEX) &&
           is_moved(move, key & ((1u << PAIR_KIND_SHIFT) - 1));
}

/* They would be felt by sensors, and would give the next step impulses that nothing bears. */
static void forget_contacts(const Relocation *move, const Draft *now)
{
    for (uint32_t body = 0; body < move->batch->body_count; body++)
        for (uint32_t *link = &now->first_cached[body]; *link;) {
            CachedContact *cached = &now->contact_cache[*link - 1];
            if (cached->key >> PAIR_KIND_SHIFT != PAIR_JOINT &&
                (is_moved(move, body) || is_with_moved(move, cached->key)))
                *link = cached->next;
            else
                link = &cached->next;
        }
}

static void set_vector(Float4 *packed, Vector vector)
{
    const float kept = packed->w;
    *packed = scaled_vector(vector.at, 1);
    packed->w = kept;
}

/* An accelerometer must not take the jump for a blow. */
static void place_body(const Draft *now, uint32_t body, const Placement *own)
{
    set_vector(&now->velocity[body], own->velocity);
    set_vector(&now->spin[body], own->spin);
    if (now->layout.has_accelerometers)
        now->last_speeds[body] = (Speeds){now->velocity[body], now->spin[body]};
    if (!own->is_moved)
        return;
    set_vector(&now->position[body], own->pose.at);
    if (now->layout.has_fine_positions)
        now->position_low[body] = low_part(own->pose.at.at);
    now->orientation[body] = packed_rotation(own->pose.turn);
}

static bool change_all(Storage *storage, const Field *fields, size_t count, ShoalError *error)
{
    for (size_t i = 0; i < count; i++)
        if (!storage_change(storage, fields[i], error))
            return false;
    return true;
}

bool relocation_apply(const Relocation *move, ShoalError *error)
{
    static const Field fields[] = {FIELD_worlds,      FIELD_position, FIELD_position_low,
                                   FIELD_orientation, FIELD_velocity, FIELD_spin,
                                   FIELD_last_speeds, FIELD_joints,   FIELD_ports};
    static const Field contact_fields[] = {FIELD_first_cached, FIELD_contact_cache};
    Storage *storage = &move->batch->storage;
    bool has_moved = false;
    for (uint32_t i = 0; i < move->body_count; i++)
        has_moved |= move->placements[i].is_moved && !move->are_newborn;
    View view;
    if (!change_all(storage, fields, COUNT_OF(fields), error) ||
        (has_moved && !change_all(storage, contact_fields, COUNT_OF(contact_fields), error)) ||
        !open_view(move, &view, error))
        return false;
    for (uint32_t i = 0; i < storage->layout.joint_slots; i++)
        follow_bodies(&view, i);
    if (has_moved)
        forget_contacts(move, &view.now);
    for (uint32_t i = 0; i < move->body_count; i++)
        if (move->placements[i].is_changed)
            place_body(&view.now, move->first_body + i, &move->placements[i]);
    view.now.worlds->pairs_are_stale = move->batch->worlds[move->world].pairs_are_stale = STALE_NOW;
    return true;
}
