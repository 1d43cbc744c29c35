/* The benchmark's scenes of particles, as scene files, and how well an engine did on them. */
#ifndef SHOAL_BENCH_PARTICLE_SCENES_H
#define SHOAL_BENCH_PARTICLE_SCENES_H

#include "base/text.h"
#include "tools/bench/quality.h"

/* It starts as a block of particles, numbered along x first. */
typedef struct ParticleScene {
    bool is_cloth; /* Else it is a column of water. */
    size_t counts[3];
    double spacing;
} ParticleScene;

/* With about that many particles. Small ones are coarser, and large ones wider. */
ParticleScene particle_scene_dam(size_t particles);
ParticleScene particle_scene_cloth(size_t particles);

/* Its `cubes` are the particles. */
Testbed particle_scene_testbed(const ParticleScene *scene);
/* The file's duration is the time to measure, after one step. */
void particle_scene_write(Text *file, const ParticleScene *scene);

/* Each state is a particle's, and has no orientation. */
void particle_scene_sample(Quality *quality, const ParticleScene *scene,
                           const ShoalBodyState *particles);
/* What `stretch` comes to once the cloth hangs still. */
double particle_scene_stretch_at_rest(void);

/* For peers. */
#define CLOTH_DRAG 3.0

#endif
