/* The solid that a compound's parts fill between them. */
#ifndef SHOAL_GEOMETRY_UNION_H
#define SHOAL_GEOMETRY_UNION_H

#include "geometry/moments.h"

/* Counts once what several parts share. Returns whether they share anything; if not, the moments
 * are exactly their sum. There are at most COMPOUND_MAX_PARTS. */
bool union_moments(const CompoundPart *parts, size_t count, Moments *moments);

#endif
