/* A document as something to draw: a session that never steps, and needs no device. Each instance's
 * number is that of its lump, and a target's cell x, y, z is the unit cube from that corner. */
#ifndef SHOAL_EDIT_PORTRAIT_H
#define SHOAL_EDIT_PORTRAIT_H

#include "tools/viewer/edit/document.h"
#include "tools/viewer/edit/verdict.h"
#include "tools/viewer/playback/session.h"

enum PortraitInk {
    INK_SELECTED = 0xff7ac0,
    INK_AT_FAULT = 0xd0021b,
    INK_CUBE = 0xf0b030,
    INK_SEED = 0x009e73,
    INK_SKELETON = 0x0072b2
};

/* Starts zeroed. */
typedef struct Portrait {
    Session session;
    Revision *revision; /* Which the pieces point into. */
    bool *overlaps;     /* By body. */
    size_t overlap_count;
    TargetVerdict verdict;
    Pieces pieces;
    Instances connectors, joints, rays;
    Backdrop backdrop;
} Portrait;

bool portrait_update(Portrait *portrait, const Document *document, ShoalError *error);
void portrait_free(Portrait *portrait);

#endif
