/* Dear ImGui, for C. Lengths are in points, which `scale` turns into pixels. Inks are 0xRRGGBB. */
#ifndef SHOAL_WINDOW_GUI_H
#define SHOAL_WINDOW_GUI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GuiPoint {
    float x, y;
} GuiPoint;

typedef struct GuiBox {
    float x, y, width, height;
} GuiBox;

typedef enum GuiFont {
    GUI_BODY,
    GUI_CAPTION,
    GUI_TITLE,
    GUI_FONTS
} GuiFont;

typedef enum GuiEdit {
    GUI_UNTOUCHED,
    GUI_HELD,
    GUI_MOVED,
    GUI_RELEASED /* After it had moved. */
} GuiEdit;

typedef struct GuiRange {
    double low, high;
    bool is_logarithmic;
    const char *format; /* For printf, with one double. */
} GuiRange;

/* `window` is GLFW's, or NULL for pictures. Callbacks that it already has are still called. */
bool gui_open(void *window);
void gui_close(void);

/* gui_end draws into whatever framebuffer is bound. */
void gui_begin(int width_in_pixels, int height_in_pixels, float scale);
void gui_end(void);
/* A press counts where it happened, even if the mouse has moved on before the next frame. */
void gui_note_mouse(GuiPoint place);
void gui_note_press(void);
/* Likewise, a key counts even if it is up again by then. */
void gui_note_key(int key);
bool gui_has_keyboard(void);
/* Whether clicks or keys that have come in need further frames. */
bool gui_has_input_waiting(void);
/* Whether a control is being held or typed in. */
bool gui_has_grip(void);
bool gui_has_menu(void);

/* It has no background. */
void gui_begin_panel(const char *name, GuiBox box, bool is_bar);
void gui_end_panel(void);
/* Whether it is unfolded. */
bool gui_section(const char *title, bool starts_open);
/* Keeps the next item on this line: after the last, or at `x` from the panel's edge. */
void gui_same_line(float x);
/* For the last item. */
void gui_tip(const char *text);

/* It wraps, except in a bar. */
void gui_text(uint32_t ink, const char *text);
/* Starts a line, whose next item follows at `width`. */
void gui_label(const char *text, float width);
bool gui_button(const char *label, float width);
bool gui_checkbox(const char *label, bool *value);
/* These show no label, and with a width of 0 fill the line. NULL names are left out. */
bool gui_choice(const char *id, int *index, const char *const *names, int count, float width);
/* As gui_choice, but true even if the present one is chosen again. */
bool gui_pick(const char *id, int *index, const char *const *names, int count, float width);
GuiEdit gui_slider(const char *id, double *value, GuiRange range, float width);
/* The rest of the line, to paint in. */
GuiBox gui_space(float height);

/* A button that stays down. */
bool gui_toggle(const char *label, bool is_on, float width);
bool gui_button_if(bool is_enabled, const char *label, float width);
/* True once the user has finished typing, and `text` is then what was typed. */
bool gui_field(const char *id, char *text, size_t size, const char *hint, float width);
/* `text` follows the typing. True on Enter. */
bool gui_entry(const char *id, char *text, size_t size, bool takes_keyboard);
/* Of the last item; empty if it is scrolled out of sight. */
GuiBox gui_last_box(void);

/* A line of a tree. Returns whether a branch is unfolded, and then needs gui_end_branch. */
bool gui_row(int id, const char *text, bool is_branch, bool is_selected, bool *is_clicked);
void gui_end_branch(void);
void gui_begin_list(const char *id, float height);
void gui_end_list(void);
/* A button that opens a menu. It needs ending only if it is open. */
bool gui_begin_menu(const char *label, float width);
bool gui_menu_item(const char *label, const char *keys);
void gui_end_menu(void);
/* It blocks all else until it is ended with `closes`. */
void gui_begin_dialog(const char *title, float width);
void gui_end_dialog(bool closes);

/* These paint on the open panel, or else behind all panels. */
void gui_fill(GuiBox box, uint32_t ink, float opacity, float rounding);
void gui_disc(GuiPoint centre, float radius, uint32_t ink);
/* Keeps painting within the box, until it is called with NULL. */
void gui_clip(const GuiBox *box);
void gui_gradient(GuiBox box, uint32_t left_ink, uint32_t right_ink);
void gui_line(const GuiPoint *points, size_t count, uint32_t ink, float width);
/* `alignment` is 0 for text that starts at the point, and 1 for text that ends there. */
void gui_write(GuiPoint top, float alignment, GuiFont font, uint32_t ink, const char *text);
float gui_text_width(GuiFont font, const char *text);

#ifdef __cplusplus
}
#endif

#endif
