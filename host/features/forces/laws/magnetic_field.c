/* A uniform field, which turns the dipoles in it. */
#include "features/forces/laws/dipole.h"

typedef struct MagneticField {
    double field[3], rotation[3];
} MagneticField;

static const Parameter keys[] = {
    PARAMETER_ROW(MagneticField, field, VECTOR, "T", "0,0,0", -100, 100,
                  "At time 0, in world coordinates"),
    PARAMETER_ROW(MagneticField, rotation, VECTOR, "rad/s", "0,0,0", -1e4, 1e4,
                  "Angular velocity with which it turns"),
};

static double rate(const ShoalScene *scene, const SceneForces *all, const PlacedForce *force)
{
    const MagneticField *own = (const MagneticField *)force->given->keys;
    const double field = fabs(force->given->strength) * vector_length(vector_of(own->field));
    double fastest = vector_length(vector_of(own->rotation));
    for (size_t i = 0; i < all->placed_count; i++)
        fastest = fmax(fastest, dipole_swing_rate(scene, &all->placed[i], field));
    return fastest;
}

const ForceLaw magnetic_field_law = {
    .name = "magnetic_field", .keys = FORCE_KEYS(keys), .rate = rate};
