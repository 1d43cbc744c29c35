/* The processes that share a sweep. The leader, rank 0, keeps the journal. */
#ifndef SHOAL_SWEEP_COMMUNICATOR_H
#define SHOAL_SWEEP_COMMUNICATOR_H

#include "base/text.h"

/* A lone process calls none of the functions. */
typedef struct Communicator {
    int rank;
    int size;
    int local_rank; /* Among those on its machine. */
    /* All call these two. The first gives everyone the bytes that `root` has. */
    void (*broadcast)(int root, void *bytes, size_t size);
    int (*least)(int value);
    /* From the others to the leader, whose call gives false if nothing has come. */
    void (*send)(const char *bytes, size_t size);
    bool (*receive)(Text *message);
} Communicator;

#endif
