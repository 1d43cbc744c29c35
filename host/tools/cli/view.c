/* shoal view */
#include "shoal/tank.h"
#include "tools/cli/arguments.h"
#include "tools/cli/claim.h"
#include "tools/cli/drawing.h"
#include "tools/cli/shape_flags.h"

static void explain_subject(Text *help)
{
    text_printf(help,
                "\nSUBJECT is one of:\n"
                "  a shape       Grown in a tank, as by `shoal assemble`, with the keys below\n"
                "  a scene       Stepped as by `shoal run`, with that command's keys\n"
                "  a trajectory  A .gsd or .xyz file from --trajectory, to replay\n"
                "  a folder      From `shoal assemble --out`, to replay one run's growth\n"
                "With --screenshot or --video, no window opens and no display is needed.\n"
                "LAYERS: glass, target, holes, sinks, shadows and legend are shown by default;\n"
                "forces, flow, contacts, docks and rays are not.\n");
}

const Command view_command = {
    .name = "view",
    .operand = "SUBJECT",
    .summary = "Watch a tank or a scene, or make pictures of it",
    .examples = "  shoal view wrench\n"
                "  shoal view wrench --runs 6 --strategy cycling --speed max\n"
                "  shoal view wrench --steps 30000 --show flow,forces --screenshot tank.png\n"
                "  shoal view examples/pile.json --colour speed --video pile.mp4\n"
                "  shoal view results --run 3 --screenshot run3.png\n",
    .flags = {{"--screenshot", "FILE.png", "Save a picture of the last step"},
              {"--video", "FILE.mp4", "Save a video up to the last step"},
              {"--steps", "N", "The last step, at which a window pauses"},
              {"--speed", "X", "Simulated seconds in a second, or max"},
              {"--paused", NULL, "Open the window without playing"},
              {"--resolution", "WxH", "In pixels; default 1280x720"},
              {"--scale", "X", "Of text and lines; default: by the screen or the resolution"},
              {"--camera", "YAW,PITCH", "In degrees; a third number zooms"},
              {"--colour", "BY", "state, speed, lock-time, order, plan or own"},
              {"--show", "LAYERS", "Such as flow,forces"},
              {"--hide", "LAYERS", "Such as glass,legend"},
              {"--run", "N", "Which run of a folder; default 0"},
              {"--runs", "N", "Tanks side by side; default 1"},
              {"--strategy", "NAME", "As for assemble, like all that follow"},
              {"--from", "SHAPE", "Reconfigure this shape"},
              SHAPE_FLAGS,
              {"--fit-tank", NULL, "Size the tank to the shape"},
              {"--preset", "NAME", "Of the tank's keys"},
              {"--seed", "N", "Of the first tank"},
              {"--duration", "TIME", "After which a tank stops"},
              OPENCL_FLAG,
              FORCE_FLAG},
    .parameter = shoal_tank_parameter,
    .explain_operand = explain_subject,
    .run = drawing_view,
};
