// ImGui's frames, panels and painting. With gui_controls.cpp it is the only C++ in the viewer, and
// holds none of its logic.
#include "tools/viewer/window/gui.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <unistd.h>

namespace
{

const float font_sizes[GUI_FONTS] = {14, 17, 28};

GLFWwindow *own_window;
ImFont *fonts[GUI_FONTS];
float font_scale;
ImVec2 mouse = {-1, -1}, pressed_at;
int frames_at_press, waiting_events;
bool is_in_panel, is_in_bar, is_in_dialog;
ImVector<int> struck_keys, borrowed_keys;

ImU32 colour_of(uint32_t ink, float opacity = 1)
{
    return IM_COL32(ink >> 16, ink >> 8 & 255, ink & 255, static_cast<int>(255 * opacity));
}

ImDrawList *surface()
{
    return is_in_panel ? ImGui::GetWindowDrawList() : ImGui::GetBackgroundDrawList();
}

void set_style()
{
    const struct {
        ImGuiCol part;
        uint32_t ink;
    } inks[] = {{ImGuiCol_Text, 0x1f2933},           {ImGuiCol_WindowBg, 0xffffff},
                {ImGuiCol_Border, 0xd9dee5},         {ImGuiCol_FrameBg, 0xedf0f4},
                {ImGuiCol_FrameBgHovered, 0xe0e7ef}, {ImGuiCol_FrameBgActive, 0xd5e2ef},
                {ImGuiCol_Button, 0xdde9f5},         {ImGuiCol_ButtonHovered, 0xc4dcf2},
                {ImGuiCol_ButtonActive, 0x9cc6ea},   {ImGuiCol_Header, 0xe4e9f0},
                {ImGuiCol_HeaderHovered, 0xd5e2ef},  {ImGuiCol_HeaderActive, 0xc4dcf2},
                {ImGuiCol_SliderGrab, 0x9cc6ea},     {ImGuiCol_SliderGrabActive, 0x6aabe0},
                {ImGuiCol_CheckMark, 0x0072b2},      {ImGuiCol_ScrollbarGrab, 0xc9ced6}};
    ImGui::StyleColorsLight();
    ImGuiStyle &style = ImGui::GetStyle();
    for (const auto &entry : inks)
        style.Colors[entry.part] = ImGui::ColorConvertU32ToFloat4(colour_of(entry.ink));
    style.Colors[ImGuiCol_ScrollbarBg].w = 0;
    style.Colors[ImGuiCol_PopupBg].w = 1;
    style.Colors[ImGuiCol_TitleBgActive] = style.Colors[ImGuiCol_Header];
    style.IndentSpacing = 12;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.ItemSpacing = {8, 4};
    style.WindowMinSize = {8, 8};
    style.ScrollbarSize = 10;
}

// Without the font's file, ImGui's own pixel font stands in.
void load_fonts(float scale)
{
    static const ImWchar latin_greek_and_cyrillic[] = {0x20, 0x17f, 0x391, 0x45f, 0};
    ImGuiIO &io = ImGui::GetIO();
    io.Fonts->Clear();
    for (int i = 0; i < GUI_FONTS; i++) {
        ImFontConfig config;
        config.SizePixels = font_sizes[i] * scale;
        config.OversampleH = scale < 2 ? 2 : 1;
        config.GlyphRanges = latin_greek_and_cyrillic;
        fonts[i] = access(FONT_PATH, R_OK) == 0
                       ? io.Fonts->AddFontFromFileTTF(FONT_PATH, config.SizePixels, &config)
                       : io.Fonts->AddFontDefault(&config);
    }
    io.FontGlobalScale = 1 / scale;
    if (font_scale > 0) {
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }
    font_scale = scale;
}

#if IMGUI_VERSION_NUM >= 18700
// ImGui queues events, and takes several frames over a quick click. Its backend gives places in the
// window's units, where the panels are laid out in points.
void hand_over_input(ImVec2 size)
{
    const float points = size.x / ImMax(ImGui::GetIO().DisplaySize.x, 1.0f);
    ImVector<ImGuiInputEvent> &events = ImGui::GetCurrentContext()->InputEventsQueue;
    for (int i = waiting_events; i < events.Size; i++)
        if (events[i].Type == ImGuiInputEventType_MousePos && events[i].MousePos.PosX > -FLT_MAX) {
            events[i].MousePos.PosX *= points;
            events[i].MousePos.PosY *= points;
        }
    struck_keys.clear();
}

int count_waiting_events()
{
    return ImGui::GetCurrentContext()->InputEventsQueue.Size;
}
#else
// ImGui looks once a frame, and would miss a quick key, or the place of a quick click.
void hand_over_input(ImVec2)
{
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = frames_at_press > 0 ? pressed_at : mouse;
    frames_at_press -= frames_at_press > 0;
    for (const int key : struck_keys)
        if (key < IM_ARRAYSIZE(io.KeysDown) && !io.KeysDown[key]) {
            io.KeysDown[key] = true;
            borrowed_keys.push_back(key);
        }
    struck_keys.clear();
}

int count_waiting_events()
{
    return 0;
}
#endif

} // namespace

bool gui_open(void *window)
{
    own_window = static_cast<GLFWwindow *>(window);
    font_scale = 0;
    waiting_events = 0;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    set_style();
    return (!own_window || ImGui_ImplGlfw_InitForOpenGL(own_window, true)) &&
           ImGui_ImplOpenGL3_Init("#version 330 core");
}

void gui_close(void)
{
    if (!ImGui::GetCurrentContext())
        return;
    if (ImGui::GetIO().BackendRendererUserData)
        ImGui_ImplOpenGL3_Shutdown();
    if (ImGui::GetIO().BackendPlatformUserData)
        ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void gui_begin(int width_in_pixels, int height_in_pixels, float scale)
{
    ImGuiIO &io = ImGui::GetIO();
    const ImVec2 size = {static_cast<float>(width_in_pixels) / scale,
                         static_cast<float>(height_in_pixels) / scale};
    if (scale != font_scale)
        load_fonts(scale);
    ImGui_ImplOpenGL3_NewFrame();
    if (own_window) {
        ImGui_ImplGlfw_NewFrame();
        hand_over_input(size);
    }
    io.DisplaySize = size;
    io.DisplayFramebufferScale = {scale, scale};
    ImGui::NewFrame();
    waiting_events = count_waiting_events();
}

void gui_end(void)
{
    ImGui::Render();
#if IMGUI_VERSION_NUM < 18700
    for (const int key : borrowed_keys)
        ImGui::GetIO().KeysDown[key] = false;
    borrowed_keys.clear();
#endif
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void gui_note_mouse(GuiPoint place)
{
    mouse = {place.x, place.y};
}

void gui_note_press(void)
{
    pressed_at = mouse;
    frames_at_press = 2;
}

void gui_note_key(int key)
{
    if (key >= 0)
        struck_keys.push_back(key);
}

bool gui_has_input_waiting(void)
{
    return waiting_events > 0;
}

bool gui_has_grip(void)
{
    return ImGui::IsAnyItemActive();
}

bool gui_has_keyboard(void)
{
    return ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive();
}

bool gui_has_menu(void)
{
    return ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
}

void gui_begin_panel(const char *name, GuiBox box, bool is_bar)
{
    const float bar_padding = 0.5f * (box.height - ImGui::GetFrameHeight());
    ImGui::SetNextWindowPos({box.x, box.y});
    ImGui::SetNextWindowSize({box.width, box.height});
    ImGui::SetNextWindowBgAlpha(0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {10, is_bar ? bar_padding : 10});
    ImGui::Begin(
        name, nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
            (is_bar ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse : 0));
    ImGui::PopStyleVar();
    is_in_panel = true;
    is_in_bar = is_bar;
}

void gui_end_panel(void)
{
    ImGui::End();
    is_in_panel = false;
}

bool gui_section(const char *title, bool starts_open)
{
    return ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void gui_same_line(float x)
{
    ImGui::SameLine(x);
}

void gui_tip(const char *text)
{
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s", text);
}

void gui_text(uint32_t ink, const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(ink));
    ImGui::PushTextWrapPos(is_in_bar ? -1 : 0);
    if (is_in_bar)
        ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void gui_label(const char *text, float width)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(text);
    ImGui::SameLine(width);
}

GuiBox gui_space(float height)
{
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({width, height});
    return {corner.x, corner.y, width, height};
}

GuiBox gui_last_box(void)
{
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    return ImGui::IsItemVisible() ? GuiBox{corner.x, corner.y, size.x, size.y} : GuiBox{};
}

void gui_begin_list(const char *id, float height)
{
    ImGui::BeginChild(id, {0, height}, true);
}

void gui_end_list(void)
{
    ImGui::EndChild();
}

void gui_begin_dialog(const char *title, float width)
{
    const ImVec2 whole = ImGui::GetIO().DisplaySize;
    if (!ImGui::IsPopupOpen(title))
        ImGui::OpenPopup(title);
    ImGui::SetNextWindowPos({0.5f * whole.x, 0.15f * whole.y}, ImGuiCond_Always, {0.5f, 0});
    ImGui::SetNextWindowSize({width < whole.x ? width : whole.x, 0});
    is_in_dialog =
        ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    is_in_bar = false;
}

void gui_end_dialog(bool closes)
{
    if (is_in_dialog && closes)
        ImGui::CloseCurrentPopup();
    if (is_in_dialog)
        ImGui::EndPopup();
}

void gui_disc(GuiPoint centre, float radius, uint32_t ink)
{
    surface()->AddCircleFilled({centre.x, centre.y}, radius, colour_of(ink));
}

void gui_clip(const GuiBox *box)
{
    if (box)
        surface()->PushClipRect({box->x, box->y}, {box->x + box->width, box->y + box->height});
    else
        surface()->PopClipRect();
}

void gui_fill(GuiBox box, uint32_t ink, float opacity, float rounding)
{
    surface()->AddRectFilled({box.x, box.y}, {box.x + box.width, box.y + box.height},
                             colour_of(ink, opacity), rounding);
}

void gui_gradient(GuiBox box, uint32_t left_ink, uint32_t right_ink)
{
    const ImU32 left = colour_of(left_ink), right = colour_of(right_ink);
    surface()->AddRectFilledMultiColor({box.x, box.y}, {box.x + box.width, box.y + box.height},
                                       left, right, right, left);
}

void gui_line(const GuiPoint *points, size_t count, uint32_t ink, float width)
{
    for (size_t i = 0; i < count; i++)
        surface()->PathLineTo({points[i].x, points[i].y});
    surface()->PathStroke(colour_of(ink), 0, width);
}

void gui_write(GuiPoint top, float alignment, GuiFont font, uint32_t ink, const char *text)
{
    surface()->AddText(fonts[font], font_sizes[font],
                       {top.x - alignment * gui_text_width(font, text), top.y}, colour_of(ink),
                       text);
}

float gui_text_width(GuiFont font, const char *text)
{
    return fonts[font]->CalcTextSizeA(font_sizes[font], FLT_MAX, 0, text).x;
}
