/* Writing one body into the arrays that a batch starts from. */
#ifndef SHOAL_ENGINE_DRAFT_BODY_H
#define SHOAL_ENGINE_DRAFT_BODY_H

#include "engine/draft.h"
#include "geometry/moments.h"

/* A collider as the device sees it, in its principal frame. */
typedef struct Form {
    PrincipalFrame frame;
    Float4 shape;
    double inner_radius;
    double outer_radius;
    uint32_t first_part; /* As in shared/collider.h; form_of leaves it 0. */
} Form;

/* A box or a sphere that is in its principal frame already, and so needs no parts. */
bool is_plain(const SceneBody *body);
Form form_of(const SceneBody *body);

void draft_body(const Draft *draft, uint32_t world, uint32_t index, const SceneBody *body,
                const Form *form);

Float4 packed_rotation(Rotation rotation);

#endif
