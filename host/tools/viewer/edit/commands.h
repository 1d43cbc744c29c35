/* Every edit. Each acts on the selection, is one step of the history, and on failure changes
 * nothing. Poses and points are in world coordinates. */
#ifndef SHOAL_EDIT_COMMANDS_H
#define SHOAL_EDIT_COMMANDS_H

#include "tools/viewer/edit/document.h"

/* arrange.c. A module takes its robot along, and a body its joints and fittings. */

/* `motion` takes each pose p to the product of it and p. */
bool edit_move(Document *document, Pose motion, ShoalError *error);
/* Straight up or down, onto the ground or the heightfields. */
bool edit_rest(Document *document, ShoalError *error);

/* clipboard.c */

/* Starts zeroed. */
typedef struct Clip {
    Text text; /* A scene. */
    char folder[PATH_MAX];
} Clip;

/* With the joints, connections and fittings that need nothing else. */
bool edit_copy(const Document *document, Clip *clip, ShoalError *error);
/* Adds a scene's things, with new names where theirs are taken, and selects them. */
bool edit_paste(Document *document, const Clip *clip, ShoalError *error);
/* The same, moved aside until it is clear of the original. */
bool edit_paste_beside(Document *document, const Clip *clip, ShoalError *error);
bool edit_duplicate(Document *document, ShoalError *error);
/* With whatever hangs on it. A robot may fall into several. */
bool edit_delete(Document *document, ShoalError *error);
/* A scene's things, a robot of one module or URDF, or a body with that mesh. */
bool edit_import(Document *document, const char *path, ShoalError *error);

/* docking.c */

/* As edit_move; but if that brings a free connector of the one selected robot near one that fits,
 * it docks there in the nearest orientation. */
bool edit_move_and_dock(Document *document, Pose motion, bool *has_docked, ShoalError *error);
/* Both are about the dock that holds the first selected module to its robot. */
bool edit_next_turn(Document *document, ShoalError *error);
bool edit_next_face(Document *document, ShoalError *error);
/* From the modules that are not selected, or if there are none, from each other. */
bool edit_disconnect(Document *document, ShoalError *error);

/* modules.c */

/* Of each selected module that has a joint of that name. */
bool edit_angle(Document *document, const char *joint, double coordinate, ShoalError *error);
/* A built-in one or a file; NULL for none. */
bool edit_behaviour(Document *document, const char *behaviour, ShoalError *error);

/* design.c */

/* Between two bodies, or one and the world. `type` is as in a file. */
bool edit_add_joint(Document *document, const char *type, ShoalError *error);
/* At a point on a body's surface, or where an axis of a primitive comes out near there. */
bool edit_add_connector(Document *document, uint32_t body, Vector point, ShoalError *error);
/* Whether a module document can be used as a module yet. */
bool document_check_module(const Document *document, ShoalError *error);
/* A scene in which to try a module: it stands on the ground. */
bool document_stage_module(const Document *module, Document *stage, ShoalError *error);

/* paint.c */

typedef enum Stroke {
    STROKE_RAISE,
    STROKE_LOWER,
    STROKE_SMOOTH,
    STROKE_FLATTEN
} Stroke;

typedef struct Dab {
    Stroke stroke;
    Vector centre; /* Flattening is toward its height. */
    double radius;
    double
        strength; /* In the middle: from 0 to 1, which raises by the radius, or levels at once. */
} Dab;

/* On the heightfield there, or on a new flat one if the scene has none. */
bool edit_paint(Document *document, const Dab *dab, ShoalError *error);

/* voxels.c. A target rests on z = 0, and has a seed as soon as it has a cube. */

typedef enum CellEdit {
    CELLS_ADD,
    CELLS_REMOVE,
    CELLS_SEED, /* This and the next turn the mark on, or off if all there have it. */
    CELLS_SKELETON
} CellEdit;

typedef struct CellBox {
    int corners[2][3]; /* Opposite ones, both included. */
} CellBox;

bool edit_cells(Document *document, CellEdit edit, CellBox box, ShoalError *error);
/* Adds its mirror image, beyond its far side along the axis. */
bool edit_mirror(Document *document, int axis, ShoalError *error);

#endif
