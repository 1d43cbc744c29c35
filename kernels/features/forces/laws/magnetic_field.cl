/* A uniform field, which turns the dipoles in it. */
#include "features/forces/law.cl"

INLINE Effect magnetic_field_effect(const Subject *body, __global const magnetic_field_keys *keys)
{
    float3 moment = 0.0f;
    for (uint force = body->own_forces.begin; force < body->own_forces.end; force++)
        if (body->state->forces[force].law == LAW_dipole)
            moment +=
                rotated(seen_from_force(body, force).frame, KEYS_OF(dipole, body, force)->moment) *
                strength_of_force(body, force);
    return (Effect){.torque = cross_product(
                        moment, rotated(rotation_about(keys->rotation * body->time), keys->field))};
}
