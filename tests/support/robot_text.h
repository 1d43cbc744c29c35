/* Robots from the inside of a URDF file's <robot>, which starts on line 2. */
#ifndef SHOAL_TESTS_ROBOT_TEXT_H
#define SHOAL_TESTS_ROBOT_TEXT_H

#include "shoal/scene.h"

#define BALL "<collision><geometry><sphere radius='0.1'/></geometry></collision>"
#define LINK(name) "<link name='" name "'>" BALL "</link>"
#define JOINT(type, a, b, more)                                                                    \
    "<joint name='" a b "' type='" type "'><parent link='" a "'/><child link='" b "'/>" more       \
    "</joint>"
#define MESH(name)                                                                                 \
    "<link name='a'><visual><geometry><mesh filename='" name                                       \
    "' scale='2 2 2'/></geometry></visual></link>"

/* These write the file, and load it as a scene. The second fails the test if it is refused. */
ShoalScene *try_robot(const char *path, const char *inside, ShoalError *error);
ShoalScene *load_robot(const char *path, const char *inside);

#endif
