#include "tools/viewer/render/brush.h"

#include "base/array.h"

enum {
    TANKS_AT_ONCE = 256
};

void brush_begin_pass(Brush *brush, const Uniforms *uniforms)
{
    if (!brush->uniform_buffer) {
        glGenBuffers(1, &brush->uniform_buffer);
        glGenBuffers(1, &brush->scratch_buffer);
        glGenVertexArrays(1, &brush->point_array);
        glGenVertexArrays(1, &brush->mark_array);
        glGenVertexArrays(1, &brush->empty_array);
    }
    brush->uniforms = *uniforms;
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, brush->uniform_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *uniforms, uniforms, GL_STREAM_DRAW);
    glEnable(GL_PROGRAM_POINT_SIZE);
}

void brush_free(Brush *brush)
{
    shaders_free(&brush->shaders);
    meshes_free(&brush->meshes);
    if (!brush->uniform_buffer)
        return;
    glDeleteBuffers(2, (GLuint[]){brush->uniform_buffer, brush->scratch_buffer});
    glDeleteVertexArrays(3, (GLuint[]){brush->point_array, brush->mark_array, brush->empty_array});
}

static void bind_instances(GLuint buffer, size_t first, GLuint divisor)
{
    const size_t start = first * sizeof(Instance);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    for (GLuint i = 0; i < 4; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, divisor);
    }
    for (GLuint i = 0; i < 3; i++)
        glVertexAttribPointer(i, i < 2 ? 4 : 3, GL_FLOAT, GL_FALSE, sizeof(Instance),
                              buffer_offset(start + i * sizeof(Float4)));
    glVertexAttribIPointer(3, 1, GL_UNSIGNED_INT, sizeof(Instance),
                           buffer_offset(start + offsetof(Instance, tag)));
}

static void set_tint(GLuint program, Float4 tint)
{
    glUniform4f(glGetUniformLocation(program, "tint"), tint.x, tint.y, tint.z, tint.w);
}

static void use_paint(Brush *brush, const char *form, const PieceGroup *group, const Paint *paint,
                      bool may_be_point)
{
    const GLuint program =
        shaders_use(&brush->shaders, (Recipe){"piece.vert", paint->fragment, {form, paint->macro}});
    glUniform1i(glGetUniformLocation(program, "is_capsule"), group->solid == SOLID_CAPSULE);
    glUniform1i(glGetUniformLocation(program, "is_terrain"),
                group->solid == SOLID_TERRAIN && group->duty != DUTY_MOVING && !group->colour);
    const Float4 own = ink_colour(group->colour & (COLOUR_GIVEN - 1), group->colour ? 1 : 0);
    glUniform4f(glGetUniformLocation(program, "own_colour"), own.x, own.y, own.z, own.w);
    glUniform1i(glGetUniformLocation(program, "may_be_point"), may_be_point);
    glUniform1ui(glGetUniformLocation(program, "first_instance"), group->first);
    glUniform1f(glGetUniformLocation(program, "outline"), paint->outline);
    set_tint(program, paint->tint);
}

static void draw_meshes(Brush *brush, GLuint buffer, const PieceGroup *group, const Paint *paint,
                        bool may_be_point)
{
    const GLsizei indices = meshes_bind(&brush->meshes, group);
    if (indices == 0)
        return;
    use_paint(brush, group->solid == SOLID_BOX ? "BOX" : "MESH", group, paint, may_be_point);
    bind_instances(buffer, group->first, 1);
    glDrawElementsInstanced(GL_TRIANGLES, indices, GL_UNSIGNED_INT, NULL, (GLsizei)group->count);
}

/* The nearest and furthest that anything in the bounds is, as clip space's w. */
static void find_depths(const Uniforms *uniforms, Bounds bounds, double depths[2])
{
    depths[0] = depths[1] = uniforms->to_clip.raw[3][3];
    for (int axis = 0; axis < 3; axis++) {
        const double slope = uniforms->to_clip.raw[axis][3];
        depths[0] += fmin(slope * bounds.low.at[axis], slope * bounds.high.at[axis]);
        depths[1] += fmax(slope * bounds.low.at[axis], slope * bounds.high.at[axis]);
    }
}

/* Each piece chooses its own form, but a draw that none would choose is left out. */
static void draw_by_size(Brush *brush, GLuint buffer, const PieceGroup *group, Bounds bounds,
                         const Paint *paint)
{
    double depths[2];
    find_depths(&brush->uniforms, bounds, depths);
    const double reach = 2.0 * brush->uniforms.focal_length / brush->uniforms.point_size;
    const bool has_points = group->least_size * reach < depths[1];
    if (group->most_size * reach >= depths[0])
        draw_meshes(brush, buffer, group, paint, has_points);
    if (!has_points)
        return;
    glBindVertexArray(brush->point_array);
    use_paint(brush, "POINT", group, paint, true);
    bind_instances(buffer, group->first, 0);
    glDrawArrays(GL_POINTS, 0, (GLsizei)group->count);
}

void brush_bodies(Brush *brush, const Feed *feed, bool walls, const Paint *paint)
{
    const Snapshot *snapshot = &feed->snapshot;
    const PieceGroup *groups = snapshot->groups.items;
    const GLuint buffer = feed->channels[CHANNEL_BODIES];
    for (size_t i = 0; i < snapshot->groups.count; i++)
        if (groups[i].duty == DUTY_MOVING && !walls)
            draw_by_size(brush, buffer, &groups[i], snapshot->backdrop.bounds, paint);
        else if (groups[i].duty == (walls ? DUTY_WALL : DUTY_STATIC))
            draw_meshes(brush, buffer, &groups[i], paint, false);
}

void brush_fixtures(Brush *brush, const Feed *feed, Fixture fixture, const Paint *paint)
{
    const Snapshot *snapshot = &feed->snapshot;
    const PieceGroup boxes = {.count = (uint32_t)(snapshot->fixtures[fixture].count)};
    if (fixture == FIXTURE_PLACED) {
        FOR_EACH_ITEM (const PieceGroup, group, &snapshot->placed_groups)
            draw_meshes(brush, feed->fixtures[fixture], group, paint, false);
    } else if (boxes.count > 0) {
        draw_meshes(brush, feed->fixtures[fixture], &boxes, paint, false);
    }
}

/* A box's mesh has only the faces that can be seen. */
void brush_in_tanks(Brush *brush, const Backdrop *backdrop, Bounds bounds, const Paint *paint)
{
    const Float4 half = float4_of(vector_scale(vector_sub(bounds.high, bounds.low), 0.5), 0);
    const Solid solid = backdrop->tank_radius > 0 ? SOLID_CYLINDER : SOLID_BOX;
    if (solid == SOLID_CYLINDER)
        glEnable(GL_CULL_FACE);
    for (uint32_t run = 0; run < backdrop->tank_count;) {
        Instance solids[TANKS_AT_ONCE];
        PieceGroup group = {.solid = solid};
        while (run < backdrop->tank_count && group.count < TANKS_AT_ONCE)
            solids[group.count++] = (Instance){
                float4_of(vector_add(backdrop_place(backdrop, run++), bounds_centre(bounds)), 0),
                {.w = 1},
                {half.x, half.y, half.z},
                (uint32_t)GUISE_STATIC << GUISE_SHIFT | NUMBER_MASK};
        glBindBuffer(GL_ARRAY_BUFFER, brush->scratch_buffer);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(group.count * sizeof *solids), solids,
                     GL_STREAM_DRAW);
        draw_meshes(brush, brush->scratch_buffer, &group, paint, false);
    }
    glDisable(GL_CULL_FACE);
}

void brush_marks(Brush *brush, const Feed *feed, Channel channel, const MarkStyle *style)
{
    const uint32_t count = feed->snapshot.counts[channel];
    if (count == 0)
        return;
    const GLuint program = shaders_use(
        &brush->shaders,
        (Recipe){"mark.vert", "mark.frag", {channel == CHANNEL_FLOW ? "FLOW" : NULL, NULL}});
    glUniform1f(glGetUniformLocation(program, "unit_force"), (float)fmax(style->unit_force, 1e-30));
    glUniform1f(glGetUniformLocation(program, "lift"), style->lift);
    glUniform1f(glGetUniformLocation(program, "tail_size"), style->tail_size);
    set_tint(program, style->tint);
    glBindVertexArray(brush->mark_array);
    glBindBuffer(GL_ARRAY_BUFFER, feed->channels[channel]);
    for (GLuint i = 0; i < 2; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, 1);
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(Mark),
                              buffer_offset(i * sizeof(Float4)));
    }
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

void brush_fan(const Brush *brush, int corners)
{
    glBindVertexArray(brush->empty_array);
    glDrawArrays(GL_TRIANGLE_FAN, 0, corners);
}
