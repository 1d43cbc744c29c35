/* Gears, sorted into trains that share no moving body. */
#include <stdlib.h>

#include "base/error.h"
#include "features/joints/draft_joints.h"

typedef struct TrainedGear {
    uint32_t train, number;
    Gear gear;
} TrainedGear;

static uint32_t root_of(uint32_t *leads_to, uint32_t body)
{
    while (leads_to[body] != body)
        body = leads_to[body] = leads_to[leads_to[body]];
    return body;
}

static void join_bodies(const ShoalScene *scene, const Draft *draft, Gear gear, uint32_t *leads_to)
{
    const Joint *driver = &draft->joints[gear.driver], *driven = &draft->joints[gear.driven];
    const uint32_t others[] = {driver->parent, driven->parent, driven->child};
    for (size_t i = 0; i < 3; i++)
        if (others[i] != WORLD_BODY && !scene->bodies[others[i]].is_static) {
            const uint32_t root = root_of(leads_to, others[i]);
            leads_to[root] = root_of(leads_to, driver->child);
        }
}

static void list_gears(const ShoalScene *scene, const Draft *draft, TrainedGear *gears,
                       uint32_t *leads_to)
{
    const Population *all = &scene->population;
    for (uint32_t body = 0; body < scene->body_count; body++)
        leads_to[body] = body;
    uint32_t count = 0;
    for (const SceneModule *module = all->modules;
         module && module < all->modules + all->module_count; module++)
        for (size_t i = 0; i < module_mechanism(module)->gear_count; i++, count++) {
            const SceneGear *own = &module_mechanism(module)->gears[i];
            const double offset = module_coordinate(module->setup, own->driven) -
                                  own->ratio * module_coordinate(module->setup, own->driver);
            gears[count] =
                (TrainedGear){0,
                              count,
                              {module->first_joint + own->driver, module->first_joint + own->driven,
                               (float)own->ratio, (float)offset, 0}};
            join_bodies(scene, draft, gears[count].gear, leads_to);
        }
    for (uint32_t i = 0; i < count; i++)
        gears[i].train = root_of(leads_to, draft->joints[gears[i].gear.driver].child);
}

static int compare_gears(const void *left, const void *right)
{
    const TrainedGear *a = left, *b = right;
    return a->train != b->train ? (a->train > b->train) - (a->train < b->train)
                                : (a->number > b->number) - (a->number < b->number);
}

bool gears_draft(const ShoalScene *scene, const Draft *draft, ShoalError *error)
{
    const uint32_t count = draft->layout.gear_slots;
    if (count == 0)
        return true;
    TrainedGear *gears = allocate(count, sizeof *gears, error);
    uint32_t *leads_to = gears ? allocate(scene->body_count, sizeof *leads_to, error) : NULL;
    const bool ok = leads_to;
    if (ok) {
        list_gears(scene, draft, gears, leads_to);
        qsort(gears, count, sizeof *gears, compare_gears);
    }
    for (uint32_t i = 0, first = 0; ok && i < count; i++) {
        first = gears[i].train == gears[first].train ? first : i;
        draft->gears[i] = gears[i].gear;
        draft->gears[first].train_length++;
    }
    free(gears);
    free(leads_to);
    return ok;
}
