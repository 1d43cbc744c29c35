/* The <inertia> of a link, which published files often get wrong. */
#include <stdlib.h>

#include "geometry/inertia.h"
#include "io/urdf/urdf_reader.h"

/* No moment is negative, and the lesser two grow alike until their sum reaches the greatest. */
static Vector nearest_possible(Vector moments)
{
    double sum = 0, greatest = 0;
    for (int i = 0; i < 3; i++) {
        sum += moments.at[i] = fmax(moments.at[i], 0);
        greatest = fmax(greatest, moments.at[i]);
    }
    const double shortfall = fmax(2 * greatest - sum, 0);
    for (int i = 0; i < 3; i++)
        moments.at[i] += moments.at[i] < greatest ? shortfall / 2 : 0;
    return moments;
}

bool urdf_read_inertia(UrdfReader *reader, const UrdfLink *link, const XmlElement *element,
                       double mass, Moments *moments, ShoalError *error)
{
    static const char *const names[TENSOR_ENTRIES] = {"ixx", "iyy", "izz", "ixy", "ixz", "iyz"};
    double tensor[TENSOR_ENTRIES] = {0};
    *moments = (Moments){.volume = mass};
    for (size_t i = 0; i < TENSOR_ENTRIES; i++) {
        /* Exporters write nan for a mesh that encloses nothing. */
        const char *text = xml_attribute(element, names[i]);
        if (text && !isfinite(strtod(text, NULL))) {
            scene_warn(reader->type,
                       "\"%s\" has an impossible inertia, with %s=\"%.20s\"; ignored it",
                       link->name, names[i], text);
            return true;
        }
        if (!urdf_numbers(element, names[i], 1, -1e24, 1e24, &tensor[i], error))
            return false;
    }
    *moments = moments_of_tensor(mass, (Vector){{0}}, tensor);
    const PrincipalFrame frame = principal_frame(moments);
    const Vector given = vector_scale(frame.inertia, mass), mended = nearest_possible(given);
    const double sum = mended.at[0] + mended.at[1] + mended.at[2];
    const bool is_too_wide = sqrt(sum / 2 / mass) > SCENE_MAX_SIZE;
    if (!is_too_wide && inertia_check_possible(&frame, mass, NULL))
        return true;
    if (is_too_wide || sum == 0) {
        scene_warn(reader->type,
                   "\"%s\" has an impossible inertia for %.4g kg, with principal moments %.4g, "
                   "%.4g and %.4g kg.m2; ignored it",
                   link->name, mass, given.at[0], given.at[1], given.at[2]);
        *moments = (Moments){.volume = mass};
        return true;
    }
    scene_warn(reader->type,
               "\"%s\" has an impossible inertia, with principal moments %.4g, %.4g and %.4g "
               "kg.m2; raised them to %.4g, %.4g and %.4g",
               link->name, given.at[0], given.at[1], given.at[2], mended.at[0], mended.at[1],
               mended.at[2]);
    const Moments principal = moments_of_tensor(
        mass, (Vector){{0}}, (double[TENSOR_ENTRIES]){mended.at[0], mended.at[1], mended.at[2]});
    *moments = moments_placed(&principal, (Pose){.turn = frame.turn});
    return true;
}
