/* A point of a study of a scene. */
#ifndef SHOAL_SWEEP_SCENE_POINT_H
#define SHOAL_SWEEP_SCENE_POINT_H

#include "tools/sweep/study.h"

/* Reads the scene at `path` to check it. The point has its plan already. */
bool scene_point_make(Point *point, Study *study, const Settings *settings, const char *path,
                      Arena *arena, ShoalError *error);
/* Reads it again, since a study may have more scenes than memory holds. */
ShoalScene *scene_point_load(const Point *point, uint64_t seed, ShoalError *error);

#endif
