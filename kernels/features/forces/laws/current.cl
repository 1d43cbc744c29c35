/* The whole fluid moves. */
#include "features/forces/law.cl"

INLINE Effect current_effect(const Subject *body, __global const current_keys *keys)
{
    return (Effect){.flow = keys->velocity};
}
