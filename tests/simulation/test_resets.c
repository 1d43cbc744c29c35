/* Worlds that are reset, copied and resumed among others, against new ones that run alone. */
#include <stdlib.h>

#include "simulation/sim.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/worlds.h"

enum {
    WORLDS = 5
};

/* Its score sums what messages, noisy sensors and chance have brought. The slab is a hub, and the
 * boxes fall asleep. */
static ShoalScene *robots(uint32_t seed)
{
    return scene_printf(
        "{'seed': %u, 'timestep': 0.02, 'ground': {}, 'sleep': true, 'message_delay': 0.07, "
        "'message_loss': 0.2,"
        " 'bodies': [{'shape': {'box': [1, 1, 0.1]}, 'position': [3, 0, 0.05], 'mass': 9},"
        "  {'name': 'late', 'shape': {'sphere': 0.05}, 'position': [0, 2, 0.2], 'waiting': true}],"
        " 'generators': [{'grid': {'count': [3, 3, 1], 'spacing': [0.2, 0.2, 0]}, 'body':"
        "  {'shape': {'box': [0.1, 0.1, 0.1]}, 'position': [2.8, -0.2, 0.16]}}],"
        " 'sensors': [{'name': 'where', 'type': 'pose', 'body': 'late', 'noise': 0.1}],"
        " 'robots': [{'type': 'superbot', 'modules': 3, 'chain': {'a': 'front', 'b': 'back'},"
        "  'position': [0, 0, 0.05], 'behaviour': {'lua': 'function start(self) self.heard = 0"
        "   self:drive([[roll]], math.random() / 4) end"
        "   function receive(self, word) self.heard = self.heard + word end"
        "   function step(self) self:send([[front]], math.random())"
        "    if self:idle() then self:move({pitch_a = math.random() - 0.5}, 0.2) end"
        "    if self.id == 2 and self:steps() == 25 then self:docking([[front]], [[off]]) end "
        "end'}}],"
        " 'script': {'lua': 'function step(scene)"
        "  if scene:steps() == 9 then scene:spawn([[late]], {}) end"
        "  scene:set_score(scene:module(2).heard + scene:sense([[where]])) end'}}",
        seed);
}

static ShoalScene *tank(uint32_t seed)
{
    return scene_printf("{'seed': %u, 'tolerance': 0, 'assembly': {'target': 'wrench'}}", seed);
}

static ShoalScene *sand(uint32_t seed)
{
    return scene_printf("{'seed': %u, 'ground': {}, 'particles': [{'type': 'sand', 'shape': "
                        "{'box': [0.04, 0.04, 0.04]}, 'position': [0, 0, 0.025]}]}",
                        seed);
}

/* All that a world's state follows from. */
typedef struct Life {
    uint32_t seed;
    uint64_t steps;
} Life;

typedef struct Story {
    ShoalScene *(*scene)(uint32_t seed);
    ShoalSim *sim;
    Life lives[WORLDS], kept[WORLDS];
    ShoalSnapshot *snapshot;
} Story;

static size_t choose_worlds(Dice *dice, uint32_t *worlds)
{
    const uint32_t first = (uint32_t)dice_roll(dice, WORLDS);
    const size_t count = 1 + (size_t)dice_roll(dice, 3);
    for (uint32_t i = 0; i < count; i++)
        worlds[i] = (first + 2 * i) % WORLDS;
    return count;
}

static void advance(Story *story, uint64_t steps)
{
    MUST(shoal_sim_step(story->sim, steps, &error));
    for (size_t i = 0; i < WORLDS; i++)
        story->lives[i].steps += steps;
}

static void reset_some(Story *story, Dice *dice)
{
    uint32_t worlds[WORLDS], seeds[WORLDS];
    const size_t count = choose_worlds(dice, worlds);
    const bool reseeds = dice_roll(dice, 3);
    for (size_t i = 0; i < count; i++) {
        seeds[i] = reseeds ? (uint32_t)dice_roll(dice, 1000) : story->lives[worlds[i]].seed;
        story->lives[worlds[i]] = (Life){seeds[i], 0};
    }
    MUST(shoal_sim_reset(story->sim, worlds, count, reseeds ? seeds : NULL, &error));
}

static void keep_all(Story *story)
{
    shoal_snapshot_free(story->snapshot);
    MUST(story->snapshot = shoal_sim_snapshot(story->sim, NULL, WORLDS, &error));
    memcpy(story->kept, story->lives, sizeof story->kept);
}

static void restore_some(Story *story, Dice *dice)
{
    uint32_t worlds[WORLDS], entries[WORLDS];
    const size_t count = choose_worlds(dice, worlds);
    for (size_t i = 0; i < count; i++) {
        entries[i] = (uint32_t)dice_roll(dice, WORLDS);
        story->lives[worlds[i]] = story->kept[entries[i]];
    }
    MUST(shoal_sim_restore_into(story->sim, story->snapshot, entries, worlds, count, &error));
}

/* In a simulation whose own worlds have other seeds and ages. */
static void resume_elsewhere(Story *story)
{
    ShoalSim *other = worlds_start(story->scene(1), WORLDS);
    MUST(shoal_sim_step(other, 2, &error) &&
         shoal_sim_reset(other, NULL, 2, (uint32_t[]){77, 78}, &error) &&
         shoal_sim_save_checkpoint(story->sim, "uneven.ckpt", &error) &&
         shoal_sim_load_checkpoint(other, "uneven.ckpt", &error));
    shoal_sim_free(story->sim);
    story->sim = other;
}

static void check_story(Dice *dice, ShoalScene *(*scene)(uint32_t), int longest_stride)
{
    Story story = {scene, worlds_start(scene(1), WORLDS), .snapshot = NULL};
    for (uint32_t i = 0; i < WORLDS; i++)
        story.lives[i].seed = 1 + i;
    for (int round = 0; round < 6; round++) {
        advance(&story, 1 + (uint64_t)dice_roll(dice, longest_stride));
        if (round == 4)
            resume_elsewhere(&story);
        if (round % 2 == 0)
            keep_all(&story);
        else
            restore_some(&story, dice);
        if (round == 1 || dice_roll(dice, 3) == 0)
            reset_some(&story, dice);
    }
    advance(&story, (uint64_t)longest_stride);
    for (uint32_t i = 0; i < WORLDS; i++)
        assert_as_if_alone(story.sim, i, scene(story.lives[i].seed), story.lives[i].steps);
    shoal_snapshot_free(story.snapshot);
    shoal_sim_free(story.sim);
}

static void robots_give_the_bits_of_new_ones(Dice *dice)
{
    check_story(dice, robots, 30);
}

static void robots_do_so_while_their_bodies_are_sorted(Dice *dice)
{
    force_schedule("grid");
    check_story(dice, robots, 20);
    force_schedule(NULL);
}

static void tanks_give_the_bits_of_new_ones(Dice *dice)
{
    check_story(dice, tank, 2500);
}

static void particles_give_the_bits_of_new_ones(Dice *dice)
{
    check_story(dice, sand, 2);
}

/* So many that their rows go to the device one by one. */
static void a_few_among_thousands_leave_the_rest_alone(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(tank(1), 1500);
    const uint32_t chosen[] = {1499, 700}, targets[] = {3, 750};
    ShoalSnapshot *snapshot = NULL;
    MUST(shoal_sim_step(sim, 20, &error) &&
         (snapshot = shoal_sim_snapshot(sim, chosen, 2, &error)) &&
         shoal_sim_reset(sim, chosen, 1, NULL, &error) && shoal_sim_step(sim, 5, &error) &&
         shoal_sim_restore_into(sim, snapshot, NULL, targets, 2, &error) &&
         shoal_sim_step(sim, 5, &error));
    assert_as_if_alone(sim, 1499, tank(1500), 10);
    assert_as_if_alone(sim, 1498, tank(1499), 30);
    assert_as_if_alone(sim, 3, tank(1500), 25);
    assert_as_if_alone(sim, 750, tank(701), 25);
    shoal_snapshot_free(snapshot);
    shoal_sim_free(sim);
}

static void the_batch_outlasts_its_clock(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(tank(1), 2);
    sim->batch->step = BATCH_MAX_STEPS - 7;
    MUST(shoal_sim_reset(sim, NULL, 2, NULL, &error) && shoal_sim_step(sim, 30, &error));
    assert_as_if_alone(sim, 1, tank(2), 30);
    shoal_sim_free(sim);
}

static ShoalScene *frail(uint32_t seed)
{
    return scene_printf(
        "{'seed': %u, 'ground': {}, 'robots': [{'type': 'superbot', 'position': [0, 0, 0.1],"
        " 'motors': {'pitch_a': {'amplitude': 1, 'period': 1}}}], 'script': {'lua':"
        " 'function step(scene) scene:set_score(math.random())"
        "  if scene:body([[robot0.end_a]]).position[1] > 5 then error([[too far]]) end end'}}",
        seed);
}

static void carry_off(ShoalSim *sim, uint32_t world)
{
    ShoalBodyState states[4];
    MUST(shoal_sim_read_world(sim, world, states, &error));
    for (size_t i = 0; i < 4; i++)
        states[i].position[0] += 9;
    MUST(shoal_sim_write_worlds(sim, world, 1, states, &error));
}

/* The limits on input keep a state finite. */
static void spoil(ShoalSim *sim, uint32_t world)
{
    Storage *storage = &sim->batch->storage;
    Float4 *spins = storage_change(storage, FIELD_spin, NULL);
    spins[(size_t)world_place(&sim->worlds[world]) * storage->layout.body_slots].x = NAN;
}

static void worlds_that_fail_are_flagged_and_revived_while_the_rest_go_on(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(frail(1), 4), *resumed = worlds_start(frail(1), 4);
    ShoalSnapshot *snapshot = NULL;
    MUST(shoal_sim_step(sim, 10, &error) && (snapshot = shoal_sim_snapshot(sim, NULL, 4, &error)));
    carry_off(sim, 0);
    spoil(sim, 2);
    MUST(shoal_sim_step(sim, 20, &error) && shoal_sim_save_checkpoint(sim, "failed.ckpt", &error) &&
         shoal_sim_load_checkpoint(resumed, "failed.ckpt", &error) &&
         shoal_sim_step(resumed, 3, &error));
    ShoalWorldStatus statuses[4];
    shoal_sim_read_status(resumed, statuses);
    for (uint32_t world = 0; world < 4; world++)
        assert_int_equal(statuses[world].has_failed, world % 2 == 0);
    assert_int_equal(statuses[0].steps, 11);
    assert_contains(shoal_sim_failure(resumed, 0)->message, "too far");
    assert_contains(shoal_sim_failure(resumed, 2)->message, "world 2: ");
    assert_as_if_alone(resumed, 1, frail(2), 33);

    MUST(shoal_sim_restore_into(sim, snapshot, (uint32_t[]){3}, (uint32_t[]){0}, 1, &error) &&
         shoal_sim_reset(sim, (uint32_t[]){2}, 1, NULL, &error) && shoal_sim_step(sim, 15, &error));
    assert_int_equal(shoal_sim_failure_count(sim), 0);
    assert_as_if_alone(sim, 0, frail(4), 25);
    assert_as_if_alone(sim, 2, frail(3), 15);
    assert_as_if_alone(sim, 3, frail(4), 45);
    shoal_snapshot_free(snapshot);
    shoal_sim_free(resumed);
    shoal_sim_free(sim);
}

static void without_flags_a_failure_is_an_error_until_a_reset(UNUSED Dice *dice)
{
    ShoalScene *scene = frail(1);
    ShoalSim *sim;
    MUST(sim =
             shoal_sim_create_with(scene, shared_device(), (ShoalSimOptions){.worlds = 2}, &error));
    carry_off(sim, 0);
    for (int attempt = 0; attempt < 2; attempt++)
        REFUSED(shoal_sim_step(sim, 5, &error), "too far");
    MUST(shoal_sim_reset(sim, NULL, 1, NULL, &error) && shoal_sim_step(sim, 5, &error));
    assert_as_if_alone(sim, 1, frail(2), 10);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void a_bad_list_changes_no_world(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(tank(1), 3), *other = worlds_start(tank(1), 3);
    ShoalSnapshot *snapshot = NULL;
    MUST((snapshot = shoal_sim_snapshot(sim, NULL, 2, &error)) && shoal_sim_step(sim, 4, &error));
    REFUSED(shoal_sim_reset(sim, (uint32_t[]){0, 3}, 2, NULL, &error), "there is no world 3");
    REFUSED(shoal_sim_reset(sim, (uint32_t[]){0, 0}, 2, NULL, &error), "world 0 is listed twice");
    REFUSED(shoal_sim_reset(sim, NULL, 2, (uint32_t[]){5, UINT32_MAX}, &error), "a seed must be");
    REFUSED(shoal_sim_restore_into(sim, snapshot, NULL, NULL, 3, &error), "no entry 2");
    REFUSED(shoal_sim_restore(other, snapshot, &error), "of another simulation");
    assert_as_if_alone(sim, 0, tank(1), 4);
    shoal_sim_free(other);
    shoal_sim_free(sim);
    shoal_snapshot_free(snapshot);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(robots_give_the_bits_of_new_ones, 3),
        PROPERTY(robots_do_so_while_their_bodies_are_sorted, 1),
        PROPERTY(tanks_give_the_bits_of_new_ones, 2),
        PROPERTY(particles_give_the_bits_of_new_ones, 1),
        PROPERTY(a_few_among_thousands_leave_the_rest_alone, 1),
        PROPERTY(the_batch_outlasts_its_clock, 1),
        PROPERTY(worlds_that_fail_are_flagged_and_revived_while_the_rest_go_on, 1),
        PROPERTY(without_flags_a_failure_is_an_error_until_a_reset, 1),
        PROPERTY(a_bad_list_changes_no_world, 1),
    };
    setenv("SHOAL_SORT_INTERVAL", "1", false);
    return run_properties(properties, COUNT_OF(properties), arguments);
}
