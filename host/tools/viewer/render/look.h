/* What is drawn, and in which colours. They stay distinct with any common colour blindness: the
 * states take Okabe and Ito's palette, and quantities take viridis. */
#ifndef SHOAL_RENDER_LOOK_H
#define SHOAL_RENDER_LOOK_H

#include "tools/viewer/playback/snapshot.h"

typedef enum ColourBy {
    COLOUR_BY_STATE,
    COLOUR_BY_SPEED,
    COLOUR_BY_LOCK_TIME,
    COLOUR_BY_ORDER,
    COLOUR_BY_PLAN,
    COLOUR_BY_OWN, /* What the scene gave; the state, for a body that it gave none. */
    COLOUR_BY_COUNT
} ColourBy;

typedef enum Layer {
    LAYER_GLASS,
    LAYER_TARGET,
    LAYER_HOLES,
    LAYER_SINKS,
    LAYER_SHADOWS,
    LAYER_LEGEND,
    LAYER_FORCES, /* This and the rest are off by default. */
    LAYER_FLOW,
    LAYER_CONTACTS,
    LAYER_DOCKS,
    LAYER_RAYS,
    LAYERS
} Layer;

enum {
    RAMP_STOPS = 9
};

/* As 0xRRGGBB. */
enum Ink {
    INK_BACKGROUND = 0xf5f7fa,
    INK_TEXT = 0x1f2933,
    INK_FAINT_TEXT = 0x616e7c,
    INK_NEUTRAL = 0xc9ced6,
    INK_HIGHLIGHT = 0xff5fb0,
    INK_GLASS = 0x86aecb,
    INK_TARGET = 0x6f86a0,
    INK_HOLE = 0xd55e00,
    INK_FORCE = 0x1f2933,
    INK_FLOW = 0x2f9bd6,
    INK_CONTACT = 0xb3266f,
    INK_CONNECTOR = 0x2f9bd6,
    INK_DOCK = 0x009e73,
    INK_RAY = 0xd55e00
};

typedef struct Look {
    ColourBy colour_by;
    bool shows[LAYERS];
    uint32_t selected; /* A body's number, or NO_BODY. */
    double ramp_top;   /* The value at the end of the ramp. */
} Look;

extern const char *const colour_by_names[COLOUR_BY_COUNT];
extern const char *const layer_names[LAYERS];
extern const uint32_t guise_inks[GUISE_COUNT];
extern const uint32_t ramp_inks[RAMP_STOPS];

Look look_default(ColourBy colour_by);
/* Whether the snapshot has what that colouring shows. */
bool look_can_colour(ColourBy colour_by, const Snapshot *snapshot);
Wishes look_wishes(const Look *look);
/* Moves the ramp's end to a round number, but only when the values have clearly left it. */
void look_fit_ramp(Look *look, const Snapshot *snapshot);

/* The least of 1, 2 or 5 times a power of ten that is no less. */
double round_up_nicely(double value);

static inline Float4 ink_colour(uint32_t ink, float opacity)
{
    return (Float4){(float)(ink >> 16) / 255, (float)(ink >> 8 & 255) / 255,
                    (float)(ink & 255) / 255, opacity};
}

#endif
