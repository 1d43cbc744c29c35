/* shoal view and shoal edit, in the program that has OpenGL. */
#include "base/choice.h"
#include "base/error.h"
#include "tools/cli/drawing.h"
#include "tools/cli/interrupt.h"
#include "tools/viewer/render/headless.h"
#include "tools/viewer/window/editor.h"
#include "tools/viewer/window/pictures.h"
#include "tools/viewer/window/view_report.h"
#include "tools/viewer/window/viewer.h"
#include "tools/viewer/window/window.h"

static bool view_headless(const Request *request, bool as_json, Report *report, ShoalError *error)
{
    GlContext context;
    Studio studio = {0};
    const bool ok = headless_open(&context, error) &&
                    studio_open(&studio, request, context, NULL, error) &&
                    pictures_make(&studio, request, error) &&
                    view_report_write(&studio, request, as_json, report, error);
    studio_close(&studio);
    headless_close(&context);
    return ok;
}

/* It takes the editor, which may be NULL. */
static bool view_in_window(const Request *request, Editor *editor, bool as_json, Report *report,
                           ShoalError *error)
{
    Viewer viewer = {.request = request, .editor = editor};
    const bool ok =
        window_open(&viewer, error) && window_run(&viewer, error) &&
        (viewer.editor || view_report_write(&viewer.studio, request, as_json, report, error));
    window_close(&viewer);
    if (viewer.editor)
        editor_close(viewer.editor, as_json, report);
    return ok;
}

bool drawing_view(const Arguments *arguments, Report *report, ShoalError *error)
{
    Request request;
    bool ok = request_read(&request, arguments, error);
    if (ok) {
        interrupt_catch();
        ok = request.screenshot || request.video
                 ? view_headless(&request, arguments->json, report, error)
                 : view_in_window(&request, NULL, arguments->json, report, error);
    }
    request_free(&request);
    return ok;
}

bool drawing_edit(const Arguments *arguments, Report *report, ShoalError *error)
{
    const char *word = arguments_value(arguments, "--new");
    size_t kind = DOCUMENT_SCENE;
    Request request;
    if (arguments->operand_count > 1)
        return BAD_INPUT(error, "edit opens one file; \"%s\" is a second", arguments->operands[1]);
    if ((word && !choice_find("kind of document", word, document_kind_names, DOCUMENT_KINDS, &kind,
                              error)) ||
        !request_read_window(&request, arguments, error))
        return false;
    Editor *editor =
        editor_open(arguments->operand, word ? (DocumentKind)kind : DOCUMENT_KINDS, error);
    interrupt_catch();
    return editor && view_in_window(&request, editor, arguments->json, report, error);
}
