/* Rewrites of docked pairs, against a model that tries every order. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"
#include "support/worlds.h"

enum {
    COLUMNS = 3,
    CUBES = 2 * COLUMNS,
    EDGES = 3 * COLUMNS - 2,
    STATES = 3,
    ANY = STATES,
    REWRITES = 5,
    WORLDS = 6
};

/* As the built-in cube lists them. */
static const char *const faces[] = {"east", "west", "north", "south", "all"};
enum {
    ANY_FACE = 4
};

typedef struct Edge {
    int cube[2], face[2];
} Edge;

typedef struct Production {
    int from[2], to[2], face[2];
    bool breaks;
} Production;

typedef struct Graph {
    uint32_t state[CUBES];
    uint32_t bonds; /* A bit for each edge. */
} Graph;

static Edge edge_at(int index)
{
    const int along = index - COLUMNS,
              left = along / (COLUMNS - 1) * COLUMNS + along % (COLUMNS - 1);
    return index < COLUMNS ? (Edge){{index, index + COLUMNS}, {2, 3}}
                           : (Edge){{left, left + 1}, {0, 1}};
}

static int pick(Dice *dice, int count)
{
    return (int)fmin(dice_between(dice, 0, count), count - 1);
}

static const char *state_name(int state)
{
    return (const char *[]){"s0", "s1", "s2", "*"}[state];
}

static void write_slab(Text *text, const Graph *start)
{
    text_printf(text,
                "{'gravity': [0, 0, 0], 'robots': [{'name': 'r', 'type': 'cube', 'modules': %d, "
                "'connections': [",
                CUBES);
    for (int i = 0; i < EDGES; i++) {
        const Edge edge = edge_at(i);
        text_printf(text, "%s{'a': '%d.%s', 'b': '%d.%s'}", i ? "," : "", edge.cube[0] + 1,
                    faces[edge.face[0]], edge.cube[1] + 1, faces[edge.face[1]]);
    }
    text_printf(text, "]}], 'rules': {'pause': 1000, 'states': ['s0', 's1', 's2'], 'start': {");
    for (int i = 0; i < CUBES; i++)
        text_printf(text, "%s'r.%d': 's%u'", i ? "," : "", i + 1, start->state[i]);
    text_printf(text, "}, 'rewrites': [");
}

static ShoalScene *scene_of(const Production *grammar, const Graph *start)
{
    Text text = {0};
    write_slab(&text, start);
    for (const Production *own = grammar; own < grammar + REWRITES; own++)
        text_printf(&text,
                    "%s{'on': 'bond', 'from': ['%s', '%s'], 'to': ['%s', '%s'], 'connectors': "
                    "['%s', '%s'], 'bond': '%s'}",
                    own > grammar ? "," : "", state_name(own->from[0]), state_name(own->from[1]),
                    state_name(own->to[0]), state_name(own->to[1]), faces[own->face[0]],
                    faces[own->face[1]], own->breaks ? "break" : "keep");
    ShoalScene *scene = scene_printf("%s]}}", text.data);
    text_free(&text);
    return scene;
}

static Graph read_graph(ShoalSim *sim, uint32_t world)
{
    Graph graph = {0};
    MUST(shoal_sim_read_states(sim, world, graph.state, &error));
    for (int i = 0; i < EDGES; i++) {
        const Edge edge = edge_at(i);
        ShoalConnectorState ends[2];
        for (int end = 0; end < 2; end++)
            MUST(shoal_module_connector(worlds_module(sim, world, (size_t)edge.cube[end] + 1),
                                        (size_t)edge.face[end], &ends[end], &error));
        assert_int_equal(ends[0].dock, ends[1].dock);
        graph.bonds |= (uint32_t)(ends->dock == SHOAL_DOCKED) << i;
    }
    return graph;
}

static bool fits(const Production *own, const Graph *graph, Edge edge, int turn)
{
    bool ok = true;
    for (int side = 0; side < 2; side++)
        ok &= (own->from[side] == ANY ||
               own->from[side] == (int)graph->state[edge.cube[side ^ turn]]) &&
              (own->face[side] == ANY_FACE || own->face[side] == edge.face[side ^ turn]);
    return ok;
}

/* REWRITES if none does. */
static int first_that_fits(const Production *grammar, const Graph *graph, int index)
{
    int first = graph->bonds >> index & 1 ? 0 : REWRITES;
    while (first < REWRITES && !fits(&grammar[first], graph, edge_at(index), 0) &&
           !fits(&grammar[first], graph, edge_at(index), 1))
        first++;
    return first;
}

/* Whether rewriting those edges, each turned as `turns` says, is allowed and gives `after`. */
static bool explains(const Production *grammar, const Graph *before, const Graph *after,
                     unsigned edges, unsigned turns)
{
    Graph made = *before;
    unsigned busy = 0;
    int earliest = REWRITES, earliest_taken = REWRITES;
    for (int i = 0; i < EDGES; i++) {
        const Edge edge = edge_at(i);
        const int first = first_that_fits(grammar, before, i), turn = (int)(turns >> i & 1);
        const unsigned cubes = 1u << edge.cube[0] | 1u << edge.cube[1];
        earliest = first < earliest ? first : earliest;
        if (!(edges >> i & 1))
            continue;
        if (first == REWRITES || busy & cubes || !fits(&grammar[first], before, edge, turn))
            return false;
        busy |= cubes;
        earliest_taken = first < earliest_taken ? first : earliest_taken;
        made.bonds &= ~((uint32_t)grammar[first].breaks << i);
        for (int side = 0; side < 2; side++)
            if (grammar[first].to[side] != ANY)
                made.state[edge.cube[side ^ turn]] = (uint32_t)grammar[first].to[side];
    }
    return earliest_taken == earliest && memcmp(&made, after, sizeof made) == 0;
}

static bool is_legal_step(const Production *grammar, const Graph *before, const Graph *after)
{
    for (unsigned edges = 0; edges < 1u << EDGES; edges++)
        for (unsigned turns = 0; turns <= edges; turns++)
            if ((turns & edges) == turns && explains(grammar, before, after, edges, turns))
                return true;
    return false;
}

/* The last rewrite fits the first edge, so that something happens. */
static void invent(Dice *dice, Production *grammar, Graph *start)
{
    *start = (Graph){.bonds = (1u << EDGES) - 1};
    for (int i = 0; i < CUBES; i++)
        start->state[i] = (uint32_t)pick(dice, STATES);
    for (Production *own = grammar; own < grammar + REWRITES; own++) {
        own->breaks = pick(dice, 5) == 0;
        for (int side = 0; side < 2; side++) {
            own->from[side] = pick(dice, STATES + 1);
            own->to[side] = side ? pick(dice, STATES + 1) : (own->from[0] + 1) % STATES;
            own->face[side] = pick(dice, 4) ? ANY_FACE : pick(dice, ANY_FACE);
        }
    }
    grammar[REWRITES - 1] = (Production){{(int)start->state[0], ANY},
                                         {((int)start->state[0] + 1) % STATES, ANY},
                                         {ANY_FACE, ANY_FACE},
                                         false};
}

static void each_step_rewrites_pairs_that_share_no_module_and_the_first_that_fits(Dice *dice)
{
    Production grammar[REWRITES];
    Graph start, last[WORLDS];
    invent(dice, grammar, &start);
    ShoalSim *sim = worlds_start(scene_of(grammar, &start), WORLDS);
    int changes = 0;
    for (int step = 0; step <= 12; step++) {
        for (uint32_t world = 0; world < WORLDS; world++) {
            const Graph now = read_graph(sim, world);
            if (step == 0)
                assert_memory_equal(&now, &start, sizeof now);
            else if (!is_legal_step(grammar, &last[world], &now))
                fail_msg("step %d of world %u follows from no rewrites", step, world);
            changes += memcmp(&now, &start, sizeof now) != 0;
            last[world] = now;
        }
        MUST(shoal_sim_step(sim, 1, &error));
    }
    assert_true(changes > 0);
    shoal_sim_free(sim);
}

static uint64_t hash_after(const Production *grammar, const Graph *start, const char *schedule)
{
    Crowd crowd = crowd_start(scene_of(grammar, start), schedule);
    crowd_step(&crowd, 20);
    const uint64_t hash = crowd_hash(&crowd);
    crowd_free(&crowd);
    return hash;
}

static void conflicts_end_alike_on_either_schedule(Dice *dice)
{
    Production grammar[REWRITES];
    Graph start;
    invent(dice, grammar, &start);
    assert_int_equal(hash_after(grammar, &start, "grid"), hash_after(grammar, &start, "resident"));
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(each_step_rewrites_pairs_that_share_no_module_and_the_first_that_fits, 30),
        PROPERTY(conflicts_end_alike_on_either_schedule, 5),
    };
    setenv("SHOAL_SORT_INTERVAL", "1", true);
    return run_properties(properties, COUNT_OF(properties), arguments);
}
