#include "model/summed.h"

struct Weighing {
    Collider collider;
    double mass;
    const PrincipalFrame *inertia;
};

Collider collider_as_summed(Collider collider)
{
    if (collider_overlaps_itself(&collider))
        collider.compound = collider.compound->as_summed;
    return collider;
}

SceneBody body_as_summed(const SceneBody *body)
{
    SceneBody summed = *body;
    if (body->as_summed) {
        summed.collider = body->as_summed->collider;
        summed.mass = body->as_summed->mass;
        summed.inertia = body->as_summed->inertia;
    }
    return summed;
}

bool body_keep_summed(SceneBody *body, const SceneBody *summed, ShoalScene *scene,
                      ShoalError *error)
{
    Weighing *kept = scene_allocate(scene, sizeof *kept, error);
    if (kept)
        *kept = (Weighing){summed->collider, summed->mass, summed->inertia};
    return (body->as_summed = kept);
}
