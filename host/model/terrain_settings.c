#include "model/terrain_settings.h"

#include "base/count_of.h"
#include "geometry/terrain.h"
#include "model/scene.h"

static const Parameter heightfield_rows[] = {
    PARAMETER_ROW(FieldSettings, size, NUMBER, "m", "", SCENE_LEAST_SIZE, SCENE_MAX_SIZE,
                  "A list: the extents along x and y, and the height of the top"),
    PARAMETER_ROW(FieldSettings, samples, INTEGER, "", PARAMETER_AUTO, 2, HEIGHTFIELD_MAX_SIDE,
                  "A list: points of generated hills along x and y; auto is 16 to a wavelength"),
    PARAMETER_ROW(FieldSettings, wavelength, NUMBER, "m", PARAMETER_AUTO, SCENE_LEAST_SIZE,
                  SCENE_MAX_SIZE,
                  "From one generated hill to the next; auto is a quarter of the shorter side"),
    PARAMETER_ROW(FieldSettings, seed, INTEGER, "", "1", 0, 2e9, "Chooses the generated hills"),
};

static const Parameter mesh_rows[] = {
    {{"scale", "", "1", "Multiplies the coordinates; one number, or a list for x, y and z"},
     PARAMETER_NUMBER,
     -1e6,
     1e6,
     0},
};

const ParameterTable heightfield_parameters = {heightfield_rows, COUNT_OF(heightfield_rows)};
const ParameterTable mesh_parameters = {mesh_rows, COUNT_OF(mesh_rows)};
