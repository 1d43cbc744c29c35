/* One KEY=VALUE, as the user typed it. */
#ifndef SHOAL_BASE_SETTING_H
#define SHOAL_BASE_SETTING_H

#include "shoal/scene.h"

typedef ShoalSetting Setting;

#endif
