/* What a session hands to a viewer, and what it does on a viewer's orders. No OpenGL is needed. */
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "features/assembly/records.h"
#include "shoal/sim.h"
#include "support/message.h"
#include "support/recordings.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "tools/viewer/playback/player.h"

static ShoalError error;
static Snapshot snapshot;
static Subject subject;
static Session *session;

static const Wishes everything = {.wants = {true, true, true, true}, .inspected = NO_BODY};
/* The one sink of a new tank, and an eye above it. */
static const Order at_seed = {.kind = ORDER_VALVE, .eye = {{0.1, 0.1, 0.2}}};

static void make_room(void)
{
    for (Channel channel = 0; channel < CHANNELS; channel++) {
        Outlet *outlet = &snapshot.outlets[channel];
        if (outlet->size >= snapshot.needs[channel])
            continue;
        free(outlet->mapped);
        *outlet =
            (Outlet){.size = snapshot.needs[channel], .mapped = malloc(snapshot.needs[channel])};
    }
}

static void capture(Wishes wishes)
{
    do {
        make_room();
        assert_succeeds(session_capture(session, &wishes, &snapshot, &error), error);
    } while (!snapshot.is_filled);
}

static void step_and_capture(uint64_t steps)
{
    assert_succeeds(session_step(session, steps, &error), error);
    capture(everything);
}

static void obey(Order order)
{
    assert_succeeds(session_obey(session, &order, &error), error);
}

static void start_scene(ShoalScene *scene)
{
    subject = (Subject){.kind = SUBJECT_SCENE, .scene = scene};
    session = session_create(&subject, shared_device(), &error);
    assert_succeeds(session, error);
}

static void start_tank(const char *shape, const char *key, const char *value)
{
    ShoalTank *tank = shoal_tank_create(NULL, &error);
    assert_succeeds(!key || shoal_tank_set(tank, key, value, &error), error);
    subject = (Subject){.kind = SUBJECT_TANKS,
                        .shape = shoal_shape_parse(shape, "shape", &error),
                        .tank = *tank,
                        .options = {.strategy = "greedy", .runs = 1, .seed = 1}};
    shoal_tank_free(tank);
    session = session_create(&subject, shared_device(), &error);
    assert_succeeds(session, error);
}

static int finish(UNUSED void **state)
{
    session_free(session);
    shoal_scene_free(subject.scene);
    shoal_shape_free(subject.shape);
    for (Channel channel = 0; channel < CHANNELS; channel++)
        free(snapshot.outlets[channel].mapped);
    snapshot_free(&snapshot);
    snapshot = (Snapshot){0};
    return 0;
}

static uint64_t hash_of_session(void)
{
    uint64_t hash;
    assert_succeeds(session->kind->hash(session, 0, &hash, &error), error);
    return hash;
}

static size_t count_sinks(enum Guise guise)
{
    const Instances *list = &snapshot.fixtures[FIXTURE_SINKS];
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].tag >> GUISE_SHIFT == guise;
    return count;
}

static Order setting(const char *key, double value)
{
    const Parameter *row = parameter_table_find(&tank_parameters, key, NULL);
    return (Order){
        .kind = ORDER_SET, .index = (uint64_t)(row - tank_parameters.rows), .value = value};
}

static void parts_of_a_tumbling_compound_are_drawn_where_the_library_reads_it(UNUSED void **state)
{
    start_scene(scene_printf(
        "{'bodies': [{'position': [1, 2, 3], 'angular_velocity': [1, 2, 3], 'shape': {'compound': ["
        "{'shape': {'box': [1, 2, 3]}, 'position': [2, 0, 0]},"
        "{'shape': {'sphere': 0.5}, 'position': [0, 1, 2]}]}}]}"));
    step_and_capture(40);
    ShoalSim *sim = shoal_sim_create(subject.scene, shared_device(), &error);
    ShoalBodyState body;
    assert_succeeds(shoal_sim_step(sim, 40, &error) && shoal_sim_read(sim, &body, &error), error);
    shoal_sim_free(sim);

    const Instance *pieces = snapshot.outlets[CHANNEL_BODIES].mapped;
    const Vector offsets[2] = {{{2, 0, 0}}, {{0, 1, 2}}};
    const Rotation turn = rotation_of(body.orientation);
    assert_int_equal(snapshot.counts[CHANNEL_BODIES], 2);
    for (int i = 0; i < 2; i++) {
        const Vector expected =
            vector_add(vector_of(body.position), rotation_apply(turn, offsets[i]));
        assert_below(vector_length(vector_sub(vector_of_float4(pieces[i].position), expected)),
                     1e-5);
    }
    const Rotation between =
        rotation_product(rotation_inverse(turn), rotation_of_float4(pieces[0].orientation));
    assert_below(vector_length(between.v), 1e-5);
    assert_near(pieces[0].size[2], 1.5, 0);
}

static void a_lag_shows_a_body_between_two_steps(UNUSED void **state)
{
    start_scene(scene_printf("{'gravity': [0, 0, 0], 'timestep': 0.1, 'bodies': [{'shape': "
                             "{'sphere': 1}, 'mass': 3, 'velocity': [2, 0, 0]}]}"));
    step_and_capture(5);
    capture((Wishes){.inspected = NO_BODY, .lag = 0.025});
    const Instance *ball = snapshot.outlets[CHANNEL_BODIES].mapped;
    assert_near(ball->position.x, 2 * 0.475, 1e-5);
    assert_near(snapshot.kinetic_energy, 0.5 * 3 * 2 * 2, 1e-4);
}

static void contact_arrows_under_a_crate_add_up_to_its_weight(UNUSED void **state)
{
    start_scene(
        scene_printf("{'ground': {}, 'sleep': false, 'bodies': [{'shape': {'box': [1, 2, 1]}, "
                     "'mass': 7, 'position': [0, 0, 0.5]}]}"));
    step_and_capture(100);
    const Mark *marks = snapshot.outlets[CHANNEL_CONTACTS].mapped;
    double force = 0;
    assert_int_equal(snapshot.counts[CHANNEL_CONTACTS], 4);
    for (int i = 0; i < 4; i++) {
        force += marks[i].vector.z;
        assert_near(fabsf(marks[i].at.y), 1, 1e-2);
        assert_near(marks[i].at.z, 0, 1e-2);
    }
    assert_relative(force, 7 * 9.81, 0.01);
}

/* The force is the drag of a flow of speed * radius^2 / (2 r^2), toward the sink. */
static void assert_arrows_follow_the_sink(double sign)
{
    const Mark *marks = snapshot.outlets[CHANNEL_FORCES].mapped;
    assert_int_equal(snapshot.counts[CHANNEL_FORCES], 18);
    for (int i = 0; i < 18; i++) {
        const Vector at = vector_of_float4(marks[i].at);
        const double force = 12 * 1e-3 * 0.01 * 7.0 * 1e-6 / (2 * vector_dot(at, at));
        assert_relative(vector_dot(vector_of_float4(marks[i].vector), vector_direction(at)),
                        -sign * force, 0.02);
    }
    const Mark *line = snapshot.outlets[CHANNEL_FLOW].mapped;
    assert_relative(vector_dot(vector_direction(vector_of_float4(line->vector)),
                               vector_direction(vector_of_float4(line->at))),
                    -sign, 1e-3);
}

static void arrows_and_flow_lines_follow_a_lone_sink_and_turn_with_the_pump(UNUSED void **state)
{
    start_tank("S", "reverse_period", "1s");
    step_and_capture(5);
    assert_int_equal(count_sinks(GUISE_OPEN_SINK), 1);
    assert_arrows_follow_the_sink(1);
    step_and_capture(40);
    assert_int_equal(count_sinks(GUISE_REVERSED_SINK), 1);
    assert_arrows_follow_the_sink(-1);
}

static void no_cube_locks_at_a_sink_closed_by_hand_until_it_is_opened(UNUSED void **state)
{
    start_tank("S", "concentration", "4%");
    step_and_capture(1);
    obey(at_seed);
    step_and_capture(20000);
    assert_int_equal(count_sinks(GUISE_CLOSED_SINK), 1);
    assert_int_equal(snapshot.placed, 0);
    Order beside = at_seed;
    beside.point.at[0] = 0.02;
    assert_false(session_obey(session, &beside, &error));
    assert_bad_input(error, "only a face that borders");
    obey(at_seed);
    step_and_capture(100000);
    assert_int_equal(snapshot.placed, 1);
    assert_true(snapshot.clock.is_over);
}

static void a_new_strategy_sets_the_valves_in_mid_run(UNUSED void **state)
{
    start_tank("SSS", NULL, NULL);
    step_and_capture(1);
    assert_int_equal(count_sinks(GUISE_OPEN_SINK), 3);
    obey((Order){.kind = ORDER_STRATEGY, .index = STRATEGY_RASTER});
    step_and_capture(1);
    assert_int_equal(count_sinks(GUISE_OPEN_SINK), 1);
    assert_int_equal(count_sinks(GUISE_CLOSED_SINK), 2);
    assert_int_equal(snapshot.clock.step, 2);
}

static void settings_retune_or_restart_and_bad_ones_change_nothing(UNUSED void **state)
{
    start_tank("S\n\n#\n\n#", NULL, NULL);
    step_and_capture(50);
    obey(setting("timestep", 0.01));
    step_and_capture(50);
    assert_near(snapshot.clock.seconds, 1.5, 1e-9);

    const uint64_t hash = hash_of_session();
    const Order too_low = setting("tank_height", 0.02);
    assert_false(session_obey(session, &too_low, &error));
    assert_bad_input(error, "3 cubes tall");
    assert_int_equal(hash_of_session(), hash);

    obey(setting("concentration", 0.02));
    capture(everything);
    assert_int_equal(snapshot.clock.step, 0);
    assert_int_equal(snapshot.moving_bodies, 36);
}

static void start_file(const char *path)
{
    ShoalScene *scene = shoal_scene_load(path, &error);
    assert_succeeds(scene, error);
    start_scene(scene);
}

static void step_until_placed(uint64_t count)
{
    do
        step_and_capture(50);
    while (snapshot.placed < count && snapshot.clock.seconds < 3000);
    assert_int_equal(snapshot.placed, count);
}

static size_t count_of(Fixture fixture)
{
    return snapshot.fixtures[fixture].count;
}

static const Instance *first_of(Fixture fixture)
{
    return snapshot.fixtures[fixture].items;
}

static enum Guise guise_of_body(uint32_t body)
{
    const Instance *piece = snapshot.outlets[CHANNEL_BODIES].mapped;
    while ((piece->tag & NUMBER_MASK) != body)
        piece++;
    return (enum Guise)(piece->tag >> GUISE_SHIFT);
}

static void a_scene_shows_its_box_and_its_placed_bricks_until_their_release(UNUSED void **state)
{
    start_file(BRICKS ".json");
    step_until_placed(1);
    assert_near(snapshot.backdrop.bounds.low.at[0], -0.04, 1e-12);
    assert_near(snapshot.backdrop.bounds.high.at[1], 0.03, 1e-12);
    assert_int_equal(count_of(FIXTURE_PLACED), 1);
    assert_near(first_of(FIXTURE_PLACED)->position.x, -0.0075, 1e-8);
    assert_near(first_of(FIXTURE_PLACED)->size[0], 0.96 * 0.0075, 1e-8);
    assert_near(first_of(FIXTURE_PLACED)->size[2], 0.96 * 0.005, 1e-8);
    assert_int_equal(snapshot.placed_groups.items->colour, COLOUR_GIVEN | 0x112233);
    assert_int_equal(count_of(FIXTURE_TARGET), 5);
    assert_int_equal(count_sinks(GUISE_OPEN_SINK), 1);
    assert_int_equal(guise_of_body(6), GUISE_HIDDEN);

    const Order on_end = {.kind = ORDER_VALVE, .point = {{-0.0003, 0, 0.005}}, .eye = {{1, 0, 0}}};
    obey(on_end);
    capture(everything);
    assert_int_equal(count_sinks(GUISE_CLOSED_SINK), 1);
    obey(on_end);

    step_until_placed(2);
    assert_int_equal(guise_of_body(6), GUISE_AWAKE);
    assert_int_equal(count_of(FIXTURE_PLACED) + count_of(FIXTURE_SINKS) + count_of(FIXTURE_TARGET),
                     0);
    assert_int_equal(snapshot.counts[CHANNEL_FLOW], 0);
}

static void a_placed_module_is_drawn_by_its_looks_in_its_cell(UNUSED void **state)
{
    start_file(SOURCE_DIR "/examples/assemble-and-crawl.json");
    step_until_placed(1);
    assert_int_equal(count_of(FIXTURE_PLACED) * snapshot.sim.modules,
                     snapshot.counts[CHANNEL_BODIES]);
    const Vector cell = tank_cell(&snapshot.tank), seed = {{-1.5 * cell.at[0], 0, cell.at[2] / 2}};
    for (size_t i = 0; i < count_of(FIXTURE_PLACED); i++)
        for (int axis = 0; axis < 3; axis++)
            assert_near(vector_of_float4(first_of(FIXTURE_PLACED)[i].position).at[axis],
                        seed.at[axis], cell.at[axis] / 2);
}

static void a_tiny_tile_can_be_inspected_and_dragged_in_its_scene(UNUSED void **state)
{
    start_file(SOURCE_DIR "/examples/micro-tiles.json");
    const Vector goal = {{0.002, 0.0015, 0.001}};
    obey((Order){.kind = ORDER_GRAB, .index = 3, .point = goal});
    assert_succeeds(session_step(session, 3000, &error), error);
    capture((Wishes){.inspected = 3});
    assert_true(snapshot.inspection.is_held);
    assert_relative(snapshot.inspection.mass, 1000 * 0.5e-3 * 0.5e-3 * 0.15e-3 * pow(0.96, 3),
                    1e-3);
    assert_below(vector_length(vector_sub(snapshot.inspection.position, goal)), 0.5e-3);
}

static void a_tank_follows_the_size_and_the_shape_that_it_is_given(UNUSED void **state)
{
    start_tank("S", "cube_size", "0.5mm");
    capture(everything);
    assert_near(snapshot.backdrop.tank_radius, 0.003, 1e-12);
    obey(setting("tank_length", 0.008));
    obey(setting("clearance", 0.1));
    capture(everything);
    assert_near(snapshot.backdrop.tank_radius, 0, 0);
    assert_near(snapshot.backdrop.tank_reach.at[0], 0.004, 1e-12);
    assert_relative(((const Instance *)snapshot.outlets[CHANNEL_BODIES].mapped)->size[0],
                    0.9 * 0.25e-3, 1e-6);
}

static sem_t has_news;

static void wake(void)
{
    sem_post(&has_news);
}

static void a_played_run_pauses_on_its_step_with_the_bits_of_an_unwatched_one(UNUSED void **state)
{
    start_tank("S#\n##\n\n##\n##\n\n##\n##", "concentration", "4%");
    step_and_capture(4321);
    assert_above((double)snapshot.placed, 1);
    const uint64_t unwatched = hash_of_session();

    sem_init(&has_news, 0, 0);
    const PlayerSettings settings = {1000, 4321, true, everything};
    Player *player = player_start(session, &settings, wake, &error);
    player_order(player, (Order){.kind = ORDER_RESET});
    player_play(player, true);
    PlayerNews news;
    do {
        make_room();
        player_lend(player, &snapshot);
        sem_wait(&has_news);
        assert_true(player_collect(player, &news));
    } while (news.is_playing);
    assert_succeeds(player_stop(player, &error), error);
    assert_int_equal(session->clock.step, 4321);
    assert_int_equal(hash_of_session(), unwatched);
}

#define TEST(name) cmocka_unit_test_teardown(name, finish)

static void a_snapshot_has_docks_readings_and_what_a_script_says(UNUSED void **state)
{
    scratch_write(
        "judge.lua",
        "local n = 0\nfunction step(scene)\n n = n + 1\n print('line ' .. n)\n "
        "scene:set_goal(true)\n scene:set_score(n)\n if n == 13 then error('enough') end\nend\n");
    start_scene(scene_printf("{'gravity': [0, 0, 0], 'script': 'judge.lua', 'robots': [{'name': "
                             "'r', 'type': 'superbot', 'modules': 2, 'chain': {'a': 'front', 'b': "
                             "'back'}, 'angles': {'pitch_a': '30deg'}}]}"));
    assert_succeeds(session_step(session, 12, &error), error);
    capture((Wishes){.wants_docks = true, .inspected = 1});
    assert_int_equal(snapshot.fixtures[FIXTURE_DOCKS].count, 2);
    assert_int_equal(snapshot.fixtures[FIXTURE_CONNECTORS].count, 10);
    assert_string_equal(snapshot.readings.data, "pitch_a");
    assert_contains(snapshot.readings.data + sizeof "pitch_a", "30.0°");
    assert_true(snapshot.sim.goal_reached && snapshot.sim.score == 12);
    assert_contains(snapshot.printed.data, "line 5\n");
    assert_null(strstr(snapshot.printed.data, "line 4\n"));
    assert_false(session_step(session, 1, &error));
    capture(everything);
    assert_contains(snapshot.fault.data, "judge.lua:7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(parts_of_a_tumbling_compound_are_drawn_where_the_library_reads_it),
        TEST(a_snapshot_has_docks_readings_and_what_a_script_says),
        TEST(a_lag_shows_a_body_between_two_steps),
        TEST(contact_arrows_under_a_crate_add_up_to_its_weight),
        TEST(arrows_and_flow_lines_follow_a_lone_sink_and_turn_with_the_pump),
        TEST(no_cube_locks_at_a_sink_closed_by_hand_until_it_is_opened),
        TEST(a_new_strategy_sets_the_valves_in_mid_run),
        TEST(settings_retune_or_restart_and_bad_ones_change_nothing),
        TEST(a_scene_shows_its_box_and_its_placed_bricks_until_their_release),
        TEST(a_placed_module_is_drawn_by_its_looks_in_its_cell),
        TEST(a_tiny_tile_can_be_inspected_and_dragged_in_its_scene),
        TEST(a_tank_follows_the_size_and_the_shape_that_it_is_given),
        TEST(a_played_run_pauses_on_its_step_with_the_bits_of_an_unwatched_one),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
