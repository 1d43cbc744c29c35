/* Playing what is being edited, and following its files. */
#include "base/clock.h"
#include "base/error.h"
#include "control/lua/script.h"
#include "tools/cli/progress.h"
#include "tools/viewer/edit/watch.h"
#include "tools/viewer/window/editor.h"

#define SECONDS_BETWEEN_LOOKS 0.4

void editor_play(Viewer *viewer, bool starts_with_step)
{
    viewer->editor->starts_with_step = starts_with_step;
    viewer->editor->plays_again = false;
    viewer->changes_mode = true;
}

static bool describe_tank(const Editor *editor, Subject *subject, ShoalError *error)
{
    subject->kind = SUBJECT_TANKS;
    subject->options = shoal_assembly_default_options();
    subject->options.runs = 1;
    subject->options.strategy = "planned";
    subject->shape = editor->stage.now->shape;
    return (subject->shape || BAD_INPUT(error, "the target is empty; add a cube first")) &&
           tank_for_target(subject->shape, &subject->tank, error);
}

bool editor_describe_run(Editor *editor, Request *request, ShoalError *error)
{
    const Document *document = &editor->document;
    Subject *subject = &request->subject;
    *subject = (Subject){.kind = SUBJECT_SCENE, .name = editor_name(editor), .log = progress_note};
    request->starts_paused = editor->starts_with_step;
    request->last_step = NO_LAST_STEP;
    request->speed = 0;
    request->has_colouring = false;
    request->look = look_default(COLOUR_BY_STATE);
    editor_check_document(editor);
    editor->stamp = watch_stamp(document->now);
    if (!(document->kind == DOCUMENT_MODULE
              ? document_stage_module(document, &editor->stage, error)
              : document_parse(&editor->stage, document->kind, document->now->text.data,
                               document->folder, error)))
        return false;
    subject->scene = editor->stage.now->scene;
    return subject->scene ? script_check_syntax(subject->scene, error)
                          : describe_tank(editor, subject, error);
}

void editor_end_run(Editor *editor, const ShoalError *problem)
{
    editor_say(editor, "");
    if (!editor->plays_again)
        editor->script_problem = *problem;
}

void editor_watch_files(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    Document *document = &editor->document;
    if (clock_seconds() < editor->next_look || editor->drag.kind != DRAG_NONE ||
        editor->checked_changes != document->changes)
        return;
    editor->next_look = clock_seconds() + SECONDS_BETWEEN_LOOKS;
    const uint64_t stamp = watch_stamp(document->now);
    if (stamp == editor->stamp)
        return;
    editor->stamp = stamp;
    editor->script_problem = (ShoalError){0};
    if (document_reload(document, &editor->script_problem) &&
        script_check_syntax(document->now->scene, &editor->script_problem))
        editor_say(editor, "Read the files again, since one has changed.");
    editor->checked_changes = document->changes;
    editor->plays_again = !viewer->is_editing;
    viewer->changes_mode |= !viewer->is_editing;
    viewer->frames_due = 2;
}
