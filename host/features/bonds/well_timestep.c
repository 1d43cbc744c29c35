/* A well is a spring, whose swinging a step must follow. */
#include "engine/draft_body.h"
#include "features/bonds/bonds.h"

/* Of the fastest swing, in a step. A step has four substeps or more. */
#define MOST_RADIANS 0.7

/* The square of that swing's rate, if the partner is as light. U is -energy (1 - 2 q) at the
 * bottom, and q is a quarter of per_turn2 times the square of a small angle. */
static double squared_rate(const BondRule *rule, const SceneBody *body, Pose face)
{
    const PrincipalFrame frame = form_of(body).frame;
    const double inertia =
        fmin(fmin(frame.inertia.at[0], frame.inertia.at[1]), frame.inertia.at[2]);
    const double arm = vector_length(vector_sub(face.at, frame.centre));
    const double mobility =
        rule->per_range2 * (1 + arm * arm / inertia) + 0.25 * rule->per_turn2 / inertia;
    return 8 * fabs((double)rule->energy) * mobility / body->mass;
}

double wells_longest_timestep(const ShoalScene *scene)
{
    const Bonds *bonds = bonds_of(scene);
    const Population *all = &scene->population;
    double fastest = 0;
    for (size_t m = 0; bonds->rule_count > 0 && m < all->module_count; m++) {
        const SceneModule *module = &all->modules[m];
        const Mechanism *own = module_mechanism(module);
        for (size_t i = 0; population_starts_setup(all, m) && i < own->connector_count; i++) {
            const BondCode code = bonds_code(bonds, module_code(module, i));
            const Mounting *mounting = &own->connectors[i].mounting;
            const SceneBody *body = &module->setup->type->bodies[mounting->body];
            for (uint32_t r = code.first_rule; !body->is_static && r < code.end_rule; r++)
                if (bonds->rules[r].energy != 0)
                    fastest = fmax(fastest, squared_rate(&bonds->rules[r], body, mounting->pose));
        }
    }
    return fastest > 0 ? MOST_RADIANS / sqrt(fastest) : INFINITY;
}
