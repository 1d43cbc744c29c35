/* The keys of a scene. The ranges keep inertias and their inverses within 32-bit floats. */
#include "base/count_of.h"
#include "model/generator.h"

#define KEY(name, place, type, unit, default_text, low, high, help)                                \
    {                                                                                              \
        {name, unit, default_text, help}, PARAMETER_##type, low, high, place                       \
    }

#define SCENE(member) offsetof(ShoalScene, member)
#define BODY(member) offsetof(BodySettings, body.member)
#define GENERATOR(member) offsetof(Generator, member)

#define POINT(name, place, default_text, help)                                                     \
    KEY(name, place, VECTOR, "m", default_text, -SCENE_MAX_COORDINATE, SCENE_MAX_COORDINATE, help)
#define SIZE(name, member, type, help)                                                             \
    KEY(name, offsetof(Collider, member), type, "m", "", SCENE_LEAST_SIZE, SCENE_MAX_SIZE, help)
#define ORIENTATION(place)                                                                         \
    KEY("orientation", place, QUATERNION, "", "1,0,0,0", -1e6, 1e6,                                \
        "Quaternion w,x,y,z of any length but zero")
#define COUNT(place) KEY("count", place, INTEGER, "", "", 1, SCENE_MAX_BODIES, "Number of bodies")
#define MATERIAL(place)                                                                            \
    KEY("friction", (place) + offsetof(Material, friction), NUMBER, "", "0.5", 0, 100,             \
        "Coulomb friction; two combine as their geometric mean"),                                  \
        KEY("restitution", (place) + offsetof(Material, restitution), NUMBER, "", "0", 0, 1,       \
            "Bounciness; the larger of two applies"),                                              \
        KEY("rolling_friction", (place) + offsetof(Material, rolling_friction), NUMBER, "m", "0",  \
            0, SCENE_MAX_SIZE,                                                                     \
            "Greatest torque against rolling, over the normal force; the larger of two applies"),  \
        KEY("twisting_friction", (place) + offsetof(Material, twisting_friction), NUMBER, "m",     \
            "0", 0, SCENE_MAX_SIZE, "The same against spin about the contact's normal")

static const Parameter scene_rows[] = {
    KEY("gravity", SCENE(gravity), VECTOR, "m/s2", "0,0,-9.81", -1e4, 1e4,
        "Acceleration of free fall, as x,y,z"),
    KEY("timestep", SCENE(timestep), NUMBER, "s", "0.01s", 1e-7, 10, "Length of a step"),
    KEY("duration", SCENE(duration), NUMBER, "s", "10s", 0, 1e9,
        "Time to simulate unless steps are given"),
    KEY("substeps", SCENE(substeps), INTEGER, "", PARAMETER_AUTO, 0, 256,
        "Solver passes in each step; 0 is auto"),
    KEY("tolerance", SCENE(tolerance), NUMBER, "", "1%", 0, 0.5,
        "Overlap and joint gap to stay under, as a share of the smaller body; 0 lets the solver do "
        "no more than its substeps"),
    KEY("linear_damping", SCENE(linear_damping), NUMBER, "1/s", "0", 0, 1e6,
        "Rate at which velocity decays"),
    KEY("angular_damping", SCENE(angular_damping), NUMBER, "1/s", "0", 0, 1e6,
        "Rate at which spin decays"),
    KEY("sleep", SCENE(sleep), SWITCH, "", "false", 0, 1,
        "Let groups of bodies that have come to rest sleep until touched"),
    KEY("particle_spacing", SCENE(particles.spacing), NUMBER, "m", "2cm", SCENE_LEAST_SIZE, 100,
        "Between particles, which is also their size"),
    KEY("seed", SCENE(seed), INTEGER, "", "1", 0, 2e9,
        "Chooses the noise of motors, sensors, messages and scripts"),
    KEY("message_delay", SCENE(signalling.dock_delay), NUMBER, "s", "0", 0, 1e6,
        "Over a dock; at least a step"),
    KEY("message_loss", SCENE(signalling.dock_loss), NUMBER, "", "0%", 0, 1,
        "Chance that a message over a dock is lost"),
    KEY("radio_range", SCENE(signalling.radio_range), NUMBER, "m", "1m", 0, 1e7,
        "Between the first bodies of two modules"),
    KEY("radio_delay", SCENE(signalling.radio_delay), NUMBER, "s", "0", 0, 1e6, "At least a step"),
    KEY("radio_loss", SCENE(signalling.radio_loss), NUMBER, "", "0%", 0, 1,
        "Chance that one listener misses a broadcast"),
};

static const Parameter ground_rows[] = {MATERIAL(0)};

#define EXTENT(member, default_text, help)                                                         \
    KEY(#member, offsetof(Container, member), NUMBER, "m", default_text, SCENE_LEAST_SIZE,         \
        SCENE_MAX_SIZE, help)

static const Parameter container_rows[] = {
    EXTENT(radius, PARAMETER_AUTO, "Of a cylinder"),
    EXTENT(length, PARAMETER_AUTO, "Or of a box, along x; auto is its width"),
    EXTENT(width, PARAMETER_AUTO, "Of a box, along y; auto is its length"),
    EXTENT(height, "", "From the floor to the lid"),
    MATERIAL(offsetof(Container, material)),
};

static const Parameter body_rows[] = {
    KEY("mass", BODY(mass), NUMBER, "kg", PARAMETER_AUTO, 1e-15, 1e15,
        "Mass; auto is density times volume"),
    KEY("density", offsetof(BodySettings, density), NUMBER, "kg/m3", "1000kg/m3", 1e-3, 1e9,
        "Uniform density, in place of a mass"),
    POINT("position", BODY(state.position), "0,0,0", "Where the shape's origin starts"),
    ORIENTATION(BODY(state.orientation)),
    KEY("velocity", BODY(state.velocity), VECTOR, "m/s", "0,0,0", -1e4, 1e4,
        "Velocity of the centre of mass"),
    KEY("angular_velocity", BODY(state.angular_velocity), VECTOR, "rad/s", "0,0,0", -1e4, 1e4,
        "Spin, in world coordinates"),
    KEY("force", offsetof(BodySettings, drive.force), VECTOR, "N", "0,0,0", -1e15, 1e15,
        "Constant, at the centre of mass and in world coordinates"),
    KEY("torque", offsetof(BodySettings, drive.torque), VECTOR, "N.m", "0,0,0", -1e15, 1e15,
        "Constant, in world coordinates"),
    MATERIAL(BODY(material)),
    KEY("surface_velocity", offsetof(BodySettings, drive.surface_velocity), VECTOR, "m/s", "0,0,0",
        -1e4, 1e4, "For a conveyor: friction acts as if the surface moved so, in the body's frame"),
    KEY("static", BODY(is_static), SWITCH, "", "false", 0, 1, "Whether the body is fixed in place"),
    KEY("kinematic", BODY(is_kinematic), SWITCH, "", "false", 0, 1,
        "Move at the given velocity and spin, whatever is in the way"),
    KEY("mesh_tolerance", offsetof(BodySettings, mesh_tolerance), NUMBER, "", "1%", 0.002, 0.5,
        "How far the hulls of a mesh that moves may stand out, as a share of its longest side"),
    KEY("ghost", BODY(is_ghost), SWITCH, "", "false", 0, 1,
        "Give a jointed body mass but no collisions"),
    KEY("waiting", BODY(is_waiting), SWITCH, "", "false", 0, 1,
        "Keep it out of the world until the scene's script spawns it"),
};

static const Parameter collider_rows[] = {
    [COLLIDER_BOX] = SIZE("box", size, VECTOR, "Full edge lengths, as x,y,z"),
    [COLLIDER_SPHERE] = SIZE("sphere", radius, NUMBER, "Radius"),
};

static const Parameter rod_rows[] = {
    SIZE("radius", radius, NUMBER, "Radius"),
    SIZE("length", length, NUMBER, "Length of the straight side, along z"),
};

static const Parameter part_rows[] = {
    KEY("position", offsetof(CompoundPart, position), VECTOR, "m", "0,0,0", -SCENE_MAX_SIZE,
        SCENE_MAX_SIZE, "Of the part's origin, in the body's frame"),
    ORIENTATION(offsetof(CompoundPart, orientation)),
};

const Parameter hull_point_parameter =
    KEY("point", 0, VECTOR, "m", "", -SCENE_MAX_SIZE, SCENE_MAX_SIZE, "A point of a hull");

static const Parameter generator_rows[] = {
    KEY("seed", GENERATOR(seed), INTEGER, "", "1", 0, 2e9, "Chooses the random numbers"),
    KEY("random_orientation", GENERATOR(random_orientation), SWITCH, "", "false", 0, 1,
        "Turn each body at random, all ways being equally likely"),
    KEY("size_spread", GENERATOR(size_spread), NUMBER, "", "0%", 0, 0.9,
        "Most that a body is larger or smaller, at the same density"),
    KEY("velocity_spread", GENERATOR(velocity_spread), NUMBER, "m/s", "0", 0, 1e4,
        "Most that is added to or taken from each component of the velocity"),
    KEY("spin_spread", GENERATOR(spin_spread), NUMBER, "rad/s", "0", 0, 1e4,
        "The same for the angular velocity"),
};

static const Parameter grid_rows[] = {
    KEY("count", offsetof(GridRule, count), VECTOR, "", "", 1, SCENE_MAX_BODIES,
        "Bodies along x, y and z"),
    KEY("spacing", offsetof(GridRule, spacing), VECTOR, "m", PARAMETER_AUTO, 0, 1e6,
        "From one body to the next along x, y and z; 0 or auto is the body's extent"),
    KEY("jitter", offsetof(GridRule, jitter), NUMBER, "m", "0", 0, 1e4,
        "Most that a body is moved either way along each axis"),
};

static const Parameter fill_rows[] = {
    COUNT(offsetof(FillRule, count)),
    POINT("min", offsetof(FillRule, min), "", "Lowest corner of the box that holds the bodies"),
    POINT("max", offsetof(FillRule, max), "", "Highest corner"),
};

static const Parameter emitter_rows[] = {
    COUNT(offsetof(EmitterRule, count)),
    KEY("rate", offsetof(EmitterRule, rate), NUMBER, "1/s", "", 1e-6, 1e12, "Bodies each second"),
    KEY("radius", offsetof(EmitterRule, radius), NUMBER, "m", "0", 0, 1e4,
        "Of the disc that their centres start on"),
    KEY("start", offsetof(EmitterRule, start), NUMBER, "s", "0", 0, 1e9,
        "When the first one leaves"),
};

const ParameterTable scene_parameters = {scene_rows, COUNT_OF(scene_rows)};
const ParameterTable ground_parameters = {ground_rows, COUNT_OF(ground_rows)};
const ParameterTable container_parameters = {container_rows, COUNT_OF(container_rows)};
const ParameterTable body_parameters = {body_rows, COUNT_OF(body_rows)};
const ParameterTable collider_parameters = {collider_rows, COUNT_OF(collider_rows)};
const ParameterTable rod_parameters = {rod_rows, COUNT_OF(rod_rows)};
const ParameterTable part_parameters = {part_rows, COUNT_OF(part_rows)};
const ParameterTable generator_parameters = {generator_rows, COUNT_OF(generator_rows)};
const ParameterTable rule_parameters[GENERATOR_KINDS] = {
    [GENERATOR_GRID] = {grid_rows, COUNT_OF(grid_rows)},
    [GENERATOR_FILL] = {fill_rows, COUNT_OF(fill_rows)},
    [GENERATOR_EMITTER] = {emitter_rows, COUNT_OF(emitter_rows)},
};
