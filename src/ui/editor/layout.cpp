#include "ui/editor/layout.hpp"

#include "ui/controls.hpp"

#include <com/sun/star/awt/PosSize.hpp>
#include <com/sun/star/awt/XUnitConversion.hpp>
#include <com/sun/star/util/MeasureUnit.hpp>

#include <algorithm>

namespace pyforcalc::ui::editor {

// In the units of dialog files, which follow the font's size.
void lay_out(const Reference<css::awt::XDialog>& dialog, const Parts& parts, CodeField& field) {
    constexpr int margin = 6;
    constexpr int gap = 4;
    constexpr int label = 10;
    constexpr int button = 14;
    constexpr int wide = 58;
    constexpr int list = 2 * button + gap;
    const Controls controls(dialog);
    const auto hundred =
        as<css::awt::XUnitConversion>(dialog)->convertSizeToPixel({100, 100}, css::util::MeasureUnit::APPFONT);
    const auto pixels = as<css::awt::XWindow>(dialog)->getPosSize();
    const int width = std::max(pixels.Width * 100 / hundred.Width, 260) - 2 * margin;
    const int height = std::max(pixels.Height * 100 / hundred.Height, 180);
    const auto put = [&](const char* name, int left, int top, int across, int down, bool shows = true) {
        const auto id = OUString::createFromAscii(name);
        controls.place(id, {(margin + left) * hundred.Width / 100, top * hundred.Height / 100,
                            across * hundred.Width / 100, down * hundred.Height / 100});
        controls.at<css::awt::XWindow>(id)->setVisible(static_cast<sal_Bool>(shows));
    };

    const int bottom = height - margin - button;
    const int middle =
        (parts.is_for_cell || parts.is_for_script ? button : 0) + (parts.has_arguments ? gap + label + list : 0);
    const int flexible = bottom - (gap + button) - 2 * label - middle - 3 * gap - 2;
    const int code = flexible * (parts.has_picture ? 45 : 60) / 100;
    const int call = parts.has_calls ? width / 2 : 0;
    put("code_label", 0, gap, width - call, button - 2);
    put("call_label", width - call, gap, 20, button - 2, parts.has_calls);
    put("call", width - width / 2 + 24, gap, width / 2 - 24, button - 2, parts.has_calls);
    int top = gap + button;
    field.place({margin * hundred.Width / 100, top * hundred.Height / 100, width * hundred.Width / 100,
                 (code + 2 + label) * hundred.Height / 100});
    top += code + 2 + label + gap;

    const int side = width - 2 * wide - gap;
    constexpr int missing_label = 86;
    const int missing = width - wide - gap - missing_label;
    put("shared", 0, top, missing, button, parts.is_for_script);
    put("missing_label", missing, top, missing_label, button, parts.is_for_script);
    put("missing", width - wide, top, wide, button, parts.is_for_script);
    constexpr int kind_label = 20;
    put("kind_label", 0, top, kind_label, button, parts.is_for_cell);
    put("kind", kind_label, top, 96, button, parts.is_for_cell);
    put("insert", side, top, 2 * wide + gap, button, parts.is_for_cell && !parts.has_arguments);
    const int list_top = top + button + gap + label;
    put("arguments_label", 0, list_top - label, width, label, parts.has_arguments);
    put("arguments", 0, list_top, side - gap, list, parts.has_arguments);
    put("add", side, list_top, wide, button, parts.has_arguments);
    put("replace", width - wide, list_top, wide, button, parts.has_arguments);
    put("remove", side, list_top + button + gap, wide, button, parts.has_arguments);
    put("typed", width - wide, list_top + button + gap, wide, button, parts.has_arguments);
    top += middle + gap;

    const int text = parts.has_picture ? width * 2 / 5 : width;
    put("preview_label", 0, top, width, label);
    put("preview", 0, top + label, text, flexible - code);
    put("picture", width * 2 / 5 + gap, top + label, width * 3 / 5 - gap, flexible - code, parts.has_picture);
    put("run", 0, bottom, wide, button);
    put("stop", wide + gap, bottom, wide, button);
    put("save", side, bottom, wide, button);
    put("cancel", width - wide, bottom, wide, button);
}

void place_beside_cells(const Reference<css::awt::XDialog>& dialog, const View& view) {
    constexpr int sidebar_tabs = 60;
    const auto window = as<css::awt::XWindow>(dialog);
    const auto outer = view.frame->getContainerWindow()->getPosSize();
    const auto own = window->getPosSize();
    window->setPosSize(std::max(outer.Width - own.Width - sidebar_tabs, 0),
                       std::max((outer.Height - own.Height) * 2 / 3, 0), 0, 0, css::awt::PosSize::POS);
}

} // namespace pyforcalc::ui::editor
