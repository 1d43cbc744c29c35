/* Force laws and rules that a user wrote in OpenCL C. */
#include <stdlib.h>
#include <string.h>

#include "features/feature.h"
#include "simulation/sim.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/trial.h"
#include "support/worlds.h"

#define EXAMPLES SOURCE_DIR "/examples/extending/"

/* Each scene that uses these two has the same program. The law's fault goes by a key, and the
 * rule's by its state. */
static const char law[] =
    "Effect odd_law_effect(const Subject *body, __global const odd_law_keys *keys)\n"
    "{\n"
    "    float turns = 0;\n"
    "    while (turns != keys->turns)\n"
    "        turns += 1;\n"
    "    return (Effect){.force = keys->push * (turns / keys->mass)};\n"
    "}\n";
static const char rule[] =
    "static void spin(Module *self) { for (;;) self->memory[1]++; }\n"
    "void rule(Module *self, Event event)\n"
    "{\n"
    "    switch (self->state) {\n"
    "    case STATE_loop: spin(self); break;\n"
    "    case STATE_connector: release(self, self->connectors); break;\n"
    "    case STATE_state: become(self, -1); break;\n"
    "    case STATE_message: send(self, CONNECTOR_front, 128); break;\n"
    "    case STATE_motor: drive(self, 3, MOTOR_VELOCITY, 1); break;\n"
    "    case STATE_timer: set_timer(self, -1); break;\n"
    "    case STATE_sound:\n"
    "        drive(self, JOINT_roll, MOTOR_POSITION, 0.1f * self->memory[0]);\n"
    "        if (++self->memory[0] < 4 && random_share(self) < 1)\n"
    "            set_timer(self, 0.05f);\n"
    "    }\n"
    "}\n";

static ShoalScene *odd_scene(const char *state, double turns, double mass)
{
    shoal_allow_opencl(true);
    scratch_write("odd-law.cl", law);
    scratch_write("rule.cl", rule);
    return scene_printf(
        "{'gravity': [0, 0, 0], 'timestep': '10ms', 'robots': [{'name': 'bot', 'type': "
        "'superbot'}], "
        "'bodies': [{'name': 'ball', 'shape': {'sphere': 0.1}, 'mass': 1, 'position': [0, 5, 0]}], "
        "'forces': [{'name': 'odd', 'type': 'odd-law.cl', 'body': 'ball', 'keys': {'turns': %g, "
        "'push': [1, 0, 0], 'mass': %g}}], 'rules': {'function': 'rule.cl', 'start': {'bot': "
        "'%s'}, "
        "'states': ['sound', 'loop', 'connector', 'state', 'message', 'motor', 'timer']}}",
        turns, mass, state);
}

static void assert_fault(ShoalScene *scene, const char *message)
{
    ShoalSim *sim = worlds_start(scene, 1);
    const Design *design = sim->designs;
    MUST(shoal_sim_step(sim, 5, &error));
    assert_non_null(shoal_sim_failure(sim, 0));
    assert_int_equal(shoal_sim_info(sim).steps, 1);
    REFUSED(features_check(&(Survey){&design->scene, &design->colliders, design->batch, 0}, &error),
            message);
    shoal_sim_free(sim);
}

static void fault_ends_the_world_and_names_its_line(UNUSED Dice *dice)
{
    assert_fault(odd_scene("sound", 0.5, 1), "odd-law.cl:4: this loop does not end");
    assert_fault(odd_scene("sound", 1, 0), "odd-law.cl:1: the force, torque or flow is not finite");
    assert_fault(odd_scene("loop", 1, 1), "rule.cl:1: this loop does not end");
    assert_fault(odd_scene("connector", 1, 1), "rule.cl:6: the module has no such connector");
    assert_fault(odd_scene("state", 1, 1), "rule.cl:7: there is no such state");
    assert_fault(odd_scene("message", 1, 1), "rule.cl:8: a message must be from 1 to 127");
    assert_fault(odd_scene("motor", 1, 1), "rule.cl:9: the module has no motor");
    assert_fault(odd_scene("timer", 1, 1), "rule.cl:10: a timer's seconds");
}

static void keys_are_steered_and_a_rule_keeps_its_memory_through_a_checkpoint(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(odd_scene("sound", 2, 1), 1),
             *resumed = worlds_start(odd_scene("sound", 2, 1), 1);
    MUST(shoal_sim_step(sim, 8, &error));
    MUST(
        shoal_module_set_force(worlds_module(sim, 0, 0), "odd", "turns", (double[]){5}, 1, &error));
    MUST(shoal_sim_save_checkpoint(sim, "run.ckpt", &error));
    MUST(shoal_sim_load_checkpoint(resumed, "run.ckpt", &error));
    MUST(shoal_sim_step(resumed, 92, &error));
    ShoalJointState roll;
    MUST(shoal_module_joint(worlds_module(resumed, 0, 1), 1, &roll, &error));
    assert_near(roll.position, 0.3, 0.005);
    assert_near(worlds_body(resumed, 0, 0).velocity[0], 2 * 0.08 + 5 * 0.92, 1e-4);
    shoal_sim_free(sim);
    shoal_sim_free(resumed);
}

static void tethered_ball_follows_the_ellipse_of_theory(Dice *dice)
{
    const double mass = dice_scale(dice, 1e-2, 1e2), rate = dice_between(dice, 2, 6);
    const Vec point = dice_direction(dice), launch = dice_direction(dice);
    shoal_allow_opencl(true);
    Crowd crowd =
        CROWD("{'timestep': '2ms', 'bodies': [{'shape': {'sphere': 0.1}, 'mass': %.17g, "
              "'velocity': " VEC "}], 'forces': [{'type': '" EXAMPLES "tether.cl', 'keys': "
              "{'point': " VEC ", 'stiffness': %.17g}}]}",
              mass, XYZ(launch), XYZ(point), mass * rate * rate);
    const Vec rest = minus(point, vec(0, 0, GRAVITY / (rate * rate)));
    double time = 0;
    for (int look = 0; look < 8; look++) {
        time += crowd_run(&crowd, 0.4);
        const Vec expected =
            plus(times(rest, 1 - cos(rate * time)), times(launch, sin(rate * time) / rate));
        assert_below(distance(crowd.bodies->position, expected), 1e-3);
    }
    crowd_free(&crowd);
}

static void function_grows_the_same_rods_as_the_rewrites(UNUSED Dice *dice)
{
    static const char *const paths[] = {EXAMPLES "rods.json",
                                        SOURCE_DIR "/examples/ruled-rods.json"};
    uint32_t states[2][22];
    ShoalBodyState bodies[2][22];
    shoal_allow_opencl(true);
    for (size_t i = 0; i < 2; i++) {
        ShoalScene *scene;
        MUST(scene = shoal_scene_load(paths[i], &error));
        ShoalSim *sim = worlds_start(scene, 1);
        MUST(shoal_sim_step(sim, 6000, &error));
        MUST(shoal_sim_read_states(sim, 0, states[i], &error));
        MUST(shoal_sim_read(sim, bodies[i], &error));
        shoal_sim_free(sim);
    }
    assert_true(memchr(states[0], 5, sizeof states[0]));
    assert_memory_equal(states[0], states[1], sizeof states[0]);
    assert_memory_equal(bodies[0], bodies[1], sizeof bodies[0]);
}

#define BALL "{\"bodies\": [{\"shape\": {\"sphere\": 1}}], \"forces\": [{\"type\": \"mine.cl\"}]}"
#define MINE "Effect mine_effect(const Subject *body, __global const mine_keys *keys)\n"

static void code_needs_the_flag_and_a_compile_error_names_its_line(UNUSED Dice *dice)
{
    ShoalScene *scene;
    scratch_write("mine.cl", MINE "{\n    return (Effect){.force = keys->pull};\n}\n");
    shoal_allow_opencl(false);
    REFUSED(shoal_scene_parse(BALL, "ball", &error), "--allow-opencl");
    shoal_allow_opencl(true);
    MUST(scene = shoal_scene_parse(BALL, "ball", &error));
    REFUSED(shoal_sim_create(scene, shared_device(), &error), "mine.cl:3: no member named 'pull'");
    shoal_scene_free(scene);
}

static void identity_holds_the_text_of_the_code(UNUSED Dice *dice)
{
    ShoalScene *scenes[2];
    shoal_allow_opencl(true);
    for (int i = 0; i < 2; i++) {
        scratch_write("mine.cl",
                      i ? MINE "{ return (Effect){1}; }" : MINE "{ return (Effect){2}; }");
        MUST(scenes[i] = shoal_scene_parse(BALL, "ball", &error));
    }
    assert_string_not_equal(scenes[0]->identity.data, scenes[1]->identity.data);
    shoal_scene_free(scenes[0]);
    shoal_scene_free(scenes[1]);
}

#define FORCES(list) "{'bodies': [{'shape': {'sphere': 1}}], 'forces': [" list "]}"

static void bad_laws_are_refused(UNUSED Dice *dice)
{
    static const char *const cases[][2] = {
        {FORCES("{'type': 'absent.cl'}"), "forces[0].type: absent.cl: cannot read"},
        {FORCES("{'type': 'empty.cl'}"), "has no function \"empty_effect\""},
        {FORCES("{'type': 'sink.cl'}"), "is a built-in law"},
        {FORCES("{'type': '2 b.cl'}"), "must start with a letter"},
        {FORCES("{'type': 'load', 'keys': {}}"), "keys"},
        {FORCES("{'type': 'mine.cl', 'keys': {'a b': 1}}"), "must be a name in C"},
        {FORCES("{'type': 'mine.cl', 'keys': {'strength': 1}}"), "every force has"},
        {FORCES("{'type': 'mine.cl', 'keys': {'a': [1, 2]}}"), "forces[0].keys.a: "},
        {FORCES("{'type': 'mine.cl', 'keys': {'a': 1, 'a': 2}}"), "twice"},
        {FORCES("{'type': 'mine.cl', 'keys': {'a':1,'b':1,'c':1,'d':1,'e':1,'f':1,'g':1,'h':1}}"),
         "7 keys at most"},
        {FORCES("{'type': 'mine.cl', 'keys': {'a': 1}}, {'type': 'mine.cl', 'keys': {'b': 1}}"),
         "give all of them the same"},
    };
    shoal_allow_opencl(true);
    scratch_write("mine.cl", MINE "{ return (Effect){1}; }");
    scratch_write("empty.cl", "\n");
    assert_each_refused(cases, COUNT_OF(cases));
}

static void pages_show_the_files_as_they_are(UNUSED Dice *dice)
{
    static const char *const shown[][2] = {
        {SOURCE_DIR "/docs/extending.md", EXAMPLES "tether.cl"},
        {SOURCE_DIR "/docs/extending.md", EXAMPLES "tether.json"},
        {SOURCE_DIR "/docs/rules.md", EXAMPLES "rods.cl"}};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        char *page = scratch_read(shown[i][0]), *code = scratch_read(shown[i][1]);
        if (!strstr(page, code))
            fail_msg("%s should show %s", shown[i][0], shown[i][1]);
        free(code);
        free(page);
    }
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(fault_ends_the_world_and_names_its_line, 1),
        PROPERTY(keys_are_steered_and_a_rule_keeps_its_memory_through_a_checkpoint, 1),
        PROPERTY(tethered_ball_follows_the_ellipse_of_theory, 3),
        PROPERTY(function_grows_the_same_rods_as_the_rewrites, 1),
        PROPERTY(code_needs_the_flag_and_a_compile_error_names_its_line, 1),
        PROPERTY(identity_holds_the_text_of_the_code, 1),
        PROPERTY(bad_laws_are_refused, 1),
        PROPERTY(pages_show_the_files_as_they_are, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
