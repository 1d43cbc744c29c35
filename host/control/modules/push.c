#include "control/modules/push.h"

#include "base/error.h"
#include "control/modules/controllers.h"
#include "engine/draft.h"

#define STRONGEST_PUSH 1e12

static bool is_zero(const double *vector)
{
    return !vector || (vector[0] == 0 && vector[1] == 0 && vector[2] == 0);
}

bool push_check(const SceneBody *body, const double vector[3], ShoalError *error)
{
    if (!(fabs(vector[0]) + fabs(vector[1]) + fabs(vector[2]) <= STRONGEST_PUSH))
        return BAD_INPUT(error, "a force or a torque on \"%s\" is not a finite number below %g",
                         body->name, STRONGEST_PUSH);
    return !body->is_static || is_zero(vector) ||
           BAD_INPUT(error, "\"%s\" is %s, so nothing pushes it", body->name,
                     body->is_kinematic ? "kinematic" : "static");
}

bool push_body(Batch *batch, uint32_t world, size_t body, const double *force, const double *torque,
               ShoalError *error)
{
    Storage *storage = &batch->storage;
    if (!storage->lengths[FIELD_pushes] && is_zero(force) && is_zero(torque))
        return true;
    Push *pushes =
        batch_allow_pushes(batch, error) ? storage_change(storage, FIELD_pushes, error) : NULL;
    if (!pushes)
        return false;
    Push *own = &pushes[(size_t)world * storage->layout.body_slots + body];
    own->force = force ? scaled_vector(force, 1) : own->force;
    own->torque = torque ? scaled_vector(torque, 1) : own->torque;
    return true;
}

bool shoal_module_push(ShoalModule *module, size_t body, ShoalPush push, ShoalError *error)
{
    const Controllers *controllers = module->team->controllers;
    const size_t index = module->plan->first_body + body;
    return module_check_part(module, SHOAL_BODY, body, error) &&
           push_check(&controllers->scene->bodies[index], push.force, error) &&
           push_check(&controllers->scene->bodies[index], push.torque, error) &&
           push_body(controllers->batch, module->team->world, index, push.force, push.torque,
                     error);
}
