#include "control/planner/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    FLOOR = CUBE_FACES, /* Groups are the cube's faces, then this. */
    GROUPS = 8,
    NEARBY_CUBES = 48
};

typedef struct Groups {
    uint32_t joined[GROUPS]; /* For each, a bit for all that it has met. */
    size_t pending[GROUPS];
    uint32_t all;
} Groups;

bool survey_create(Survey *survey, const Yard *yard, ShoalError *error)
{
    *survey = (Survey){.yard = yard};
    return (survey->marks = allocate(yard->volume, sizeof *survey->marks, error)) &&
           (survey->visited = allocate(yard->volume, sizeof(YardIndex), error));
}

void survey_free(Survey *survey)
{
    free(survey->marks);
    free(survey->visited);
}

static void join(Groups *groups, uint32_t a, uint32_t b)
{
    const uint32_t both = groups->joined[a] | groups->joined[b];
    for (uint32_t group = 0; group < GROUPS; group++)
        if (both >> group & 1)
            groups->joined[group] = both;
}

static void visit(Survey *survey, Groups *groups, YardIndex spot, uint32_t group)
{
    const uint32_t mark = survey->marks[spot];
    if (mark / GROUPS == survey->number) {
        if (!(groups->joined[group] >> mark % GROUPS & 1))
            join(groups, group, mark % GROUPS);
        return;
    }
    survey->marks[spot] = survey->number * GROUPS + group;
    survey->visited[survey->visited_count++] = spot;
    groups->pending[group]++;
    if (survey->yard->bits[spot] & YARD_SEED)
        join(groups, group, FLOOR);
}

static bool is_stranded(const Groups *groups, uint32_t joined)
{
    for (uint32_t group = 0; group < GROUPS; group++)
        if (joined >> group & 1 && (group == FLOOR || groups->pending[group]))
            return false;
    return true;
}

static void begin(Survey *survey, Groups *groups, YardIndex cube)
{
    const Yard *yard = survey->yard;
    if (++survey->number == UINT32_MAX / GROUPS) {
        memset(survey->marks, 0, yard->volume * sizeof *survey->marks);
        survey->number = 1;
    }
    survey->visited_count = 0;
    *groups = (Groups){.all = yard->bits[cube] & YARD_SEED ? 1u << FLOOR : 0};
    for (uint32_t group = 0; group < GROUPS; group++)
        groups->joined[group] = 1u << group;
    for (int face = 0; face < CUBE_FACES; face++)
        if (yard->bits[yard_beyond(yard, cube, face)] & YARD_PRESENT) {
            groups->all |= 1u << face;
            visit(survey, groups, yard_beyond(yard, cube, face), (uint32_t)face);
        }
}

Load survey_load(Survey *survey, YardIndex cube)
{
    const Yard *yard = survey->yard;
    Groups groups;
    begin(survey, &groups, cube);
    if (!(groups.all & (groups.all - 1)))
        return LOAD_LEAF;
    for (size_t i = 0; i < survey->visited_count; i++) {
        const YardIndex spot = survey->visited[i];
        const uint32_t group = survey->marks[spot] % GROUPS;
        for (int face = 0; face < CUBE_FACES; face++) {
            const YardIndex next = yard_beyond(yard, spot, face);
            if (next != cube && yard->bits[next] & YARD_PRESENT)
                visit(survey, &groups, next, group);
        }
        groups.pending[group]--;
        survey->hanging_groups = groups.joined[group];
        if ((groups.joined[group] & groups.all) == groups.all)
            return i < NEARBY_CUBES ? LOAD_NEARBY : LOAD_LOOP;
        if (!groups.pending[group] && is_stranded(&groups, groups.joined[group]))
            break;
    }
    return LOAD_BEARING;
}

bool survey_hangs(const Survey *survey, YardIndex spot)
{
    const uint32_t mark = survey->marks[spot];
    return mark / GROUPS == survey->number && survey->hanging_groups >> mark % GROUPS & 1;
}
