#include "tools/bench/particle_scenes.h"

#include <math.h>

#include "tools/bench/heaps.h"

enum {
    FINEST_COLUMN = 36, /* Particles across it. */
    FINEST_CLOTH = 100, /* Particles from its rail to its hem. */
    BIN_COLUMNS = 4
};

static const double gravity = 9.81;
static const double column_width = 0.36; /* It is twice as tall, as Martin and Moyce's was. */
static const double cloth_drop = 2;
static const double rail_height = 2.5;
static const double cloth_density = 0.4;
static const double cloth_stiffness = 300;

ParticleScene particle_scene_dam(size_t particles)
{
    const double across = fmin(floor(cbrt((double)particles / 2)), FINEST_COLUMN);
    const double slices = round((double)particles / (2 * across * across));
    return (ParticleScene){
        false, {(size_t)across, (size_t)slices, 2 * (size_t)across}, column_width / across};
}

ParticleScene particle_scene_cloth(size_t particles)
{
    const size_t down = (size_t)fmin(sqrt((double)particles), FINEST_CLOTH);
    return (ParticleScene){true, {down, particles / down, 1}, cloth_drop / (double)(down - 1)};
}

Testbed particle_scene_testbed(const ParticleScene *scene)
{
    const double half_width = 0.5 * scene->spacing * (double)scene->counts[1];
    Testbed testbed = {.cubes = scene->counts[0] * scene->counts[1] * scene->counts[2],
                       .edge = scene->spacing,
                       .enclosure = scene->is_cloth ? ENCLOSURE_NONE : ENCLOSURE_BIN,
                       .half_extent = {0.5 * BIN_COLUMNS * column_width, half_width},
                       .height = 3 * column_width};
    if (scene->is_cloth) {
        testbed.half_extent[0] = rail_height;
        testbed.half_extent[1] += cloth_drop;
        testbed.height = 2 * rail_height;
    }
    return testbed;
}

static void write_dam(Text *file, const ParticleScene *scene)
{
    const Testbed testbed = particle_scene_testbed(scene);
    text_printf(file, "  \"timestep\": 0.01, \"duration\": 0.26, \"ground\": {\"friction\": 0},\n");
    heaps_write_bin(file, &testbed);
    text_printf(file,
                "  \"particles\": [{\"type\": \"water\", \"shape\": {\"box\": [%g, %.9g, %g]}, "
                "\"position\": [%g, 0, %g]}]\n",
                column_width, 2 * testbed.half_extent[1], 2 * column_width,
                0.5 * column_width - testbed.half_extent[0], column_width);
}

/* It starts level, and swings down from the rail along its first edge. */
static void write_cloth(Text *file, const ParticleScene *scene)
{
    const double width = scene->spacing * (double)(scene->counts[1] - 1),
                 margin = 0.25 * scene->spacing;
    text_printf(
        file,
        "  \"timestep\": %.17g, \"duration\": 4,\n"
        "  \"particles\": [{\"type\": \"cloth\", \"length\": %g, \"width\": %.9g, "
        "\"position\": [%g, 0, %g],\n    \"density\": %g, \"stiffness\": %g, \"drag\": %g,\n"
        "    \"pins\": [{\"min\": [%g, %g, 0], \"max\": [%g, %g, %g]}]}]\n",
        1.0 / 60, cloth_drop, width, 0.5 * cloth_drop, rail_height, cloth_density, cloth_stiffness,
        CLOTH_DRAG, -margin, -width, margin, width, 2 * rail_height);
}

void particle_scene_write(Text *file, const ParticleScene *scene)
{
    text_printf(file, "{\n  \"version\": 1, \"particle_spacing\": %.17g,\n", scene->spacing);
    (scene->is_cloth ? write_cloth : write_dam)(file, scene);
    text_printf(file, "}\n");
}

static double squared_distance(const double a[3], const double b[3])
{
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
           (a[2] - b[2]) * (a[2] - b[2]);
}

static void measure_stretch(Quality *quality, const ParticleScene *scene,
                            const ShoalBodyState *particles)
{
    const size_t down = scene->counts[0], threads = scene->counts[1];
    double sum = 0;
    for (size_t i = 0; i < down * threads; i++) {
        if (i % down == 0)
            continue;
        const double strain =
            sqrt(squared_distance(particles[i].position, particles[i - 1].position)) /
                scene->spacing -
            1;
        sum += strain;
        quality->worst_stretch = fmax(quality->worst_stretch, strain);
    }
    quality->stretch = sum / (double)((down - 1) * threads);
}

void particle_scene_sample(Quality *quality, const ParticleScene *scene,
                           const ShoalBodyState *particles)
{
    const Testbed testbed = particle_scene_testbed(scene);
    uint64_t lost = 0;
    double heights = 0, squared_speeds = 0, furthest = -INFINITY;
    for (const ShoalBodyState *at = particles; at < particles + testbed.cubes; at++) {
        lost += !testbed_holds(&testbed, at->position);
        heights += at->position[2];
        squared_speeds += squared_distance(at->velocity, (const double[3]){0});
        furthest = fmax(furthest, at->position[0]);
    }
    const double count = (double)testbed.cubes,
                 first_height = scene->is_cloth ? rail_height : column_width;
    quality->samples++;
    quality->penetration = quality->worst_penetration = NAN;
    quality->kinetic_energy = quality->jitter = NAN;
    quality->lost = lost > quality->lost ? lost : quality->lost;
    quality->mean_height = heights / count;
    quality->energy =
        fmax(quality->energy, (heights + 0.5 * squared_speeds / gravity) / (count * first_height));
    if (scene->is_cloth) {
        quality->front = NAN;
        measure_stretch(quality, scene, particles);
    } else {
        quality->stretch = quality->worst_stretch = NAN;
        quality->front = (furthest + 0.5 * scene->spacing + testbed.half_extent[0]) / column_width;
    }
}

/* The middle of a thread bears half of its weight. */
double particle_scene_stretch_at_rest(void)
{
    return 0.5 * cloth_density * gravity * cloth_drop / cloth_stiffness;
}
