/* What a session is to show. */
#ifndef SHOAL_PLAYBACK_SUBJECT_H
#define SHOAL_PLAYBACK_SUBJECT_H

#include "model/tank.h"
#include "shoal/assembly.h"
#include "shoal/scene.h"

typedef enum SubjectKind {
    SUBJECT_SCENE,
    SUBJECT_TANKS,
    SUBJECT_RESULTS, /* One run of a folder that `assemble --out` wrote. */
    SUBJECT_TRAJECTORY
} SubjectKind;

typedef struct Subject {
    SubjectKind kind;
    const char *name; /* The path, for a recording. */
    ShoalScene *scene;
    ShoalShape *shape;
    ShoalShape *first; /* To reconfigure from; may be NULL. */
    ShoalTank tank;
    ShoalAssemblyOptions options;
    const char *strategy_file;     /* That was given, whichever strategy runs now. */
    uint32_t run;                  /* Of the results. */
    void (*log)(const char *line); /* Gets what Lua prints; may be NULL. */
} Subject;

/* By the name, and the start of the file. What is nothing else is taken for a shape. */
SubjectKind subject_kind_of(const char *path);

static inline bool subject_is_simulated(const Subject *subject)
{
    return subject->kind == SUBJECT_SCENE || subject->kind == SUBJECT_TANKS;
}

#endif
