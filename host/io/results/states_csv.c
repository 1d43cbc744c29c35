/* The state of every body or particle of a scene, as a CSV file. */
#include "base/count_of.h"
#include "io/text/csv.h"
#include "model/scene.h"

static void append_numbers(Text *csv, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_append(csv, ",", 1);
        csv_append_number(csv, values[i]);
    }
}

bool shoal_scene_save_states(const ShoalScene *scene, const ShoalBodyState *states,
                             const char *path, ShoalError *error)
{
    Text csv = {0};
    text_printf(&csv, "name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n");
    for (size_t i = 0; i < scene->body_count; i++) {
        const ShoalBodyState *state = &states[i];
        csv_append_text(&csv, scene->bodies[i].name);
        append_numbers(&csv, state->position, COUNT_OF(state->position));
        append_numbers(&csv, state->orientation, COUNT_OF(state->orientation));
        append_numbers(&csv, state->velocity, COUNT_OF(state->velocity));
        append_numbers(&csv, state->angular_velocity, COUNT_OF(state->angular_velocity));
        text_append(&csv, "\n", 1);
    }
    const bool ok = text_save(&csv, path, error);
    text_free(&csv);
    return ok;
}

bool shoal_scene_save_particles(const ShoalScene *scene, const ShoalParticleState *states,
                                size_t count, const char *path, ShoalError *error)
{
    Text csv = {0};
    text_printf(&csv, "group,particle,x,y,z,vx,vy,vz,mass,radius\n");
    for (size_t i = 0; i < count; i++) {
        const ShoalParticleState *state = &states[i];
        if (!state->is_present || state->group >= scene->particles.group_count)
            continue;
        csv_append_text(&csv, scene->particles.groups[state->group].name);
        text_printf(&csv, ",%zu", i);
        append_numbers(&csv, state->position, COUNT_OF(state->position));
        append_numbers(&csv, state->velocity, COUNT_OF(state->velocity));
        append_numbers(&csv, (double[]){state->mass, state->radius}, 2);
        text_append(&csv, "\n", 1);
    }
    const bool ok = text_save(&csv, path, error);
    text_free(&csv);
    return ok;
}
