#include "engine/traffic.h"

double traffic_of_step(const Stepping *stepping, const Layout *layout, uint64_t bodies,
                       uint64_t pairs, uint64_t contacts)
{
    const uint64_t state = 4 * sizeof(Float4) + 8 * sizeof(float);
    const uint64_t passes = 1 + 2 * (uint64_t)stepping->substeps;
    /* The state is read, then rewritten. A Motion is made, advanced in each substep, and read. */
    const uint64_t per_body = 3 * state + sizeof(Float4) + sizeof(Colouring) +
                              (2 + 2 * (uint64_t)stepping->substeps) * sizeof(Motion);
    const uint64_t per_contact = 2 * sizeof(Contact) + 2 * sizeof(CachedContact) +
                                 (1 + passes) * layout->row_words * sizeof(uint32_t);
    return (double)(bodies * per_body + pairs * sizeof(Pair) + contacts * per_contact);
}
