/* A simulation or a recording that is being watched: step it, change it, and take snapshots. */
#ifndef SHOAL_PLAYBACK_SESSION_H
#define SHOAL_PLAYBACK_SESSION_H

#include "base/array.h"
#include "tools/viewer/playback/snapshot.h"
#include "tools/viewer/playback/subject.h"

enum {
    SESSION_MOST_TANKS = 10000
};

typedef struct Session Session;

typedef enum OrderKind {
    ORDER_STEP,
    ORDER_RESET,
    ORDER_SEEK,     /* To step `index` of a recording. */
    ORDER_TRY,      /* Sets tank parameter `index` to `value`, unless that needs a new start. */
    ORDER_SET,      /* The same, with a new start if need be. */
    ORDER_STRATEGY, /* Number `index`, or past the last, the file. */
    ORDER_VALVE,    /* Turns the one at `point`, as seen from `eye`. */
    ORDER_GRAB,     /* Ties a spring to piece `index`, at `grip` in its frame, from `point`. */
    ORDER_PULL,     /* Moves the spring's free end to `point`. */
    ORDER_LET_GO
} OrderKind;

typedef struct Order {
    OrderKind kind;
    uint64_t index;
    double value;
    Vector point, eye, grip;
} Order;

typedef ARRAY_OF(Order) Orders;

/* What each kind of subject provides. */
typedef struct SessionKind {
    size_t size; /* Of its struct, which starts with a Session. */
    /* From the beginning, as often as it is called. A failure leaves the session as it was. */
    bool (*start)(Session *session, ShoalError *error);
    void (*stop)(Session *session);
    bool (*step)(Session *session, uint64_t steps, ShoalError *error);
    /* Fills nothing but `needs` unless there is room. */
    bool (*capture)(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error);
    bool (*obey)(Session *session, const Order *order, ShoalError *error);
    /* NULL for a recording. */
    bool (*hash)(const Session *session, uint32_t run, uint64_t *hash, ShoalError *error);
} SessionKind;

extern const SessionKind scene_session, tanks_session, results_session, trajectory_session;

struct Session {
    const SessionKind *kind;
    Subject subject;     /* With the changes that were ordered. */
    ShoalDevice *device; /* A recording needs none. */
    SessionClock clock;
};

/* The device, and what the subject points to, must outlive the session. */
Session *session_create(const Subject *subject, ShoalDevice *device, ShoalError *error);
void session_free(Session *session);

/* Stops early at the end. */
bool session_step(Session *session, uint64_t steps, ShoalError *error);
/* It only reads the simulation. See `is_filled`. */
bool session_capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error);
/* An order that makes no sense for the subject does nothing, and bad input changes nothing. */
bool session_obey(Session *session, const Order *order, ShoalError *error);

/* For recordings, whose steps only move the clock. */
bool recording_step(Session *session, uint64_t steps, ShoalError *error);
bool recording_obey(Session *session, const Order *order, ShoalError *error);

#endif
