/* Shaping a heightfield with a brush. Whatever its heights came from, they are listed afterwards.
 */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/region.h"
#include "geometry/terrain.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/draft.h"
#include "tools/viewer/edit/palette.h"

enum {
    MOST_SAMPLES = 513 * 513
};

/* Returns whether the scene has any; `found` is left unless one lies under or over the point. */
static bool find_field(const Revision *revision, Vector point, const Thing **found)
{
    bool has_any = false;
    double least = INFINITY;
    FOR_EACH_THING (thing, revision, THING_BODY) {
        const Lump lump = revision_lump(revision, thing->first_lump);
        if (lump.collider.kind != COLLIDER_HEIGHTFIELD)
            continue;
        const double distance =
            fabs(collider_distance(&lump.collider, pose_apply(pose_inverse(lump.pose), point)));
        *found = distance < least ? thing : *found;
        least = fmin(least, distance);
        has_any = true;
    }
    return has_any;
}

static double mean_around(const Terrain *field, size_t x, size_t y)
{
    double sum = 0, count = 0;
    for (size_t row = y - (y > 0); row <= y + 1 && row < field->head.rows; row++)
        for (size_t column = x - (x > 0); column <= x + 1 && column < field->head.columns;
             column++) {
            sum += terrain_vertex(field, row * field->head.columns + column).at[2];
            count++;
        }
    return sum / count;
}

/* The dab is in the field's frame. Nothing is lowered beneath `lowest`. */
static double painted_height(const Terrain *field, size_t x, size_t y, const Dab *dab,
                             double lowest)
{
    const Vector point = terrain_vertex(field, y * field->head.columns + x);
    const double height = point.at[2];
    const double out =
        hypot(point.at[0] - dab->centre.at[0], point.at[1] - dab->centre.at[1]) / dab->radius;
    if (out >= 1)
        return height;
    const double weight = dab->strength * 0.5 * (1 + cos(M_PI * out));
    if (dab->stroke == STROKE_RAISE)
        return height + weight * dab->radius;
    if (dab->stroke == STROKE_LOWER)
        return fmax(height - weight * dab->radius, fmin(lowest, height));
    return height +
           weight * ((dab->stroke == STROKE_SMOOTH ? mean_around(field, x, y) : dab->centre.at[2]) -
                     height);
}

static bool paint_field(Document *document, const Thing *thing, Dab dab, ShoalError *error)
{
    const Lump lump = revision_lump(document->now, thing->first_lump);
    const Terrain *field = lump.collider.terrain;
    if (field->vertex_count > MOST_SAMPLES)
        return BAD_INPUT(error, "\"%s\" has %zu samples, and up to %d can be painted", thing->name,
                         field->vertex_count, MOST_SAMPLES);
    Draft draft;
    if (!draft_open(&draft, document, error))
        return false;
    dab.centre = pose_apply(pose_inverse(lump.pose), dab.centre);
    const double lowest = draft.base->scene->has_ground ? -lump.pose.at.at[2] : -INFINITY;
    const double size[2] = {tree_number(tree_at(thing->json, "shape/heightfield/size/0"), 0),
                            tree_number(tree_at(thing->json, "shape/heightfield/size/1"), 0)};
    /* Heights are kept to four or five digits of the width, so that the file stays readable. */
    const double step = pow(10, floor(log10(fmin(size[0], size[1]))) - 4);
    cJSON *listed = draft_put(&draft, tree_member(draft_item(&draft, thing), "shape"),
                              "heightfield", cJSON_CreateObject());
    draft_put(&draft, listed, "size", tree_of_numbers(size, 2));
    cJSON *rows = draft_list(&draft, listed, "heights");
    for (size_t y = 0; y < field->head.rows; y++) {
        cJSON *row = draft_push(&draft, rows, cJSON_CreateArray());
        for (size_t x = 0; x < field->head.columns; x++)
            draft_push(
                &draft, row,
                tree_of_number(step * round(painted_height(field, x, y, &dab, lowest) / step)));
    }
    return draft_commit(&draft, document, error);
}

bool edit_paint(Document *document, const Dab *dab, ShoalError *error)
{
    if (document->kind != DOCUMENT_SCENE)
        return BAD_INPUT(error, "only a scene has ground to paint");
    const Thing *thing = NULL;
    if (find_field(document->now, dab->centre, &thing))
        return !thing || paint_field(document, thing, *dab, error);
    const bool was_grouping = document->is_grouping;
    document_begin_group(document);
    bool ok = edit_add_stock(document, stock_named("terrain"), error);
    if (ok) {
        document_select_none(document);
        find_field(document->now, dab->centre, &thing);
        ok = !thing || paint_field(document, thing, *dab, error);
    }
    if (!was_grouping)
        document_end_group(document);
    return ok;
}
