/* The axes, units and bytes of mesh files, as colliders, as links and as target shapes. */
#include <stdio.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "geometry/shape.h"
#include "model/scene.h"
#include "support/message.h"
#include "support/robot_text.h"
#include "support/scene_text.h"
#include "support/scratch.h"

/* A tetrahedron with edges of 1, 2 and 4 along x, y and z. */
static const float corners[] = {0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 4,
                                0, 0, 0, 0, 0, 4, 0, 2, 0, 1, 0, 0, 0, 2, 0, 0, 0, 4};

/* In tenths of a metre, under a node that moves it by 1 along z. */
static void write_collada(const char *up)
{
    Text text = {0};
    text_printf(&text,
                "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><unit meter='0.1'/>"
                "<up_axis>%s</up_axis></asset><library_geometries><geometry id='g'><mesh>"
                "<source id='s'><float_array id='a' count='36'>",
                up);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        text_printf(&text, "%g ", (double)corners[i]);
    text_printf(&text,
                "</float_array><technique_common><accessor source='#a' count='12' stride='3'>"
                "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' "
                "type='float'/></accessor></technique_common></source><vertices id='v'><input "
                "semantic='POSITION' source='#s'/></vertices><triangles count='4'><input "
                "semantic='VERTEX' source='#v' offset='0'/><p>0 1 2 3 4 5 6 7 8 9 10 11</p>"
                "</triangles></mesh></geometry></library_geometries><library_visual_scenes>"
                "<visual_scene id='w'><node id='n'><translate>0 0 1</translate><instance_geometry "
                "url='#g'/></node></visual_scene></library_visual_scenes><scene>"
                "<instance_visual_scene url='#w'/></scene></COLLADA>");
    scratch_write("m.dae", text.data);
    text_free(&text);
}

static void assert_reaches(ShoalScene *scene, Vector expected)
{
    for (int axis = 0; axis < 3; axis++) {
        const Vector along = vector_axis(axis);
        assert_near(collider_reach(&scene->bodies->collider, along.at), expected.at[axis], 1e-5);
    }
    shoal_scene_free(scene);
}

static ShoalScene *as_hull(const char *file)
{
    char json[128];
    ShoalError error;
    snprintf(json, sizeof json, "{'bodies': [{'shape': {'hull': {'file': '%s'}}}]}", file);
    ShoalScene *scene = scene_try(json, &error);
    if (!scene) {
        assert_contains(error.message, "install libassimp-dev");
        skip();
    }
    return scene;
}

static void collada_collider_keeps_its_axes_and_takes_its_unit_and_nodes(UNUSED void **state)
{
    for (const char *axis = "XYZ"; *axis; axis++) {
        write_collada((char[]){*axis, '_', 'U', 'P', 0});
        assert_reaches(as_hull("m.dae"), (Vector){{0.1, 0.2, 0.5}});
        assert_reaches(load_robot("r.urdf", MESH("m.dae")), (Vector){{0.2, 0.4, 1}});
    }
}

static double height_of_shape(const char *up)
{
    ShoalShape *shape =
        shoal_shape_import("m.dae", &(ShoalShapeOptions){.size = 40, .up = up}, NULL);
    assert_non_null(shape);
    const int height = shape->size[2];
    shoal_shape_free(shape);
    return height;
}

/* The tips are too fine for cubes. */
static void collada_shape_stands_on_its_up_axis_unless_told_another(UNUSED void **state)
{
    for (int axis = 0; axis < 3; axis++) {
        write_collada((char[]){"XYZ"[axis], '_', 'U', 'P', 0});
        shoal_scene_free(as_hull("m.dae"));
        assert_between(height_of_shape(NULL), 8 << axis, 10 << axis);
        assert_between(height_of_shape("y"), 16, 20);
        assert_between(height_of_shape("z"), 32, 40);
    }
    write_collada("\n  Z_UP\n");
    assert_between(height_of_shape(NULL), 32, 40);
}

static void gltf_is_turned_upright_only_in_a_urdf(UNUSED void **state)
{
    assert_true(file_write("m.bin", corners, sizeof corners, NULL));
    scratch_write(
        "m.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}], "
        "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [{\"attributes\": "
        "{\"POSITION\": 0}}]}], \"accessors\": [{\"bufferView\": 0, \"componentType\": "
        "5126, \"count\": 12, \"type\": \"VEC3\"}], \"bufferViews\": [{\"buffer\": 0, "
        "\"byteLength\": 144}], \"buffers\": [{\"uri\": \"m.bin\", \"byteLength\": 144}]}");
    assert_reaches(as_hull("m.gltf"), (Vector){{1, 2, 4}});
    assert_reaches(load_robot("r.urdf", MESH("m.gltf")), (Vector){{2, 0, 4}});
}

static void text_mesh_may_have_any_bytes_in_its_names_and_a_last_nul(UNUSED void **state)
{
    static const char obj[] =
        "o pi\xe8\x63\x65\rv 0 0 0\rv 1 0 0\rv 0 2 0\rv 0 0 4\rf 1 2 3\rf 1 2 4";
    assert_true(file_write("m.obj", obj, sizeof obj, NULL));
    assert_reaches(as_hull("m.obj"), (Vector){{1, 2, 4}});
}

static void flat_collision_mesh_of_a_link_gets_a_millimetre(UNUSED void **state)
{
    scratch_write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_collada("Z_UP");
    shoal_scene_free(as_hull("m.dae"));
    assert_reaches(load_robot("r.urdf", "<link name='a'><collision><geometry><mesh "
                                        "filename='flat.obj'/></geometry></collision></link>"),
                   (Vector){{1.0005, 1.0005, 0.0005}});
}

static void terrain_that_cannot_move_as_it_is_told_to_is_refused(UNUSED void **state)
{
#define SHEET(more)                                                                                \
    "{'bodies': [{'shape': {'mesh': {'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0]], 'triangles': " \
    "[[0, 1, 2]]}}, " more "}]}"
    static const char *const cases[][2] = {
        {SHEET("'angular_velocity': [0, 0, 1]"), "cannot move"},
        {"{'bodies': [{'shape': {'heightfield': {'size': [1, 1, 1]}}, 'Mass': '1g'}]}",
         "cannot move"}};
    assert_each_refused(cases, COUNT_OF(cases));
    shoal_scene_free(scene_printf(SHEET("'mass': 0")));
    shoal_scene_free(scene_printf(SHEET("'mass': 2, 'static': true")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collada_collider_keeps_its_axes_and_takes_its_unit_and_nodes),
        cmocka_unit_test(collada_shape_stands_on_its_up_axis_unless_told_another),
        cmocka_unit_test(gltf_is_turned_upright_only_in_a_urdf),
        cmocka_unit_test(text_mesh_may_have_any_bytes_in_its_names_and_a_last_nul),
        cmocka_unit_test(flat_collision_mesh_of_a_link_gets_a_millimetre),
        cmocka_unit_test(terrain_that_cannot_move_as_it_is_told_to_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
