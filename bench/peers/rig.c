#include "peers/rig.h"

#include "common/allocate.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"
#include "tools/bench/linkage.h"

/* Of its error, that a servo may try to make up at once. */
static const double most_servo_closing = 0.5;

static RigPose plain(Pose pose)
{
    RigPose result;
    vector_store(pose.at, result.at);
    rotation_store(pose.turn, result.turn);
    return result;
}

/* In the frame of the shape. A box's and a cylinder's are their own. */
static Pose principal_pose(const Collider *collider)
{
    if (collider->kind != COLLIDER_HULL)
        return POSE_IDENTITY;
    const PrincipalFrame frame = principal_frame(&collider->hull->moments);
    return (Pose){frame.centre, frame.turn};
}

static void copy_hull(RigShape *shape, const Hull *hull, Pose into_principal)
{
    shape->kind = RIG_HULL;
    shape->point_count = (unsigned)hull->vertex_count;
    shape->face_count = (unsigned)hull->face_count;
    shape->points = allocate_zeroed(3 * hull->vertex_count, sizeof(double));
    shape->planes = allocate_zeroed(4 * hull->face_count, sizeof(double));
    size_t words = hull->face_count;
    for (size_t i = 0; i < hull->face_count; i++)
        words += hull->faces[i].corner_count;
    unsigned *next = shape->faces = allocate_zeroed(words, sizeof(unsigned));
    for (size_t i = 0; i < hull->vertex_count; i++)
        vector_store(pose_apply(into_principal, hull->vertices[i]), shape->points + 3 * i);
    for (size_t i = 0; i < hull->face_count; i++) {
        const HullFace *face = &hull->faces[i];
        const Vector normal = rotation_apply(into_principal.turn, face->normal);
        vector_store(normal, shape->planes + 4 * i);
        shape->planes[4 * i + 3] = face->offset + vector_dot(normal, into_principal.at);
        *next++ = (unsigned)face->corner_count;
        for (size_t k = 0; k < face->corner_count; k++)
            *next++ = hull->corners[face->first_corner + k];
    }
}

static void copy_field(RigShape *shape, const Terrain *field)
{
    const size_t samples = (size_t)field->head.columns * field->head.rows;
    shape->kind = RIG_FIELD;
    shape->columns = (int)field->head.columns;
    shape->rows = (int)field->head.rows;
    shape->heights = allocate_zeroed(samples, sizeof(double));
    shape->size[2] = 0;
    for (size_t i = 0; i < samples; i++) {
        shape->heights[i] = terrain_vertex(field, i).at[2];
        shape->size[2] = fmax(shape->size[2], shape->heights[i]);
    }
}

static RigShape shape_of(const Collider *collider)
{
    RigShape shape = {.kind = collider->kind == COLLIDER_CYLINDER ? RIG_CYLINDER : RIG_BOX};
    double centre[3], half_edges[3];
    collider_bounds(collider, centre, half_edges);
    vector_store(vector_scale(vector_of(half_edges), 2), shape.size);
    if (collider->kind == COLLIDER_HULL)
        copy_hull(&shape, collider->hull, pose_inverse(principal_pose(collider)));
    if (collider->kind == COLLIDER_HEIGHTFIELD)
        copy_field(&shape, collider->terrain);
    return shape;
}

static void add_bodies(Rig *rig, const ShoalScene *scene)
{
    Collider *known = allocate_zeroed(scene->body_count, sizeof *known);
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *from = &scene->bodies[i];
        RigBody *body = &rig->bodies[i];
        while (body->shape < rig->shape_count &&
               !collider_equals(&known[body->shape], &from->collider))
            body->shape++;
        if (body->shape == rig->shape_count) {
            known[rig->shape_count] = from->collider;
            rig->shapes[rig->shape_count++] = shape_of(&from->collider);
        }
        body->pose =
            plain(pose_product(scene_body_pose(scene, i), principal_pose(&from->collider)));
        body->friction = from->material.friction;
        body->is_ghost = from->is_ghost;
        if (from->is_static)
            continue;
        const Moments moments = collider_moments(&from->collider);
        body->mass = from->mass;
        vector_store(vector_scale(principal_frame(&moments).inertia, from->mass), body->inertia);
    }
    free(known);
}

static RigJoint joint_of(const ShoalScene *scene, const Link *link)
{
    RigJoint joint = {
        .a = link->a,
        .b = link->b,
        .on_a = plain(pose_within(principal_pose(&scene->bodies[link->a].collider), link->on_a)),
        .on_b = plain(pose_within(principal_pose(&scene->bodies[link->b].collider), link->on_b)),
        .is_hinge = link->hinge != NULL,
        .starting_angle = link->starting_angle};
    if (link->hinge) {
        joint.has_limits = link->hinge->upper < M_PI;
        joint.lower = link->hinge->lower;
        joint.upper = link->hinge->upper;
        joint.most_torque = link->hinge->motor.most_effort;
    }
    return joint;
}

Rig rig_create(const Job *job)
{
    const Linkage *linkage = job->linkage;
    const ShoalScene *scene = linkage->scene;
    Rig rig = {.job = job,
               .shapes = allocate_zeroed(scene->body_count, sizeof(RigShape)),
               .bodies = allocate_zeroed(scene->body_count, sizeof(RigBody)),
               .joints = allocate_zeroed(linkage->link_count, sizeof(RigJoint)),
               .body_count = scene->body_count,
               .joint_count = linkage->link_count,
               .has_ground = scene->has_ground,
               .ground_friction = scene->ground.friction};
    add_bodies(&rig, scene);
    for (size_t i = 0; i < linkage->link_count; i++)
        rig.joints[i] = joint_of(scene, &linkage->links[i]);
    return rig;
}

void rig_free(Rig *rig)
{
    for (RigShape *shape = rig->shapes; shape < rig->shapes + rig->shape_count; shape++) {
        free(shape->points);
        free(shape->planes);
        free(shape->faces);
        free(shape->heights);
    }
    free(rig->shapes);
    free(rig->bodies);
    free(rig->joints);
}

bool rig_may_collide(const Rig *rig, size_t a, size_t b)
{
    return linkage_may_collide(rig->job->linkage, (uint32_t)a, (uint32_t)b);
}

static double target_at(const MotorCommand *command, double time)
{
    return command->amplitude == 0
               ? command->value
               : command->value +
                     command->amplitude * sin(2 * M_PI * (time / command->period + command->phase));
}

double rig_motor_speed(const Rig *rig, size_t joint, double angle, double time, double span)
{
    const Link *link = &rig->job->linkage->links[joint];
    const SceneMotor *motor = &link->hinge->motor;
    const double now = target_at(&link->command, time);
    double speed = now;
    if (link->command.mode == MOTOR_POSITION)
        speed = (target_at(&link->command, time + span) - now) / span +
                fmin(motor->gain, most_servo_closing / span) * (now - angle);
    return fmax(fmin(speed, motor->top_speed), -motor->top_speed);
}

void rig_report(const Rig *rig, size_t body, const RigPose *pose, ShoalBodyState *states)
{
    const Collider *collider = &rig->job->linkage->scene->bodies[body].collider;
    const Pose own =
        pose_product(pose_of(pose->at, pose->turn), pose_inverse(principal_pose(collider)));
    ShoalBodyState *state = &states[body + rig->job->workload.testbed.cubes - rig->body_count];
    vector_store(own.at, state->position);
    rotation_store(own.turn, state->orientation);
}
