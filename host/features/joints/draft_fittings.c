/* For each body, its family and the lists of its joints and connectors. */
#include "features/joints/draft_joints.h"

/* Counts in `end` if `fitted` is NULL, and else writes there and moves it on. */
static void fit(Fittings *fittings, uint32_t *fitted, uint32_t body, uint32_t item)
{
    if (body == WORLD_BODY)
        return;
    if (fitted)
        fitted[fittings[body].end] = item;
    fittings[body].end++;
}

static void fit_joints(const Population *all, const Draft *draft, uint32_t *fitted)
{
    for (uint32_t i = 0; i < all->joint_count; i++) {
        fit(draft->fittings, fitted, draft->joints[i].parent, i);
        fit(draft->fittings, fitted, draft->joints[i].child, i);
    }
}

static void fit_connectors(const Population *all, const Draft *draft, uint32_t *fitted)
{
    for (const SceneModule *module = all->modules;
         module && module < all->modules + all->module_count; module++) {
        const Mechanism *own = module_mechanism(module);
        for (uint32_t i = 0; i < own->connector_count; i++)
            fit(draft->fittings, fitted, module_body(module, own->connectors[i].mounting.body),
                module->first_connector + i);
    }
}

static uint32_t family_of(const ShoalScene *scene, uint32_t body)
{
    if (scene->bodies[body].is_ghost)
        return GHOST_FAMILY;
    const size_t module = MODULE_WITH(&scene->population, body, body);
    return scene->population.modules[module].setup->type->self_collision ? 0 : (uint32_t)module;
}

void fittings_draft(const ShoalScene *scene, const Draft *draft)
{
    const Population *all = &scene->population;
    fit_joints(all, draft, NULL);
    fit_connectors(all, draft, NULL);
    for (uint32_t body = 0, start = 0; body < scene->body_count; body++) {
        const uint32_t count = draft->fittings[body].end;
        draft->fittings[body] = (Fittings){start, start, start, family_of(scene, body)};
        start += count;
    }
    fit_joints(all, draft, draft->fitted);
    for (uint32_t body = 0; body < scene->body_count; body++)
        draft->fittings[body].first_connector = draft->fittings[body].end;
    fit_connectors(all, draft, draft->fitted);
}
