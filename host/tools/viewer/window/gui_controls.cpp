// Buttons, fields, sliders and menus.
#include <imgui.h>
#include <stdio.h>

#include "tools/viewer/window/gui.h"

namespace
{

ImGuiID typed_in;
char typed[1024];

void set_next_width(float width)
{
    ImGui::SetNextItemWidth(width > 0 ? width : -FLT_MIN);
}

} // namespace

bool gui_button(const char *label, float width)
{
    return ImGui::Button(label, {width, 0});
}

bool gui_toggle(const char *label, bool is_on, float width)
{
    const ImVec4 *colours = ImGui::GetStyle().Colors;
    const ImVec4 down = colours[ImGuiCol_SliderGrabActive];
    ImGui::PushStyleColor(ImGuiCol_Button, is_on ? down : colours[ImGuiCol_Button]);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, is_on ? down : colours[ImGuiCol_ButtonHovered]);
    const bool is_pressed = gui_button(label, width);
    ImGui::PopStyleColor(2);
    return is_pressed;
}

bool gui_button_if(bool is_enabled, const char *label, float width)
{
    ImGui::BeginDisabled(!is_enabled);
    const bool is_pressed = gui_button(label, width);
    ImGui::EndDisabled();
    return is_pressed;
}

bool gui_checkbox(const char *label, bool *value)
{
    return ImGui::Checkbox(label, value);
}

bool gui_pick(const char *id, int *index, const char *const *names, int count, float width)
{
    const int before = *index;
    bool is_picked = false;
    ImGui::PushID(id);
    set_next_width(width);
    if (ImGui::BeginCombo("", names[*index])) {
        for (int i = 0; i < count; i++)
            if (names[i] && ImGui::Selectable(names[i], i == before)) {
                *index = i;
                is_picked = true;
            }
        ImGui::EndCombo();
    }
    ImGui::PopID();
    return is_picked;
}

bool gui_choice(const char *id, int *index, const char *const *names, int count, float width)
{
    const int before = *index;
    return gui_pick(id, index, names, count, width) && *index != before;
}

GuiEdit gui_slider(const char *id, double *value, GuiRange range, float width)
{
    ImGui::PushID(id);
    set_next_width(width);
    const bool has_moved =
        ImGui::SliderScalar("", ImGuiDataType_Double, value, &range.low, &range.high, range.format,
                            range.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    ImGui::PopID();
    return ImGui::IsItemDeactivatedAfterEdit() ? GUI_RELEASED
           : has_moved                         ? GUI_MOVED
           : ImGui::IsItemActive()             ? GUI_HELD
                                               : GUI_UNTOUCHED;
}

// ImGui forgets the typing in the frame in which a field loses the keyboard.
bool gui_field(const char *id, char *text, size_t size, const char *hint, float width)
{
    ImGui::PushID(id);
    const ImGuiID own = ImGui::GetID("");
    if (typed_in == own)
        snprintf(text, size, "%s", typed);
    set_next_width(width);
    ImGui::InputTextWithHint("", hint, text, size, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopID();
    if (ImGui::IsItemActive())
        snprintf(typed, sizeof typed, "%s", text);
    typed_in = ImGui::IsItemActive() ? own : typed_in == own ? 0 : typed_in;
    return ImGui::IsItemDeactivatedAfterEdit();
}

bool gui_entry(const char *id, char *text, size_t size, bool takes_keyboard)
{
    ImGui::PushID(id);
    if (takes_keyboard)
        ImGui::SetKeyboardFocusHere();
    set_next_width(0);
    const bool is_entered = ImGui::InputText(
        "", text, size, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopID();
    return is_entered;
}

bool gui_row(int id, const char *text, bool is_branch, bool is_selected, bool *is_clicked)
{
    const ImGuiTreeNodeFlags flags =
        ImGuiTreeNodeFlags_SpanAvailWidth | (is_selected ? ImGuiTreeNodeFlags_Selected : 0) |
        (is_branch ? ImGuiTreeNodeFlags_OpenOnArrow
                   : ImGuiTreeNodeFlags_Leaf | ImGuiTreeNodeFlags_NoTreePushOnOpen);
    ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyle().Colors[ImGuiCol_ButtonActive]);
    const bool is_open =
        ImGui::TreeNodeEx(reinterpret_cast<void *>(static_cast<intptr_t>(id)), flags, "%s", text);
    ImGui::PopStyleColor();
    *is_clicked = ImGui::IsItemHovered() && ImGui::IsItemDeactivated() &&
                  !ImGui::IsItemToggledOpen() &&
                  (!is_branch || ImGui::GetMousePos().x > ImGui::GetItemRectMin().x +
                                                              ImGui::GetTreeNodeToLabelSpacing());
    return is_open && is_branch;
}

void gui_end_branch(void)
{
    ImGui::TreePop();
}

bool gui_begin_menu(const char *label, float width)
{
    if (gui_button(label, width))
        ImGui::OpenPopup(label);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + 2});
    return ImGui::BeginPopup(label);
}

bool gui_menu_item(const char *label, const char *keys)
{
    return ImGui::MenuItem(label, keys);
}

void gui_end_menu(void)
{
    ImGui::EndPopup();
}
