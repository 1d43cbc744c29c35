/* shoal edit */
#include "tools/cli/arguments.h"
#include "tools/cli/drawing.h"

static void explain_file(Text *help)
{
    text_printf(help, "\nFILE is a scene, a module, a URDF or a shape. Without one it starts with "
                      "an empty scene.\n");
}

const Command edit_command = {
    .name = "edit",
    .operand = "[FILE]",
    .takes_any_number = true,
    .summary = "Build a scene, a module or a target with the mouse",
    .examples = "  shoal edit\n"
                "  shoal edit examples/snake.json\n"
                "  shoal edit --new target bridge.txt\n",
    .flags = {{"--new", "KIND", "Start an empty scene, module or target, to be saved as FILE"},
              {"--resolution", "WxH", "In pixels; default 1280x720"},
              {"--scale", "X", "Of text and lines; default: by the screen"},
              {"--camera", "YAW,PITCH", "In degrees; a third number zooms"},
              OPENCL_FLAG},
    .explain_operand = explain_file,
    .run = drawing_edit,
};
