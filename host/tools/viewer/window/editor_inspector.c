/* The panel for what is selected: what can be done to it, and its keys. */
#include <string.h>

#include "base/choice.h"
#include "base/plural.h"
#include "tools/viewer/edit/property.h"
#include "tools/viewer/window/editor.h"

/* In points. */
#define LABEL_WIDTH 128.0f
#define THIRD 94.0f
#define QUARTER 69.0f

enum {
    MOST_CHOICES = 256
};

typedef struct ActionButton {
    const char *label;
    EditAction action;
} ActionButton;

static void show_actions(Viewer *viewer, const ActionButton buttons[3])
{
    for (int i = 0; i < 3; i++) {
        const Binding *binding = &action_bindings[buttons[i].action];
        if (i > 0)
            gui_same_line(0);
        if (gui_button(buttons[i].label, THIRD))
            editor_act(viewer, buttons[i].action);
        gui_tip(phrase("%s (%s)", binding->action, binding->keys).text);
    }
}

static void show_behaviour(Editor *editor, const Thing *lead)
{
    const Behaviour *behaviour = lead->module->setup->behaviour;
    const size_t shared = strlen(editor->document.folder);
    const char *own =
        !behaviour
            ? "none"
            : behaviour->name +
                  (strncmp(behaviour->name, editor->document.folder, shared) == 0 ? shared : 0);
    const char *names[MOST_CHOICES] = {"none"};
    int count = 1, choice = 0;
    if (!gui_has_menu() && editor->listed_changes != editor->document.changes) {
        editor->listed_changes = editor->document.changes;
        editor->behaviours.count = 0;
        palette_list_behaviours(&editor->document, &editor->behaviours);
    }
    FOR_EACH_ITEM (const FileName, name, &editor->behaviours)
        if (count + 1 < MOST_CHOICES)
            names[count++] = name->text;
    while (choice < count && strcmp(names[choice], own) != 0)
        choice++;
    names[choice] = own;
    gui_label("behaviour", LABEL_WIDTH);
    gui_tip("Built in, or a Lua file beside the scene or in its \"scripts\"");
    if (gui_pick("behaviour", &choice, names, count + (choice == count), 0) && choice < count)
        edit_behaviour(&editor->document, choice > 0 ? names[choice] : NULL, editor_try(editor));
}

static void show_angles(Editor *editor, const Thing *lead)
{
    const Mechanism *own = module_mechanism(lead->module);
    for (size_t i = 0; i < own->joint_count; i++) {
        const SceneJoint *joint = &own->joints[i];
        const bool turns = joint->kind == JOINT_HINGE;
        if (!turns && joint->kind != JOINT_SLIDER)
            continue;
        const double unit = turns ? DEGREE : 1e-3, widest = turns ? M_PI : 1;
        const GuiRange range = {(joint->lower > -1e6 ? joint->lower : -widest) / unit,
                                (joint->upper < 1e6 ? joint->upper : widest) / unit, false,
                                turns ? "%.0f deg" : "%.1f mm"};
        double value = module_coordinate(lead->module->setup, i) / unit;
        gui_label(phrase("%.16s", joint->name).text, LABEL_WIDTH);
        gui_tip(joint->name);
        if (gui_slider(phrase("angle %zu", i).text, &value, range, 0) != GUI_MOVED)
            continue;
        document_begin_group(&editor->document);
        edit_angle(&editor->document, joint->name, value * unit, editor_try(editor));
    }
}

static void show_joining(Editor *editor)
{
    static const char *const types[] = {"hinge", "slider", "ball", "fixed"};
    gui_text(INK_FAINT_TEXT, editor->document.selection.count > 1 ? "Join the two with a:"
                                                                  : "Join it to the world with a:");
    for (int i = 0; i < 4; i++) {
        if (i > 0)
            gui_same_line(0);
        if (gui_button(types[i], QUARTER))
            edit_add_joint(&editor->document, types[i], editor_try(editor));
    }
}

static void show_selection(Viewer *viewer, const Thing *lead)
{
    Editor *editor = viewer->editor;
    const size_t count = editor->document.selection.count;
    gui_text(INK_TEXT, count > 1 ? phrase("%.40s and %zu more", lead->name, count - 1).text
                                 : phrase("%.40s", lead->name).text);
    show_actions(viewer, (ActionButton[]){{"Duplicate", ACTION_DUPLICATE},
                                          {"Delete", ACTION_DELETE},
                                          {"To ground", ACTION_REST}});
    if (lead->address.kind == THING_BODY && count <= 2 &&
        (count == 2 || editor->document.kind == DOCUMENT_SCENE))
        show_joining(editor);
    if (!lead->module)
        return;
    show_actions(viewer, (ActionButton[]){{"Next turn", ACTION_NEXT_TURN},
                                          {"Next face", ACTION_NEXT_FACE},
                                          {"Disconnect", ACTION_DISCONNECT}});
    show_behaviour(editor, lead);
    show_angles(editor, lead);
}

static bool show_choice(Property *property, const char **text)
{
    int count = 0, choice = 0;
    for (; property->choices[count]; count++)
        choice = choice_matches(property->text, property->choices[count]) ? count : choice;
    const bool has_changed = gui_choice(property->path, &choice, property->choices, count, 0);
    *text = property->choices[choice];
    return has_changed;
}

static bool is_in(const Property *property, const char *folder)
{
    return strncmp(property->path, folder, strlen(folder)) == 0;
}

/* For the groups that have no switch to head them. */
static const char *heading_of(const Property *property)
{
    return is_in(property, "container/")  ? "container"
           : is_in(property, "assembly/") ? "assembly"
                                          : NULL;
}

static void show_property(Editor *editor, Property *property)
{
    const ShoalParameter *about = &property->about;
    const char *key = property_key(property),
               *text = *property->text ? property->text : about->default_text;
    const bool is_nested = is_in(property, "ground/") || is_in(property, "motor/") ||
                           is_in(property, "fluid/") || heading_of(property);
    const Phrase tip = phrase("%s%s%s%s", about->help, *about->unit ? " (" : "", about->unit,
                              *about->unit ? ")" : "");
    Property typed = *property;
    bool has_changed, is_on = !choice_matches(text, "false") && !choice_matches(text, "off") &&
                              !choice_matches(text, "no") && strcmp(text, "0") != 0;
    gui_label(phrase("%s%.18s", is_nested ? "   " : "", key).text, LABEL_WIDTH);
    gui_tip(tip.text);
    if (property->kind == PROPERTY_CHOICE) {
        has_changed = show_choice(property, &text);
    } else if (property->kind >= PROPERTY_SWITCH) {
        has_changed = gui_checkbox(phrase("##%s", property->path).text, &is_on);
        text = is_on ? "true" : "false";
    } else {
        has_changed =
            gui_field(property->path, typed.text, sizeof typed.text, about->default_text, 0) &&
            strcmp(typed.text, property->text) != 0;
        text = typed.text;
        gui_tip(tip.text);
    }
    if (has_changed)
        edit_property(&editor->document, property, text, editor_try(editor));
}

static void show_target(const Editor *editor)
{
    static const struct {
        uint32_t ink;
        const char *name;
    } legend[] = {{INK_CUBE, "cube"},
                  {INK_SEED, "seed"},
                  {INK_SKELETON, "skeleton"},
                  {INK_AT_FAULT, "at fault"}};
    const ShoalShape *shape = editor->portrait.revision->shape;
    const TargetVerdict *verdict = &editor->portrait.verdict;
    if (!gui_section("Planner", true))
        return;
    if (shape)
        gui_text(INK_TEXT, phrase("%zu cube%s on %zu seed%s, %d by %d by %d", shape->cubes,
                                  plural(shape->cubes), shape->seeds, plural(shape->seeds),
                                  shape->size[0], shape->size[1], shape->size[2])
                               .text);
    gui_text(!shape                 ? INK_FAINT_TEXT
             : verdict->is_feasible ? 0x00795a
                                    : INK_AT_FAULT,
             verdict->words);
    for (size_t i = 0; i < sizeof legend / sizeof *legend; i++) {
        const GuiBox line = gui_space(18);
        gui_fill((GuiBox){line.x, line.y + 4, 13, 13}, legend[i].ink, 1, 2);
        gui_write((GuiPoint){line.x + 20, line.y + 3}, 0, GUI_BODY, INK_TEXT, legend[i].name);
    }
}

static void show_problems(const Editor *editor)
{
    if (editor->script_problem.status != SHOAL_OK && gui_section("Errors", true))
        gui_text(INK_AT_FAULT, editor->script_problem.message);
    if (editor->document.kind != DOCUMENT_MODULE)
        return;
    if (editor->document.now->thing_count == 0)
        gui_text(INK_FAINT_TEXT, "Drag in its bodies, join them, and give them connectors.");
    else if (editor->module_problem.status != SHOAL_OK)
        gui_text(INK_AT_FAULT, editor->module_problem.message);
    else
        gui_text(INK_FAINT_TEXT, "It is ready. The File menu adds it to the palette.");
}

void editor_show_inspector(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    /* A command may replace the revision while its things are being shown. */
    Revision *shown = revision_hold(editor->document.now);
    const Thing *lead = document_lead(&editor->document);
    Properties properties = {0};
    properties_list(&editor->document, &properties);
    show_problems(editor);
    if (editor->document.kind == DOCUMENT_TARGET)
        show_target(editor);
    if (lead)
        show_selection(viewer, lead);
    if (properties.count > 0 && gui_section(!lead          ? "Settings###keys"
                                            : lead->module ? "Its robot###keys"
                                                           : "Properties###keys",
                                            true))
        FOR_EACH_ITEM (Property, property, &properties) {
            const bool is_first = property == properties.items;
            if (heading_of(property) && (is_first || !heading_of(property - 1)))
                gui_text(INK_TEXT, heading_of(property));
            show_property(editor, property);
        }
    array_free(&properties.any);
    revision_release(shown);
}
