/* What `shoal view` was asked for, with its input loaded and checked. */
#ifndef SHOAL_WINDOW_REQUEST_H
#define SHOAL_WINDOW_REQUEST_H

#include "tools/cli/claim.h"
#include "tools/viewer/playback/subject.h"
#include "tools/viewer/render/camera.h"
#include "tools/viewer/render/look.h"

#define NO_LAST_STEP UINT64_MAX

typedef struct Request {
    Subject subject;
    const char *device;
    Claim *screenshot, *video; /* With neither, a window opens. */
    uint64_t last_step;
    double speed; /* This and the scale are 0 unless they were given. */
    double scale;
    bool starts_paused;
    PixelSize size;
    bool has_size;
    double yaw, pitch, zoom; /* The angles are NaN unless they were given. */
    Look look;
    bool has_colouring;
} Request;

/* With no flags given. */
Request request_default(void);
/* It needs freeing even after a failure. */
bool request_read(Request *request, const Arguments *arguments, ShoalError *error);
/* All but the subject, its playing and the files to write. */
bool request_read_window(Request *request, const Arguments *arguments, ShoalError *error);
void request_free(Request *request);

/* With the colouring that suits the snapshot, unless one was given. */
bool request_look(const Request *request, const Snapshot *snapshot, Look *look, ShoalError *error);

#endif
