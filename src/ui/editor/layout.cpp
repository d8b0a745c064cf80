#include "ui/editor/layout.hpp"

#include "ui/controls.hpp"

#include <algorithm>

namespace pyforcalc::ui::editor {

// In the units of dialog files, which follow the font's size.
void lay_out(const Reference<css::awt::XDialog>& dialog, const Parts& parts, CodeField& field, PreviewPane& preview) {
    constexpr int margin = 6;
    constexpr int gap = 4;
    constexpr int label = 10;
    constexpr int button = 14;
    constexpr int wide = 58;
    constexpr int list = 2 * button + gap;
    const Controls controls(dialog);
    const auto hundred = controls.pixels_of({100, 100});
    const auto pixels = as<css::awt::XWindow>(dialog)->getPosSize();
    const int width = std::max(pixels.Width * 100 / hundred.Width, smallest_editor.width) - 2 * margin;
    const int height = std::max(pixels.Height * 100 / hundred.Height, smallest_editor.height);
    const auto pixels_of = [&](int left, int top, int across, int down) {
        return css::awt::Rectangle((margin + left) * hundred.Width / 100, top * hundred.Height / 100,
                                   across * hundred.Width / 100, down * hundred.Height / 100);
    };
    const auto put = [&](const char* name, int left, int top, int across, int down, bool shows = true) {
        const auto id = OUString::createFromAscii(name);
        controls.place(id, pixels_of(left, top, across, down));
        controls.at<css::awt::XWindow>(id)->setVisible(static_cast<sal_Bool>(shows));
    };

    const int bottom = height - margin - button;
    const int middle = (parts.is_for_cell || parts.is_for_script ? button : 0) +
                       (parts.has_arguments ? gap + label + list + gap + button : 0);
    const int flexible = bottom - (gap + button) - middle - 3 * gap;
    const int code = flexible * 58 / 100;
    const int call = parts.has_calls ? width / 2 : 0;
    put("code_label", 0, gap, width - call, button - 2);
    put("call_label", width - call, gap, 20, button - 2, parts.has_calls);
    put("call", width - width / 2 + 24, gap, width / 2 - 24, button - 2, parts.has_calls);
    int top = gap + button;
    field.place(pixels_of(0, top, width, code));
    top += code + gap;

    const int side = width - 2 * wide - gap;
    constexpr int missing_label = 86;
    const int missing = width - wide - gap - missing_label;
    put("shared", 0, top, missing, button, parts.is_for_script);
    put("missing_label", missing, top, missing_label, button, parts.is_for_script);
    put("missing", width - wide, top, wide, button, parts.is_for_script);
    constexpr int kind_label = 20;
    put("kind_label", 0, top, kind_label, button, parts.is_for_cell);
    put("kind", kind_label, top, 96, button, parts.is_for_cell);
    put("insert", width - wide, top, wide, button, parts.is_for_cell && !parts.has_arguments);
    const int list_top = top + button + gap + label;
    put("arguments_label", 0, list_top - label, width, label, parts.has_arguments);
    put("arguments", 0, list_top, side - gap, list, parts.has_arguments);
    put("add", side, list_top, wide, button, parts.has_arguments);
    put("replace", width - wide, list_top, wide, button, parts.has_arguments);
    put("remove", side, list_top + button + gap, wide, button, parts.has_arguments);
    put("typed", width - wide, list_top + button + gap, wide, button, parts.has_arguments);
    const int text_top = list_top + list + gap;
    put("argument_label", 0, text_top, kind_label, button, parts.has_arguments);
    put("argument", kind_label, text_top, side - gap - kind_label, button, parts.has_arguments);
    put("new_argument", side, text_top, wide, button, parts.has_arguments);
    top += middle + gap;

    preview.place(pixels_of(0, top, width, flexible - code));
    put("run", 0, bottom, wide, button);
    put("stop", wide + gap, bottom, wide, button, !parts.is_for_one_run);
    put("stay", side - gap - wide, bottom, wide, button, !parts.is_for_one_run);
    put("save", side, bottom, wide, button, !parts.is_for_one_run);
    put("cancel", width - wide, bottom, wide, button);
}

} // namespace pyforcalc::ui::editor
