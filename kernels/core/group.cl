/* How work-items cooperate. A CPU runs groups of one, which need neither barriers nor atomics.
 *
 * Lists are filled in whatever order the atomics give. Nothing computed may depend on that order.
 */
#include "core/lanes.cl"

#if GROUP_SIZE == 1
#define WORK_ITEM 0u
#define group_barrier()
#else
#define WORK_ITEM ((uint)get_local_id(0))
#define group_barrier() barrier(CLK_GLOBAL_MEM_FENCE)
#endif

#define FOR_EACH_RUN(first, begin, end, length)                                                    \
    for (uint first = (begin) + WORK_ITEM * (length), first##_end = (end); first < first##_end;    \
         first += GROUP_SIZE * (length))
#define FOR_EACH_ITEM(item, begin, end) FOR_EACH_RUN (item, begin, end, 1)
#define FOR_EACH_BLOCK(first, begin, end) FOR_EACH_RUN (first, begin, end, WIDTH)

/* Each returns the old value. */
#if GROUP_SIZE == 1
INLINE uint shared_swap(__global uint *word, uint value)
{
    const uint old = *word;
    *word = value;
    return old;
}

INLINE uint shared_add(__global uint *word, uint value)
{
    return shared_swap(word, *word + value);
}

INLINE uint shared_max(__global uint *word, uint value)
{
    return shared_swap(word, *word > value ? *word : value);
}
#else
#define shared_swap atomic_xchg
#define shared_add atomic_add
#define shared_max atomic_max
#endif
