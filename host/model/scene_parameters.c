/* The keys of a scene. The ranges keep inertias and their inverses within 32-bit floats. */
#include "base/count_of.h"
#include "model/scene.h"

#define KEY(name, place, type, unit, default_text, low, high, help)                                \
    {                                                                                              \
        {name, unit, default_text, help}, PARAMETER_##type, low, high, place                       \
    }

#define SCENE(member) offsetof(ShoalScene, member)
#define BODY(member) offsetof(BodySettings, body.member)

#define FRICTION(place)                                                                            \
    KEY("friction", place, NUMBER, "", "0.5", 0, 100,                                              \
        "Coulomb friction; two combine as their geometric mean")
#define RESTITUTION(place)                                                                         \
    KEY("restitution", place, NUMBER, "", "0", 0, 1, "Bounciness; the larger of two applies")

static const Parameter scene_rows[] = {
    KEY("gravity", SCENE(gravity), VECTOR, "m/s2", "0,0,-9.81", -1e4, 1e4,
        "Acceleration of free fall, as x,y,z"),
    KEY("timestep", SCENE(timestep), NUMBER, "s", "0.01s", 1e-7, 10, "Length of a step"),
    KEY("duration", SCENE(duration), NUMBER, "s", "10s", 0, 1e9,
        "Time to simulate unless steps are given"),
    KEY("substeps", SCENE(substeps), INTEGER, "", PARAMETER_AUTO, 0, 256,
        "Solver passes in each step; 0 is auto"),
    KEY("linear_damping", SCENE(linear_damping), NUMBER, "1/s", "0", 0, 1e6,
        "Rate at which velocity decays"),
    KEY("angular_damping", SCENE(angular_damping), NUMBER, "1/s", "0", 0, 1e6,
        "Rate at which spin decays"),
};

static const Parameter ground_rows[] = {
    FRICTION(offsetof(Material, friction)),
    RESTITUTION(offsetof(Material, restitution)),
};

static const Parameter body_rows[] = {
    KEY("mass", BODY(mass), NUMBER, "kg", PARAMETER_AUTO, 1e-15, 1e15,
        "Mass; auto is density times volume"),
    KEY("density", offsetof(BodySettings, density), NUMBER, "kg/m3", "1000kg/m3", 1e-3, 1e9,
        "Uniform density, in place of a mass"),
    KEY("position", BODY(state.position), VECTOR, "m", "0,0,0", -1e6, 1e6,
        "Where the centre starts"),
    KEY("orientation", BODY(state.orientation), QUATERNION, "", "1,0,0,0", -1e6, 1e6,
        "Quaternion w,x,y,z of any length but zero"),
    KEY("velocity", BODY(state.velocity), VECTOR, "m/s", "0,0,0", -1e4, 1e4,
        "Velocity of the centre"),
    KEY("angular_velocity", BODY(state.angular_velocity), VECTOR, "rad/s", "0,0,0", -1e4, 1e4,
        "Spin, in world coordinates"),
    FRICTION(BODY(material.friction)),
    RESTITUTION(BODY(material.restitution)),
    KEY("static", BODY(is_static), SWITCH, "", "false", 0, 1, "Whether the body is fixed in place"),
};

static const Parameter collider_rows[] = {
    [COLLIDER_BOX] = KEY("box", offsetof(Collider, size), VECTOR, "m", "", 1e-5, 1e4,
                         "Full edge lengths, as x,y,z"),
    [COLLIDER_SPHERE] =
        KEY("sphere", offsetof(Collider, radius), NUMBER, "m", "", 1e-5, 1e4, "Radius"),
};

const ParameterTable scene_parameters = {scene_rows, COUNT_OF(scene_rows)};
const ParameterTable ground_parameters = {ground_rows, COUNT_OF(ground_rows)};
const ParameterTable body_parameters = {body_rows, COUNT_OF(body_rows)};
const ParameterTable collider_parameters = {collider_rows, COUNT_OF(collider_rows)};
