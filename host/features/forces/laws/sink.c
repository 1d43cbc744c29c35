/* An opening that draws the fluid in. */
#include "features/forces/immersion.h"
#include "features/forces/laws.h"

typedef struct Opening {
    double position[3], normal[3], flow, radius;
} Opening;

static const Parameter keys[] = {
    PARAMETER_ROW(Opening, position, VECTOR, "m", "0,0,0", -1e6, 1e6,
                  "In the frame of its connector, its body or the world"),
    PARAMETER_ROW(Opening, normal, VECTOR, "", "0,0,1", -1e6, 1e6,
                  "The side that it draws from, in that frame"),
    PARAMETER_ROW(Opening, flow, NUMBER, "m/s", "700cm/s", -1000, 1000,
                  "Speed of the fluid in it; a negative one blows"),
    PARAMETER_ROW(Opening, radius, NUMBER, "m", "0.1cm", 1e-7, 100, "Of the opening"),
};

static bool settle(const ShoalScene *owner, SceneForce *force, ShoalError *error)
{
    (void)owner;
    return vector_length(vector_of(((const Opening *)force->keys)->normal)) > 0 ||
           BAD_INPUT(error, "\"normal\" must not be zero; give a direction such as [0, 0, 1]");
}

/* Of a body that touches it. Drag never carries one faster than the fluid. */
static double rate(const ShoalScene *scene, const SceneForces *all, const PlacedForce *force)
{
    (void)all;
    const Opening *own = (const Opening *)force->given->keys;
    const double strength =
        0.5 * fabs(own->flow * force->given->strength) * own->radius * own->radius;
    WettingCache cache = {0};
    double fastest = 0;
    for (size_t i = 0; i < scene->body_count; i++) {
        const Wetting *body = wetting_of(&cache, scene_fluid(scene), &scene->bodies[i]);
        const double crossings = body ? strength / pow(body->radius, 3) : 0;
        fastest =
            body ? fmax(fastest, fmin(sqrt(2 * vector_largest(body->drag) * crossings), crossings))
                 : fastest;
    }
    return fastest;
}

const ForceLaw sink_law = {.name = "sink",
                           .keys = FORCE_KEYS(keys),
                           .needs_fluid = true,
                           .is_source = true,
                           .settle = settle,
                           .rate = rate};
