#include "tools/viewer/window/overlay.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/plural.h"
#include "tools/viewer/window/phrase.h"

#define MARGIN 24.0f
#define PADDING 10.0f
#define ROW 23.0f
#define SWATCH 15.0f
#define RAMP_WIDTH 168.0f
#define RAMP_ROWS 2.6f

enum {
    MOST_KEYS = 20 + MOST_SPECIES,
    MOST_LABELLED_TANKS = 24
};

typedef enum Symbol {
    SYMBOL_SQUARE,
    SYMBOL_GHOST,
    SYMBOL_DISC,
    SYMBOL_DOT,
    SYMBOL_RING,
    SYMBOL_LINE
} Symbol;

typedef struct Key {
    Symbol symbol;
    uint32_t ink;
    Phrase meaning;
} Key;

typedef struct Keys {
    size_t count;
    Key list[MOST_KEYS];
} Keys;

static void add_key(Keys *keys, bool is_wanted, Symbol symbol, uint32_t ink, const char *meaning)
{
    if (is_wanted)
        keys->list[keys->count++] = (Key){symbol, ink, phrase("%s", meaning)};
}

static void list_body_keys(Keys *keys, const Snapshot *snapshot, ColourBy by)
{
    const bool is_tank = snapshot->part_noun && !snapshot->is_released;
    const bool by_state = by == COLOUR_BY_STATE, by_own = by == COLOUR_BY_OWN;
    const char *noun = is_tank ? snapshot->part_noun : "";
    for (size_t i = 0; i < MOST_SPECIES && snapshot->species[i].name; i++)
        add_key(keys, by_own, SYMBOL_SQUARE, snapshot->species[i].colour - COLOUR_GIVEN,
                snapshot->species[i].name);
    const bool ramps_structure = by == COLOUR_BY_LOCK_TIME || by == COLOUR_BY_PLAN,
               *has = snapshot->has_guise;
    add_key(keys, is_tank && snapshot->numbers > 0 && (by_state || ramps_structure), SYMBOL_SQUARE,
            by_state ? guise_inks[GUISE_AWAKE] : INK_NEUTRAL, phrase("Free %s", noun).text);
    add_key(keys, is_tank && !ramps_structure && !by_own, SYMBOL_SQUARE,
            by_state ? guise_inks[GUISE_PLACED] : INK_NEUTRAL, phrase("Locked %s", noun).text);
    add_key(keys, has[GUISE_REPAIRED] && by_state, SYMBOL_SQUARE, guise_inks[GUISE_REPAIRED],
            "Repaired");
    add_key(keys, has[GUISE_SCAFFOLD], SYMBOL_SQUARE, guise_inks[GUISE_SCAFFOLD], "Scaffold");
    add_key(keys, has[GUISE_DEAD], SYMBOL_SQUARE, guise_inks[GUISE_DEAD],
            phrase("Dead %s", noun).text);
    add_key(keys, has[GUISE_MISPLACED], SYMBOL_SQUARE, guise_inks[GUISE_MISPLACED],
            phrase("Misplaced %s", noun).text);
    add_key(keys, !is_tank && by_state, SYMBOL_SQUARE, guise_inks[GUISE_AWAKE], "Awake");
    add_key(keys, !is_tank && by_state, SYMBOL_SQUARE, guise_inks[GUISE_ASLEEP], "Asleep");
    add_key(keys, !is_tank && by_state, SYMBOL_SQUARE, guise_inks[GUISE_STATIC], "Static");
}

static Keys list_keys(const Snapshot *snapshot, const Look *look)
{
    Keys keys = {0};
    const bool *shows = look->shows,
               has_target = snapshot->target_cubes > 0 && !snapshot->is_released;
    const bool has_sinks = shows[LAYER_SINKS] && snapshot->fixtures[FIXTURE_SINKS].count > 0;
    list_body_keys(&keys, snapshot, look->colour_by);
    add_key(&keys, shows[LAYER_TARGET] && has_target, SYMBOL_GHOST, INK_TARGET, "Target");
    /* A species may have the colour of a hole. */
    const bool may_mislead =
        look->colour_by == COLOUR_BY_OWN && !snapshot->fixtures[FIXTURE_HOLES].count;
    add_key(&keys, shows[LAYER_HOLES] && has_target && !may_mislead, SYMBOL_SQUARE, INK_HOLE,
            "Hole");
    add_key(&keys, has_sinks, SYMBOL_DISC, guise_inks[GUISE_OPEN_SINK], "Open sink");
    add_key(&keys, has_sinks, SYMBOL_DOT, guise_inks[GUISE_CLOSED_SINK], "Closed sink");
    add_key(&keys, has_sinks && (snapshot->tank.reverse_period > 0 || snapshot->plan_steps > 0),
            SYMBOL_RING, guise_inks[GUISE_REVERSED_SINK], "Reversed sink");
    add_key(&keys, snapshot->counts[CHANNEL_FLOW] > 0, SYMBOL_LINE, INK_FLOW, "Flow");
    add_key(&keys, snapshot->counts[CHANNEL_FORCES] > 0, SYMBOL_LINE, INK_FORCE,
            "Pull of the sinks");
    add_key(&keys, shows[LAYER_CONTACTS], SYMBOL_DOT, INK_CONTACT, "Contact and its force");
    add_key(&keys, shows[LAYER_DOCKS], SYMBOL_SQUARE, INK_CONNECTOR, "Free connector");
    add_key(&keys, shows[LAYER_DOCKS], SYMBOL_SQUARE, INK_DOCK, "Dock");
    add_key(&keys, shows[LAYER_RAYS], SYMBOL_LINE, INK_RAY, "Range sensor");
    return keys;
}

static void paint_symbol(GuiPoint centre, float width, float height, uint32_t ink, float rounding)
{
    gui_fill((GuiBox){centre.x - width / 2, centre.y - height / 2, width, height}, ink, 1,
             rounding);
}

static void paint_key(Key key, GuiPoint corner)
{
    const GuiPoint centre = {corner.x + SWATCH / 2, corner.y + 9};
    const bool is_round = key.symbol >= SYMBOL_DISC && key.symbol <= SYMBOL_RING;
    const float size = key.symbol == SYMBOL_DOT ? 8 : SWATCH;
    paint_symbol(centre, size, key.symbol == SYMBOL_LINE ? 2.5f : size, key.ink,
                 is_round ? size : 2);
    if (key.symbol == SYMBOL_RING)
        paint_symbol(centre, size - 7, size - 7, INK_BACKGROUND, size);
    if (key.symbol == SYMBOL_GHOST)
        paint_symbol(centre, size - 2, size - 2, 0xe0e6ed, 1);
    gui_write((GuiPoint){corner.x + SWATCH + 9, corner.y}, 0, GUI_CAPTION, INK_TEXT,
              key.meaning.text);
}

static void paint_ramp(const Look *look, GuiPoint corner)
{
    static const char *const titles[COLOUR_BY_COUNT] = {[COLOUR_BY_SPEED] = "Speed",
                                                        [COLOUR_BY_LOCK_TIME] = "Time of locking",
                                                        [COLOUR_BY_ORDER] = "Order in the scene",
                                                        [COLOUR_BY_PLAN] = "Order in the plan"};
    const bool by_order = look->colour_by == COLOUR_BY_ORDER || look->colour_by == COLOUR_BY_PLAN;
    const Phrase top = by_order                             ? phrase("last")
                       : look->colour_by == COLOUR_BY_SPEED ? phrase_quantity(look->ramp_top, "m/s")
                                                            : phrase_seconds(look->ramp_top);
    const float part = RAMP_WIDTH / (RAMP_STOPS - 1), bar = corner.y + ROW - 1;
    gui_write(corner, 0, GUI_CAPTION, INK_TEXT, titles[look->colour_by]);
    for (int i = 0; i + 1 < RAMP_STOPS; i++)
        gui_gradient((GuiBox){corner.x + (float)i * part, bar, part, 12}, ramp_inks[i],
                     ramp_inks[i + 1]);
    gui_write((GuiPoint){corner.x, bar + 15}, 0, GUI_BODY, INK_FAINT_TEXT,
              by_order ? "first" : "0");
    gui_write((GuiPoint){corner.x + RAMP_WIDTH, bar + 15}, 1, GUI_BODY, INK_FAINT_TEXT, top.text);
}

/* It shows only where something lies behind the words. */
static void paint_backing(GuiBox box)
{
    gui_fill((GuiBox){box.x - PADDING, box.y - PADDING, box.width + 2 * PADDING,
                      box.height + 1.5f * PADDING},
             INK_BACKGROUND, 0.82f, 6);
}

static void paint_legend(const Snapshot *snapshot, const Look *look, GuiBox box)
{
    const Keys keys = list_keys(snapshot, look);
    const bool has_ramp = look->colour_by != COLOUR_BY_STATE && look->colour_by != COLOUR_BY_OWN;
    if (!has_ramp && keys.count == 0)
        return;
    const float height = ROW * ((float)keys.count + (has_ramp ? RAMP_ROWS : 0));
    GuiBox legend = {box.x + MARGIN, box.y + box.height - MARGIN - height + 4,
                     has_ramp ? RAMP_WIDTH : 0, height};
    for (size_t i = 0; i < keys.count; i++)
        legend.width = fmaxf(legend.width,
                             SWATCH + 9 + gui_text_width(GUI_CAPTION, keys.list[i].meaning.text));
    paint_backing(legend);
    for (size_t i = 0; i < keys.count; i++)
        paint_key(keys.list[i], (GuiPoint){legend.x, legend.y + ROW * (float)i});
    if (has_ramp)
        paint_ramp(look, (GuiPoint){legend.x, legend.y + ROW * (float)keys.count + 2});
}

static Phrase describe_bodies(const Snapshot *snapshot)
{
    if (snapshot->sim.modules > 0)
        return phrase("%s module%s", phrase_count(snapshot->sim.modules).text,
                      plural(snapshot->sim.modules));
    return phrase("%s %s", phrase_count(snapshot->moving_bodies).text,
                  snapshot->moving_bodies == 1 ? "body" : "bodies");
}

static Phrase describe_contents(const Snapshot *snapshot)
{
    const uint32_t tanks = snapshot->backdrop.tank_count;
    const Phrase placed = phrase_count(snapshot->placed);
    if (tanks > 1)
        return phrase("%s tanks, %.0f%% complete", phrase_count(tanks).text,
                      100.0 * (double)snapshot->placed / (double)snapshot->target_cubes);
    if (snapshot->target_cubes > 0)
        return phrase("%s of %s %s%s", placed.text, phrase_count(snapshot->target_cubes).text,
                      snapshot->part_noun, plural(snapshot->target_cubes));
    if (snapshot->placed > 0)
        return phrase("%s locked", placed.text);
    if (snapshot->particle_radius == 0)
        return describe_bodies(snapshot);
    const Phrase particles = phrase("%s particle%s", phrase_count(snapshot->particles).text,
                                    plural(snapshot->particles));
    return snapshot->moving_bodies == 0
               ? particles
               : phrase("%s, %s", describe_bodies(snapshot).text, particles.text);
}

static void paint_caption(const Snapshot *snapshot, const char *name, GuiBox box)
{
    const char *slash = strrchr(name, '/'), *file = slash && slash[1] ? slash + 1 : name;
    const char *dot = strrchr(file, '.');
    const Phrase title = phrase("%.*s", dot && dot > file ? (int)(dot - file) : INT_MAX, file);
    const char *remark = snapshot->sim.goal_reached ? "goal reached"
                         : snapshot->is_released    ? "released"
                                                    : snapshot->strategy;
    const Phrase lines[2] = {describe_contents(snapshot),
                             phrase("%s%s%s", phrase_seconds(snapshot->clock.seconds).text,
                                    remark ? ", " : "", remark ? remark : "")};
    const GuiPoint corner = {box.x + MARGIN, box.y + MARGIN - 4};
    float width = gui_text_width(GUI_TITLE, title.text);
    for (int i = 0; i < 2; i++)
        width = fmaxf(width, gui_text_width(GUI_CAPTION, lines[i].text));
    paint_backing((GuiBox){corner.x, corner.y, width, 36 + 2 * ROW});
    gui_write(corner, 0, GUI_TITLE, INK_TEXT, title.text);
    for (int i = 0; i < 2; i++)
        gui_write((GuiPoint){corner.x, corner.y + 36 + ROW * (float)i}, 0, GUI_CAPTION,
                  INK_FAINT_TEXT, lines[i].text);
}

bool overlay_locate(const Shot *shot, GuiBox box, Vector point, GuiPoint *place)
{
    Spot spot;
    const bool is_ahead = camera_project(shot->camera, shot->size, point, &spot);
    if (is_ahead)
        *place = (GuiPoint){box.x + box.width * (float)(spot.x / shot->size.width),
                            box.y + box.height * (float)(spot.y / shot->size.height)};
    return is_ahead;
}

/* Under the near side of each plinth. */
static void paint_tank_labels(const Shot *shot, GuiBox box)
{
    const Snapshot *snapshot = &shot->feed->snapshot;
    const Backdrop *backdrop = &snapshot->backdrop;
    const Vector toward_eye = camera_axes(&(Camera){.yaw = shot->camera->yaw, .pitch = -0.1}).back;
    const double reach = backdrop->tank_radius > 0
                             ? backdrop->tank_radius
                             : fabs(toward_eye.at[0]) * backdrop->tank_reach.at[0] +
                                   fabs(toward_eye.at[1]) * backdrop->tank_reach.at[1];
    for (uint32_t run = 0; run < backdrop->tank_count; run++) {
        const TankTally *tally = snapshot->tallies.items + run;
        const Vector foot =
            vector_add_scaled(backdrop_place(backdrop, run), toward_eye, 1.1 * reach);
        const Phrase label = phrase("seed %" PRIu64 ": %.0f%%", tally->seed,
                                    100.0 * tally->placed / tally->target_cubes);
        const float width = gui_text_width(GUI_BODY, label.text) + 10;
        GuiPoint at;
        if (!overlay_locate(shot, box, foot, &at))
            continue;
        gui_fill((GuiBox){at.x - width / 2, at.y + 2, width, 19}, INK_BACKGROUND, 0.85f, 4);
        gui_write((GuiPoint){at.x, at.y + 4}, 0.5f, GUI_BODY, INK_TEXT, label.text);
    }
}

void overlay_paint(const Shot *shot, const char *name, GuiBox box)
{
    const Snapshot *snapshot = &shot->feed->snapshot;
    if (!shot->look->shows[LAYER_LEGEND])
        return;
    if (snapshot->backdrop.tank_count > 1 && snapshot->backdrop.tank_count <= MOST_LABELLED_TANKS)
        paint_tank_labels(shot, box);
    paint_caption(snapshot, name, box);
    paint_legend(snapshot, shot->look, box);
}

void overlay_stamp(const Shot *shot, const char *name)
{
    const float scale = (float)shot->line_scale;
    gui_begin(shot->size.width, shot->size.height, scale);
    overlay_paint(
        shot, name,
        (GuiBox){0, 0, (float)shot->size.width / scale, (float)shot->size.height / scale});
    gui_end();
}
