/* A scene's joints, motors, gears and connectors in the device's terms. */
#ifndef SHOAL_JOINTS_DRAFT_JOINTS_H
#define SHOAL_JOINTS_DRAFT_JOINTS_H

#include "engine/draft_colliders.h"

/* Sets all but the table of points. */
void command_pack(MotorOrder *packed, const MotorCommand *command, double timestep);

/* Parts of the draft, in files of their own. */
void fittings_draft(const ShoalScene *scene, const Draft *draft);
bool gears_draft(const ShoalScene *scene, const Draft *draft, ShoalError *error);

/* A joint between frames on two bodies, each given in the frame that the scene gave that body. */
Joint joint_between(const Colliders *colliders, enum JointKind kind, uint32_t parent,
                    Pose on_parent, uint32_t child, Pose on_child);
JointSettings joint_settings_unlimited(void);

#endif
