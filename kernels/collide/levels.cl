/* Sorts a large world's bodies into grids, one for each range of reach, by counting. */
#include "collide/pairing.cl"

/* The class of 4 micrometres, which is less than any body's reach. */
#define FIRST_CLASS ((127 - 18) * 4)
/* A level ends at this many times its mean reach. More would crowd its cells with small bodies. */
#define LEVEL_SPREAD 1.7f
/* A level with no more bodies than this is one list. */
#define LIST_LEVEL 32
/* Absorbs the rounding of positions into cells. */
#define CELL_SPARE 1.01f
/* Shares of a table's size: the powers of the plastic number's inverse spread rows most evenly. */
#define ROW_PITCH 0.7548777f
#define SLAB_PITCH 0.5698403f
/* Of cells, to fit them to a table. Past that, hashing them costs a search less. */
#define MOST_CELL_WIDENING 1.9f
#define MOST_ORDER_WIDENING 1e9f
/* An axis must be this much longer than a later one to go first. The order then seldom flips. */
#define CLEARLY_LONGER 1.25f
#define UNSORTED 0xffffffffu

INLINE uint class_of(float reach)
{
    const int above = (int)(as_uint(reach) >> 21) - FIRST_CLASS;
    return above < 0 ? 0 : above < REACH_CLASSES ? above : REACH_CLASSES - 1;
}

INLINE void clear_survey(const State *s)
{
    FOR_OWN_ITEMS (i, 0, REACH_CLASSES)
        s->groups->tally[i] = s->groups->peak[i] = 0;
}

INLINE bool is_solid(const State *s, uint world, uint body)
{
    return s->role[body] > ROLE_ABSENT && !is_ghost(s, world, body);
}

INLINE void survey_body(const State *s, uint world, uint body)
{
    if (!is_solid(s, world, body))
        return;
    const float reach = ball_of(s, body).w;
    group_add(&s->groups->tally[class_of(reach)], 1);
    group_max(&s->groups->peak[class_of(reach)], as_uint(reach));
}

INLINE void hand_in_survey(const State *s)
{
    FOR_OWN_ITEMS (i, 0, REACH_CLASSES)
        if (s->groups->tally[i]) {
            shared_add(&s->sort_plan->class_count[i], s->groups->tally[i]);
            shared_max(&s->sort_plan->class_reach[i], s->groups->peak[i]);
        }
}

/* Orders as the floats do, and is above 0. */
INLINE uint ordered_bits(float value)
{
    return as_uint(value) ^ (as_int(value) < 0 ? 0xffffffffu : 0x80000000u);
}

INLINE float take_bound(__global SortPlan *plan, uint i)
{
    const uint bits = plain_swap(plan->bounds + i, 0);
    return as_float(bits ^ (bits >> 31 ? 0x80000000u : 0xffffffffu));
}

/* Of the moving bodies that one work-item surveys. */
typedef struct Spread {
    float3 high, negated_low;
} Spread;

INLINE void widen_bounds(const State *s, uint body, Spread *bounds)
{
    const float3 at = s->position[body].xyz;
    if (s->role[body] < ROLE_DYNAMIC)
        return;
    bounds->high = at > bounds->high ? at : bounds->high;
    bounds->negated_low = -at > bounds->negated_low ? -at : bounds->negated_low;
}

INLINE void hand_in_bounds(const State *s, const Spread *own)
{
    const float all[6] = {own->high.x,        own->high.y,        own->high.z,
                          own->negated_low.x, own->negated_low.y, own->negated_low.z};
    UNROLL
    for (uint i = 0; i < 6; i++)
        shared_max(s->sort_plan->bounds + i, ordered_bits(all[i]));
}

/* Its rows run along x, and its slabs lie across z. */
INLINE Level plain_level(float cells_per_metre, uint first_key, uint mask, uint row, uint slab)
{
    return (Level){cells_per_metre, first_key, mask, 0, {1, row, slab}, row, slab};
}

/* Within the level, and not yet masked. */
INLINE uint cell_key(Level level, float3 position)
{
    const float3 scaled = position * level.cells_per_metre;
    const float3 held = scaled > -0x1p30f ? (scaled < 0x1p30f ? scaled : 0x1p30f) : -0x1p30f;
    const int3 truncated = convert_int3(held);
    const uint3 cell = as_uint3(truncated + (convert_float3(truncated) > held));
    return level.offset + level.pitch[0] * cell.x + level.pitch[1] * cell.y +
           level.pitch[2] * cell.z;
}

/* Of the moving bodies. */
typedef struct Bounds {
    float3 low, extent;
} Bounds;

/* Keys that run through space slab by slab, along its longest axis. Bodies, pairs and contacts then
 * do too, and each core keeps to a region of its own. */
INLINE void lay_in_slabs(Level *level, float3 low, float3 cells)
{
    const bool is_along_x = cells.x > CLEARLY_LONGER * max(cells.y, cells.z);
    const bool is_along_z = !is_along_x && cells.z > CLEARLY_LONGER * cells.y;
    const uint row = level->row_pitch = (uint)(is_along_x ? cells.y : cells.x);
    const uint slab = level->slab_pitch = row * (uint)(is_along_z ? cells.y : cells.z);
    level->pitch[0] = is_along_x ? slab : 1;
    level->pitch[1] = is_along_x ? 1 : is_along_z ? row : slab;
    level->pitch[2] = is_along_z ? slab : row;
    level->offset = -cell_key(*level, low);
}

/* Widens the cells until those of the bounds fit the table, but no more than `widening` times. */
INLINE bool fit_slabs(Level *level, Bounds bounds, float widening)
{
    const float least = level->cells_per_metre / widening;
    for (float scale = level->cells_per_metre; scale > least; scale *= 0.9f) {
        const float3 cells = bounds.extent * scale + 3.0f;
        if (min(cells.x, min(cells.y, cells.z)) >= 3.0f &&
            cells.x * cells.y * cells.z <= level->mask) {
            level->cells_per_metre = scale;
            lay_in_slabs(level, bounds.low, cells);
            return true;
        }
    }
    return false;
}

INLINE Level hashed_level(__global SortPlan *plan, uint keys, float cells_per_metre)
{
    const uint size = keys > 1 ? 1u << (32 - clz(max(keys, (uint)SMALLEST_TABLE) - 1)) : 1;
    const uint row = (uint)(ROW_PITCH * size) | 1, slab = (uint)(SLAB_PITCH * size) | 1;
    const uint first_key = plain_swap(&plan->key_count, plan->key_count + size);
    return plain_level(cells_per_metre, first_key, size - 1, row, slab);
}

/* Returns whether it is in slabs. */
INLINE bool add_level(__global SortPlan *plan, uint bodies, float reach, Bounds bounds)
{
    Level level = hashed_level(plan, bodies <= LIST_LEVEL ? 1 : KEYS_PER_BODY * bodies,
                               1.0f / (2.0f * CELL_SPARE * reach));
    const bool is_in_slabs = fit_slabs(&level, bounds, MOST_CELL_WIDENING);
    plan->levels[plan->level_count++] = level;
    plan->body_count += bodies;
    return is_in_slabs;
}

INLINE void add_order(__global SortPlan *plan, uint bodies, Bounds bounds)
{
    Level level = hashed_level(plan, bodies / BODIES_PER_ORDER_KEY,
                               plan->level_count ? plan->levels->cells_per_metre : 1.0f);
    fit_slabs(&level, bounds, MOST_ORDER_WIDENING);
    plan->order = level;
}

/* Leaves the survey empty for the next time. */
INLINE void plan_levels(__global SortPlan *plan, uint body_count)
{
    plan->level_count = plan->key_count = plan->body_count = 0;
    const float3 low = -(float3)(take_bound(plan, 3), take_bound(plan, 4), take_bound(plan, 5));
    const float3 high = (float3)(take_bound(plan, 0), take_bound(plan, 1), take_bound(plan, 2));
    const Bounds bounds = {low, high - low};
    uint bodies = 0;
    float reach_sum = 0.0f, largest = 0.0f;
    for (uint i = 0; i < REACH_CLASSES; i++) {
        const uint count = plain_swap(&plan->class_count[i], 0);
        if (!count)
            continue;
        const float reach = as_float(plain_swap(&plan->class_reach[i], 0));
        if (reach * bodies > LEVEL_SPREAD * reach_sum && plan->level_count < MOST_LEVELS - 1) {
            add_level(plan, bodies, largest, bounds);
            bodies = 0;
            reach_sum = 0.0f;
        }
        plan->level_of_class[i] = plan->level_count;
        bodies += count;
        reach_sum += reach * count;
        largest = reach;
    }
    const bool is_in_slabs = bodies && add_level(plan, bodies, largest, bounds);
    plan->has_order = !is_in_slabs || bodies < body_count;
    if (plan->has_order)
        add_order(plan, body_count, bounds);
    plan->key_count = (plan->key_count + 4) / 4 * 4;
}

INLINE uint level_of(const State *s, float4 ball)
{
    return s->sort_plan->level_of_class[class_of(ball.w)];
}

INLINE SortKey count_at(const State *s, Level level, float3 position)
{
    const uint key = level.first_key + (cell_key(level, position) & level.mask);
    return (SortKey){key, shared_add(&s->cell_starts[key], 1)};
}

INLINE void count_in_cell(const State *s, uint world, uint body)
{
    const uint own = body - first_body(s, world);
    const float4 ball = ball_of(s, body);
    s->sort_keys[own] = is_solid(s, world, body)
                            ? count_at(s, s->sort_plan->levels[level_of(s, ball)], ball.xyz)
                            : (SortKey){UNSORTED, 0};
    if (s->sort_plan->has_order)
        s->order_keys[own] = count_at(s, s->sort_plan->order, ball.xyz);
}

/* Once the counts have become starts. */
INLINE uint place_in_cells(const State *s, SortKey sorted)
{
    return sorted.key == UNSORTED ? UNSORTED : s->cell_starts[sorted.key] + sorted.rank;
}

/* Also chooses its slot for the next time that schedule/reorder.cl runs. */
INLINE void sort_body(const State *s, uint world, uint body)
{
    const uint own = body - first_body(s, world), place = place_in_cells(s, s->sort_keys[own]);
    const uint next = s->sort_plan->has_order
                          ? place_in_cells(s, s->order_keys[own]) - s->sort_plan->body_count
                          : place;
    s->next_slots[body] = first_body(s, world) + next + 1;
    if (place == UNSORTED)
        return;
    const float4 ball = ball_of(s, body);
    Member member = member_of(s, body);
    member.traits |= level_of(s, ball) << TRAIT_LEVEL_SHIFT;
    s->sorted_balls[place] = ball;
    s->members[place] = member;
}
