#include "engine/hubs.h"

#include <math.h>

static double size_of(const SceneBody *body)
{
    double centre[3], half[3];
    collider_bounds(&body->collider, centre, half);
    return sqrt(half[0] * half[0] + half[1] * half[1] + half[2] * half[2]);
}

/* The least size at which a body has enough small ones to be split. The box round a body only
 * suggests its radius, so this errs low and the device decides. */
static double least_hub_size(const ShoalScene *scene)
{
    double smallest[UNSPLIT_CONTACTS + 1]; /* In rising order. */
    for (size_t i = 0; i <= UNSPLIT_CONTACTS; i++)
        smallest[i] = INFINITY;
    for (size_t body = 0; body < scene->body_count; body++) {
        double size = scene->bodies[body].is_static ? INFINITY : size_of(&scene->bodies[body]);
        for (size_t i = 0; i <= UNSPLIT_CONTACTS && size < smallest[UNSPLIT_CONTACTS]; i++) {
            const double larger = fmax(size, smallest[i]);
            smallest[i] = fmin(size, smallest[i]);
            size = larger;
        }
    }
    return 0.7 * HUB_SIZE_RATIO * smallest[UNSPLIT_CONTACTS];
}

static bool is_hub(const SceneBody *body, double least_size)
{
    return !body->is_static && size_of(body) >= least_size;
}

uint32_t hubs_count(const ShoalScene *scene)
{
    const double least_size = least_hub_size(scene);
    uint32_t count = 0;
    for (size_t body = 0; body < scene->body_count; body++)
        count += is_hub(&scene->bodies[body], least_size);
    return count;
}

void hubs_draft(const ShoalScene *scene, const Draft *draft)
{
    const double least_size = draft->layout.hub_slots ? least_hub_size(scene) : INFINITY;
    for (uint32_t body = 0, count = 0; count < draft->layout.hub_slots; body++)
        if (is_hub(&scene->bodies[body], least_size)) {
            draft->hub_bodies[count++] = body;
            draft->hub_of[body] = count;
        }
}
