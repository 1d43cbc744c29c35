/* A liquid leaves out the forces that an even pressure would exert only because its particles lie
 * unevenly. Those nearly cancel. What is left of their sum goes back to the particles at the end of
 * the step, in proportion to their pressure, so that momentum is kept. */
#include "features/particles/swarm.cl"

/* A pressure is far greater than what it leaves over, and its sum would overflow. */
#define STAKE_SCALE 0x1p-10f

/* `stake` is the force of the pressure on one face of a particle. */
INLINE void owe_block(const Swarm *w, uint first, Vec3 force, Real stake)
{
    Vec4 debt = vec4(zero3(), 0.0f);
    if (w->substep > 0)
        debt = load_block(w->debts, first);
    store_block(
        w->debts, first,
        vec4(add_scaled(debt.xyz, force, w->time), debt.w + stake * (w->time * STAKE_SCALE)));
}

INLINE long4 in_fixed_point(const Swarm *w, float4 debt)
{
    const float4 scaled = debt * w->plan.shove_unit;
    return (long4)((long)scaled.x, (long)scaled.y, (long)scaled.z, (long)scaled.w);
}

INLINE void enter_debt(const Swarm *w, long4 debt)
{
    const long parts[4] = {debt.x, debt.y, debt.z, debt.w};
    for (uint i = 0; i < 4; i++)
        if (parts[i])
            shared_add_long(w->ledger->sum[i], parts[i]);
}

/* A still body that a liquid presses on takes the whole debt, as it would any momentum. */
INLINE void ground_ledger(const Swarm *w, float pressure)
{
    if (pressure > 0.0f)
        shared_max(&w->ledger->is_grounded, true);
}

/* The impulse that is a particle's share. */
INLINE float3 repayment_of(const Swarm *w, uint particle)
{
    __global const Ledger *ledger = w->ledger;
    const long stake = in_fixed_point(w, w->debts[particle]).w;
    if (stake <= 0 || ledger->is_grounded)
        return 0.0f;
    return (float3)((float)total_of(ledger->sum[0]), (float)total_of(ledger->sum[1]),
                    (float)total_of(ledger->sum[2])) *
           ((float)stake / (float)total_of(ledger->sum[3]) / w->plan.shove_unit);
}
