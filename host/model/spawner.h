/* What all generators share: random numbers, the room that a body takes, and adding one. */
#ifndef SHOAL_MODEL_SPAWNER_H
#define SHOAL_MODEL_SPAWNER_H

#include "geometry/space.h"
#include "model/generator.h"

typedef enum RandomStream {
    STREAM_PLACE,
    STREAM_ORIENTATION,
    STREAM_VELOCITY,
    STREAM_SPIN,
    STREAM_SIZE
} RandomStream;

typedef struct Draw {
    Vector vector;
    double scalar;
} Draw;

/* A box along the world's axes and a ball, about one centre. Each holds the whole body. */
typedef struct Footprint {
    Vector half_edges;
    double radius;
} Footprint;

typedef struct Spawner {
    const Generator *generator;
    ShoalScene *scene;
    Footprint footprint; /* Of any of its bodies, however it is turned or sized. */
    Vector site;         /* The footprint's centre, for the template as it stands. */
    Vector own_centre;   /* The same point in the frame of the shape. */
    size_t first;        /* The index of its first body. */
} Spawner;

Spawner spawner_for(const Generator *generator, ShoalScene *scene);

/* Four numbers between -1 and 1, which depend on the seed and these arguments alone. */
Draw spawner_draw(const Spawner *spawner, RandomStream stream, uint64_t item, uint32_t attempt);

/* All are equally likely. */
Rotation spawner_rotation(const Spawner *spawner, size_t item);

/* Appends a body, still without its name, whose footprint is centred on `site`. */
SceneBody *spawner_add(const Spawner *spawner, Vector site);

bool spawn_grid(const Spawner *spawner, ShoalError *error);
bool spawn_fill(const Spawner *spawner, ShoalError *error);
bool spawn_emitter(const Spawner *spawner, ShoalError *error);

#endif
