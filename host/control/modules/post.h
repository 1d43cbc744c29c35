/* The messages of one world. */
#ifndef SHOAL_MODULES_POST_H
#define SHOAL_MODULES_POST_H

#include "geometry/space.h"
#include "shoal/module.h"

#define BY_RADIO UINT32_MAX

typedef struct Envelope {
    uint64_t due; /* The step that it arrives with. */
    uint64_t serial;
    uint32_t receiver, connector; /* BY_RADIO, or the receiver's. */
    uint32_t sender, sender_connector;
    uint32_t size;
    uint32_t is_packed; /* A Lua value other than a string. */
} Envelope;

typedef struct Letter {
    Envelope envelope;
    char *bytes;
} Letter;

typedef struct Antenna {
    Vector position;
    uint32_t module;
} Antenna;

typedef struct Post {
    Letter *letters; /* Those that have just arrived come first, by receiver. */
    size_t arrived, count, room, bytes;
    uint64_t serial;
    Antenna *antennas; /* Sorted along x, */
    size_t antenna_count;
    uint64_t antenna_stamp; /* as of this stamp of the crew. */
} Post;

typedef struct Inbox {
    const Letter *letters; /* Valid until anything is sent. */
    size_t count;
} Inbox;

struct Team;

bool post_send(ShoalModule *module, size_t connector, const void *data, size_t size, bool is_packed,
               ShoalError *error);
bool post_add(Post *post, Envelope envelope, const void *data, ShoalError *error);
/* After a step. Drops the last step's arrivals, and what was on a dock that has parted. */
bool post_deliver(struct Team *team, ShoalError *error);
Inbox post_inbox(const ShoalModule *module);
void post_free(Post *post);

#endif
