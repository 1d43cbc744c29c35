/* The list of what a scene holds. */
#include <stdlib.h>
#include <string.h>

#include "tools/viewer/window/editor.h"

enum {
    MOST_ROWS = 2000 /* Of one kind, or of one robot. */
};

typedef struct Tree {
    Editor *editor;
    const Revision *revision;
    bool *marks;
    bool has_changed;
} Tree;

static void select_range(Tree *tree, size_t first, size_t count)
{
    const bool adds = tree->editor->adds_to_selection, selects = !adds || !tree->marks[first];
    tree->editor->tool = tree->editor->tool == TOOL_TURN ? TOOL_TURN : TOOL_MOVE;
    if (!adds)
        memset(tree->marks, false, tree->revision->thing_count);
    memset(tree->marks + first, selects, count);
    tree->has_changed = true;
}

static void show_things(Tree *tree, size_t first, size_t end)
{
    static const char *const nouns[THING_KINDS] = {
        "", " (generator)", "", "", "", " (joint)", "", " (connector)", " (sensor)"};
    for (size_t i = first; i < end && i < first + MOST_ROWS; i++) {
        const Thing *thing = &tree->revision->things[i];
        bool is_clicked;
        gui_row((int)i + 1, phrase("%s%s", thing->name, nouns[thing->address.kind]).text, false,
                tree->marks[i], &is_clicked);
        if (is_clicked)
            select_range(tree, i, 1);
    }
    if (end > first + MOST_ROWS)
        gui_text(INK_FAINT_TEXT, phrase("and %zu more", end - first - MOST_ROWS).text);
}

static void show_robots(Tree *tree)
{
    const Revision *revision = tree->revision;
    for (size_t robot = 0; robot < revision->robot_count && robot < MOST_ROWS; robot++) {
        const size_t first = revision->first_members[robot],
                     count = revision->first_members[robot + 1] - first;
        const char *name =
            revision->scene->population.robots[revision->things[first].module->robot].name;
        if (count == 1) {
            show_things(tree, first, first + 1);
            continue;
        }
        bool is_clicked;
        if (gui_row(-(int)robot - 1, phrase("%s (%zu modules)", name, count).text, true,
                    !memchr(tree->marks + first, false, count), &is_clicked)) {
            show_things(tree, first, first + count);
            gui_end_branch();
        }
        if (is_clicked)
            select_range(tree, first, count);
    }
    if (revision->robot_count > MOST_ROWS)
        gui_text(INK_FAINT_TEXT, phrase("and %zu more", revision->robot_count - MOST_ROWS).text);
}

void editor_show_tree(Editor *editor)
{
    Document *document = &editor->document;
    if (document->kind == DOCUMENT_TARGET ||
        !gui_section(document->kind == DOCUMENT_SCENE ? "Scene" : "Module", true))
        return;
    Tree tree = {editor, document->now,
                 revision_mark(document->now, &document->selection, &editor->problem), false};
    if (!tree.marks)
        return;
    bool is_clicked;
    gui_row(0, "settings", false, document->selection.count == 0, &is_clicked);
    for (ThingKind kind = 0; kind < THING_KINDS; kind++)
        if (kind == THING_MODULE)
            show_robots(&tree);
        else
            show_things(&tree, tree.revision->first_things[kind],
                        tree.revision->first_things[kind + 1]);
    if (tree.has_changed)
        document_select_marked(document, tree.marks);
    if (is_clicked)
        document_select_none(document);
    free(tree.marks);
}
