/* Handing what a stage has measured to its world's gauge. */
#include "core/state.cl"

/* Also stands in for a reading that is not a number. */
#define HIGHEST_READING 1e9f
/* In tolerances. */
#define MOST_GIVE 0.9f
/* In radians, in a slice. Past the first the next is shorter, and past the second this one is. */
#define MOST_TURN 0.5f
#define LOST_TURN 1.0f
/* In a crowd the contact that bears most is one of few, so it may go well past its spring's knee. */
#define CROWD_LENIENCY 1.6f

INLINE bool is_gauged(const State *s)
{
    return s->stepping.tolerance > 0.0f;
}

/* Lanes below `least` could change nothing, and are spared their atomics. One above `most` has the
 * slice taken again. */
INLINE void note_reading(const State *s, Index body, enum GaugeReading which, Real value, float least,
                         float most)
{
    const Reals values = {lesser(value, HIGHEST_READING)};
    for (uint lanes = lane_bits(values.all > least); lanes;) {
        const uint lane = take_lane(&lanes), world = s->world_of[body.lane[lane]];
        shared_max(s->gauges[world].readings + which, as_uint(values.lane[lane]));
        if (values.lane[lane] > most) {
            shared_max(&s->worlds[world].must_repeat, REPEAT_REFINED);
            shared_max(&s->packs->is_refined, 1);
        }
    }
}

INLINE void note_turn(const State *s, Index body, Real angle)
{
    note_reading(s, body, READING_TURN, angle, 0.2f * MOST_TURN, LOST_TURN);
}

typedef struct Allowance {
    Real give, strain, leniency;
} Allowance;

INLINE Allowance allowances_of(const State *s, Index body)
{
    const Vec3 own = gather_member(s->gauges, allowance, look_up(s->world_of, body)).xyz;
    return (Allowance){own.x, own.y, 1.0f / (1.0f + CROWD_LENIENCY * own.z)};
}

/* Of a load, that the allowance does not put down to blows. */
INLINE Real lasting_share(Allowance allowance, Real strain)
{
    return greater(1.0f - allowance.strain / (strain + TINY), 0.0f);
}

/* Both in sizes of a body, and net of the allowance. */
INLINE void note_give(const State *s, Index body, Real give, Real strain)
{
    const float faint = 0.1f * s->stepping.tolerance;
    note_reading(s, body, READING_GIVE, give, faint, MOST_GIVE * s->stepping.tolerance);
    note_reading(s, body, READING_STRAIN, strain, faint, HIGHEST_READING);
}
