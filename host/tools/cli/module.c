/* shoal module */
#include <string.h>

#include "base/embedded.h"
#include "base/error.h"
#include "io/scene/module_file.h"
#include "io/scene/named_file.h"
#include "io/text/json_writer.h"
#include "tools/cli/arguments.h"
#include "tools/cli/warnings.h"

#define WORD_BY_KIND(kind, word) [kind] = (word),
static const char *const joint_kinds[] = {JOINT_TYPES(WORD_BY_KIND)};
static const char *const sensor_kinds[] = {"joint", "pose", "imu", "contact", "range", "dock"};

static double total_mass(const ShoalScene *type)
{
    double mass = 0;
    for (size_t i = 0; i < type->body_count; i++)
        mass += type->bodies[i].is_static ? 0 : type->bodies[i].mass;
    return mass;
}

static bool is_limited(double value)
{
    return fabs(value) < MECHANISM_UNLIMITED;
}

static void json_limit(JsonWriter *json, const char *key, double value)
{
    json_number(json, key, is_limited(value) ? value : NAN);
}

static void write_joint_json(JsonWriter *json, const ShoalScene *type, const SceneJoint *joint)
{
    json_begin_object(json, NULL);
    json_string(json, "name", joint->name);
    json_string(json, "type", joint_kinds[joint->kind]);
    json_string(json, "a", type->bodies[joint->a].name);
    json_string(json, "b", type->bodies[joint->b].name);
    json_limit(json, "lower", joint->lower);
    json_limit(json, "upper", joint->upper);
    json_bool(json, "motor", joint->has_motor);
    json_limit(json, "max_effort", joint->has_motor ? joint->motor.most_effort : NAN);
    json_limit(json, "max_speed", joint->has_motor ? joint->motor.top_speed : NAN);
    json_end_object(json);
}

static void write_pair(JsonWriter *json, const char *name, const char *key, const char *value)
{
    json_begin_object(json, NULL);
    json_string(json, "name", name);
    json_string(json, key, value);
    json_end_object(json);
}

static void write_json(Text *text, const ShoalScene *type)
{
    const Mechanism *own = &type->mechanism;
    JsonWriter json = json_begin(text);
    json_string(&json, "module", type->name);
    json_number(&json, "mass", total_mass(type));
    json_begin_list(&json, "bodies");
    for (const SceneBody *body = type->bodies; body < type->bodies + type->body_count; body++) {
        json_begin_object(&json, NULL);
        json_string(&json, "name", body->name);
        json_number(&json, "mass", body->is_static ? NAN : body->mass);
        json_bool(&json, "static", body->is_static);
        json_bool(&json, "ghost", body->is_ghost);
        json_end_object(&json);
    }
    json_end_list(&json);
    json_begin_list(&json, "joints");
    for (size_t i = 0; i < own->joint_count; i++)
        write_joint_json(&json, type, &own->joints[i]);
    json_end_list(&json);
    json_begin_list(&json, "connectors");
    for (size_t i = 0; i < own->connector_count; i++)
        write_pair(&json, own->connectors[i].name, "body",
                   type->bodies[own->connectors[i].mounting.body].name);
    json_end_list(&json);
    json_begin_list(&json, "sensors");
    for (size_t i = 0; i < own->sensor_count; i++)
        write_pair(&json, own->sensors[i].name, "type", sensor_kinds[own->sensors[i].kind]);
    json_end_list(&json);
    json_string(&json, "notes", shoal_scene_notes(type));
    warnings_write_json(&json, shoal_scene_warnings(type));
    json_end(&json);
}

static void write_joint(Text *text, const ShoalScene *type, const SceneJoint *joint)
{
    const bool slides = joint->kind == JOINT_SLIDER;
    text_printf(text, "joint      %-24s %s from %s to %s", joint->name, joint_kinds[joint->kind],
                type->bodies[joint->a].name, type->bodies[joint->b].name);
    if (is_limited(joint->lower) || is_limited(joint->upper))
        text_printf(text, ", %.4g to %.4g %s", is_limited(joint->lower) ? joint->lower : -INFINITY,
                    is_limited(joint->upper) ? joint->upper : INFINITY, slides ? "m" : "rad");
    if (joint->has_motor)
        text_printf(text, ", motor%s", joint->motor.command.mode == MOTOR_OFF ? " (off)" : "");
    if (joint->has_motor && is_limited(joint->motor.most_effort))
        text_printf(text, " of %.4g %s", joint->motor.most_effort, slides ? "N" : "N.m");
    text_printf(text, "\n");
}

static void write_list(Text *text, const ShoalScene *type)
{
    const Mechanism *own = &type->mechanism;
    text_printf(text, "%s%s: %.4g kg\n", shoal_scene_notes(type), type->name, total_mass(type));
    for (const SceneBody *body = type->bodies; body < type->bodies + type->body_count; body++)
        if (body->is_static)
            text_printf(text, "body       %-24s static\n", body->name);
        else
            text_printf(text, "body       %-24s %.4g kg%s\n", body->name, body->mass,
                        body->is_ghost ? ", ghost" : "");
    for (size_t i = 0; i < own->joint_count; i++)
        write_joint(text, type, &own->joints[i]);
    for (const SceneGear *gear = own->gears; gear < own->gears + own->gear_count; gear++)
        text_printf(text, "gear       %-24s %g times %s\n", own->joints[gear->driven].name,
                    gear->ratio, own->joints[gear->driver].name);
    for (size_t i = 0; i < own->connector_count; i++)
        text_printf(text, "connector  %-24s on %s\n", own->connectors[i].name,
                    type->bodies[own->connectors[i].mounting.body].name);
    for (size_t i = 0; i < own->sensor_count; i++)
        text_printf(text, "sensor     %-24s %s\n", own->sensors[i].name,
                    sensor_kinds[own->sensors[i].kind]);
}

static bool describe_module(const Arguments *arguments, Report *report, ShoalError *error)
{
    ShoalScene *owner = scene_create(arguments->operand, error);
    const ShoalScene *type = owner ? module_type_load(arguments->operand, owner, error) : NULL;
    const bool ok = type != NULL;
    if (ok)
        (arguments->json ? write_json : write_list)(&report->text, type);
    shoal_scene_free(owner);
    return ok;
}

static void explain_module(Text *help)
{
    const size_t skipped = strlen(module_files.folder);
    text_printf(help, "\nMODULE is a .json or .urdf file, or one of these:\n ");
    for (const EmbeddedFile *own = embedded_shapes; own->path; own++)
        if (strncmp(own->path, module_files.folder, skipped) == 0)
            text_printf(help, " %.*s", (int)strcspn(own->path + skipped, "."), own->path + skipped);
    text_printf(help, "\n");
}

const Command module_command_line = {
    .name = "module",
    .operand = "MODULE",
    .summary = "List a module's bodies, joints, connectors and sensors",
    .examples = "  shoal module superbot\n"
                "  shoal module arm.urdf --json\n",
    .flags = {OPENCL_FLAG},
    .explain_operand = explain_module,
    .run = describe_module,
};
