/* The device arrays of a batch of worlds, and their copies on the host. */
#ifndef SHOAL_ENGINE_STORAGE_H
#define SHOAL_ENGINE_STORAGE_H

#include "base/text.h"
#include "device/kernel.h"
#include "engine/field.h"

/* Host copies of the GIVEN and STARTED arrays, for filling in. The other members are NULL. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be parenthesised. */
#define FIELD_POINTER(type, name, extent, lifetime) type *name;
typedef struct Draft {
    SHOAL_FIELDS(FIELD_POINTER)
    Layout layout;
} Draft;
#undef FIELD_POINTER

/* The features' hooks that cost the grid schedule a launch. */
enum {
    HOOK_BEFORE_SLICE,
    HOOK_BEFORE_CLOSE,
    HOOK_AFTER_STEP,
    HOOK_COUNT
};

typedef struct Storage {
    ShoalDevice *device;
    Layout layout;
    Buffer directory;   /* With the kernels' copy of the layout. Only storage_fit changes either. */
    uint32_t fit_count; /* Kernels must be bound again when this changes. */
    uint32_t world_count;
    uint32_t width;       /* Of the kernels that step it. */
    uint32_t group_count; /* In a pack's team, each with its own scratch. */
    uint32_t pack_count;  /* That are stepped at once. */
    bool sorts;           /* For the broad phase of the grid schedule. */
    bool is_reordered;    /* Bodies may have left their first slots. */
    bool is_uploaded;     /* Until then, the arrays hold nothing. */
    bool has_companion;
    bool has_substeps;
    bool has_uneven_bodies; /* In any world that has been sent. */
    bool has_convex;
    bool has_hook[HOOK_COUNT];
    char *prelude, *postlude;
    size_t lengths[FIELD_COUNT];
    Buffer arenas[FIELD_COUNT];  /* As many as are used. */
    Buffer buffers[FIELD_COUNT]; /* Parts of those. */
    void *copies[FIELD_COUNT];
    bool copy_is_current[FIELD_COUNT];
    bool copy_is_changed[FIELD_COUNT]; /* See storage_change. */
} Storage;

/* Makes the arrays fit `layout`, which differs from the present one only by larger capacities.
 * State is kept and scratch is zeroed. What the device cannot hold is refused with its size. */
bool storage_fit(Storage *storage, const Layout *layout, ShoalError *error);
bool storage_check_room(const Storage *storage, const Layout *layout, ShoalError *error);
void storage_free(Storage *storage);
/* Of the kernels that step it, unless the driver allows them less. */
uint32_t storage_group_size(const Storage *storage, const Layout *layout);
/* The same where the device sets no limit. */
uint32_t storage_gpu_group_size(const Storage *storage, const Layout *layout);
uint64_t storage_bytes(const Storage *storage);

/* Zeroed arrays, valid until storage_upload sends them. */
bool storage_draft(Storage *storage, Draft *draft, ShoalError *error);
/* Their bytes, in a batch of one world. */
void storage_draft_sizes(const Layout *layout, const size_t *lengths, size_t sizes[FIELD_COUNT]);
/* Before another scene with the same tables is drafted. */
void storage_blank_tables(Storage *storage);
/* The same arrays, from the rows of one world on. */
Draft storage_world_draft(const Storage *storage, uint32_t world);
/* Within the draft. What holds a slot in the batch is left for the caller to shift. */
void storage_copy_world(Storage *storage, uint32_t from, uint32_t to);
bool storage_upload(Storage *storage, ShoalError *error);

/* The same for worlds that start again among others that run: copies of all but the scratch. */
bool storage_redraft(Storage *storage, Draft *draft, ShoalError *error);
void storage_blank_world(Storage *storage, uint32_t world);
bool storage_send_redraft(Storage *storage, ShoalError *error);

/* A copy of a whole array, read at most once between launches. */
const void *storage_fetch(Storage *storage, Field field, ShoalError *error);
/* Makes several current with one wait, where each would cost a wait of its own. */
bool storage_prefetch(Storage *storage, const bool is_wanted[FIELD_COUNT], ShoalError *error);
/* The same copy, to change and then send back. */
void *storage_edit(Storage *storage, Field field, ShoalError *error);
bool storage_send(Storage *storage, Field field, ShoalError *error);
/* The same copy again, which the next flush sends. One must come before any launch or fit. */
void *storage_change(Storage *storage, Field field, ShoalError *error);
bool storage_flush(Storage *storage, ShoalError *error);
/* One world's own part of the copy, or all of a table. */
void *storage_fetch_world(Storage *storage, Field field, uint32_t world, ShoalError *error);
void *storage_change_world(Storage *storage, Field field, uint32_t world, ShoalError *error);
/* The copy's memory, with nothing read into it. */
void *storage_room(Storage *storage, Field field, ShoalError *error);
void storage_outdate_copies(Storage *storage);

/* Sets the kernel's first arguments, which are the arenas and the directory, and `count` more. */
bool storage_bind(const Storage *storage, Kernel kernel, const KernelArgument *others, size_t count,
                  ShoalError *error);
/* Before those others. */
size_t storage_argument_count(const Storage *storage);
/* Whether its program has the code for joints and all colliders. */
bool storage_is_elaborate(const Storage *storage);
/* The source that includes a file of kernels/schedule with the code that these arrays need. */
void storage_write_program(const Storage *storage, const char *schedule, Text *text);
/* Compiles that. Where a schedule makes several programs, `number` chooses one. */
bool storage_build(const Storage *storage, const char *schedule, uint32_t number,
                   uint32_t group_size, Program *program, ShoalError *error);

#endif
