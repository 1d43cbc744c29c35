/* The length that a joint's gap is judged against. */
#include "features/joints/row.cl"
#include "solve/load_path.cl"

#define THINNEST 0.4f
/* Of a gap, past what its load explains. */
#define OVERSHOOT 1.5f
/* In tolerances. */
#define WIDE_GAP 0.65f

/* The smaller body's thickness, but a plate is not judged by its thinness, nor a crowd. */
INLINE Real size_for_gap(const State *s, Index child, Index moved, Allowance allowance)
{
    const Real edge = SIZE_PER_OUTER_RADIUS * lesser(gather_real(s->outer_radius, child),
                                                     gather_real(s->outer_radius, moved));
    const Real thickness =
        2.0f * lesser(gather_real(s->inner_radius, child), gather_real(s->inner_radius, moved));
    return choose(is_sparse(allowance), greater(thickness, THINNEST * edge) / OVERSHOOT, edge);
}

INLINE void set_wide_gap(const State *s, __global JointRow *row)
{
    const Index child = get_index(row->child.body);
    const Real size = size_for_gap(s, child, get_index(row->moved), allowances_of(s, child));
    *row->wide_gap = choose(is_kind(row, JOINT_PULL), FAR,
                            (WIDE_GAP * OVERSHOOT) * s->stepping.tolerance * size);
}
