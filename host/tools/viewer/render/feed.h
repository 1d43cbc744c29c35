/* A snapshot with the OpenGL buffers behind it. It is lent to a session to be filled, and drawn
 * once it is back. The device writes into buffers that it can share; the others are mapped. */
#ifndef SHOAL_RENDER_FEED_H
#define SHOAL_RENDER_FEED_H

#include "tools/viewer/playback/session.h"
#include "tools/viewer/render/context.h"

/* Starts zeroed. */
typedef struct Feed {
    Snapshot snapshot;
    GLuint channels[CHANNELS];
    GLuint fixtures[FIXTURES];
    GLuint triangles;
    GLuint speck_texture; /* Through which shaders read that channel. */
} Feed;

/* Grows the buffers to what the last snapshot needed, and takes them from OpenGL. With no device
 * they are mapped. */
bool feed_lend(Feed *feed, ShoalDevice *device, ShoalError *error);
/* Gives them back to OpenGL. The snapshot may not be filled, and is then to be lent again. */
void feed_collect(Feed *feed);
/* All of it at once, for a session on this thread. */
bool feed_capture(Feed *feed, Session *session, const Wishes *wishes, ShoalError *error);
void feed_free(Feed *feed);

/* "shared" or "copied". */
const char *feed_transfer_name(const Feed *feed);

#endif
