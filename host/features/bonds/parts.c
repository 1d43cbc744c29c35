#include "features/bonds/parts.h"

#include <stdlib.h>

#include "features/bonds/bonds.h"

static bool counts(const ShoalScene *scene, const SceneParts *marked, uint32_t first, uint32_t end)
{
    const bool has_gap = bonds_of(scene)->has_gap;
    for (uint32_t body = first; body < end; body++)
        if (marked->of_body[body] || (has_gap && !scene->bodies[body].is_static))
            return true;
    return false;
}

static void add_part(SceneParts *parts, bool is_part, uint32_t first, uint32_t end)
{
    for (uint32_t body = first; body < end; body++)
        parts->of_body[body] = is_part ? (uint32_t)parts->count : NO_PART;
    if (is_part)
        parts->first_body[parts->count++] = first;
}

bool parts_list(SceneParts *parts, const ShoalScene *scene, ShoalError *error)
{
    const Population *all = &scene->population;
    *parts = (SceneParts){0};
    if (!(parts->of_body = allocate(scene->body_count, sizeof(uint32_t), error)) ||
        !(parts->first_body = allocate(scene->body_count, sizeof(uint32_t), error)))
        return false;
    for (size_t m = 0; m < all->module_count; m++) {
        const Mechanism *own = module_mechanism(&all->modules[m]);
        for (size_t i = 0; i < own->connector_count; i++)
            parts->of_body[module_body(&all->modules[m], own->connectors[i].mounting.body)] = true;
    }
    const bool has_gap = bonds_of(scene)->has_gap;
    for (uint32_t body = 0, end, m = 1; body < scene->body_count; body = end) {
        const bool is_module = m < all->module_count && all->modules[m].first_body == body;
        end = body + (is_module ? (uint32_t)all->modules[m++].setup->type->body_count : 1);
        add_part(parts, (is_module && has_gap) || counts(scene, parts, body, end), body, end);
    }
    return true;
}

void parts_free(SceneParts *parts)
{
    free(parts->of_body);
    free(parts->first_body);
}
