#include "ui/sidebar/panel_layout.hpp"

#include <com/sun/star/awt/XLayoutConstrains.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::ui {
namespace {

struct PanelField {
    const char* id;
    OUString CellPage::* text;
};

constexpr std::array panel_fields{
    PanelField{.id = "notes", .text = &CellPage::notes}, PanelField{.id = "code", .text = &CellPage::code},
    PanelField{.id = "preview", .text = &CellPage::preview}, PanelField{.id = "output", .text = &CellPage::output},
    PanelField{.id = "traceback", .text = &CellPage::traceback}};

void set_shown(const Controls& controls, const OUString& id, bool is_shown) {
    controls.at<css::awt::XWindow>(id)->setVisible(static_cast<sal_Bool>(is_shown));
}

} // namespace

void fill_panel(const Controls& controls, const CellPage& page) {
    // A tilde would mark a mnemonic, were it not for the labels' NoLabel.
    controls.set("heading", "Label", Any(page.heading));
    controls.set("summary", "Label", Any(page.summary));
    for (const auto& field : panel_fields) {
        const auto id = from_utf8(field.id);
        const auto& text = page.*field.text;
        if (controls.get(id, "Text") != Any(text)) {
            controls.set(id, "Text", Any(text));
        }
        set_shown(controls, id, !text.isEmpty());
        set_shown(controls, id + "_label", !text.isEmpty());
    }
    set_shown(controls, "use_range", page.remedy == Remedy::use_typed_range);
    set_shown(controls, "calculate", page.remedy == Remedy::calculate_again);
}

void lay_out_panel(const Controls& controls, const CellPage& page, const css::awt::Rectangle& panel) {
    const auto line = controls.at<css::awt::XLayoutConstrains>("code_label")->getPreferredSize().Height;
    const auto gap = line / 3;
    const auto width = panel.Width - 2 * gap;
    sal_Int32 top = gap;
    const auto stack = [&](const OUString& id, sal_Int32 height, sal_Int32 space) {
        controls.place(id, {gap, top, width, std::max(height, line)});
        top += std::max(height, line) + space;
    };
    const auto button = 2 * line;
    controls.place("edit", {panel.Width - gap - 5 * line, top, 5 * line, button});
    controls.place("heading", {gap, top + line / 2, width - 5 * line - gap, line});
    top += button + gap;

    const auto list_top = panel.Height * 7 / 10;
    const auto wrapped = controls.at<css::awt::XLayoutConstrains>("summary")->calcAdjustedSize({width, line}).Height;
    stack("summary", std::min(wrapped, list_top / 2), gap);
    if (page.remedy != Remedy::none) {
        stack(from_utf8(page.remedy == Remedy::use_typed_range ? "use_range" : "calculate"), button, gap);
    }

    // Short fields take what they need, and the others share the rest.
    std::vector<std::pair<sal_Int32, OUString>> fields;
    for (const auto& field : panel_fields) {
        if (const auto text = view_of(page.*field.text); !text.empty()) {
            auto lines = static_cast<sal_Int32>(std::ranges::count(text, u'\n'));
            // Notes are wrapped, and a letter is about half as wide as a line is high.
            lines += field.text == &CellPage::notes
                         ? static_cast<sal_Int32>(text.size()) * line / std::max(2 * width, 1) - 1
                         : 0;
            fields.emplace_back((lines + 3) * line, from_utf8(field.id));
        }
    }
    const auto height_with = [&](sal_Int32 most) {
        sal_Int32 sum = 0;
        for (const auto& [wanted, id] : fields) {
            sum += line + std::min(wanted, most) + gap;
        }
        return sum;
    };
    auto tallest = list_top - top;
    while (tallest > line && height_with(tallest) > list_top - top) {
        --tallest;
    }
    for (const auto& [wanted, id] : fields) {
        stack(id + "_label", line, 0);
        stack(id, std::min(wanted, tallest), gap);
    }

    top = list_top + gap;
    stack("cells_label", line, 0);
    stack("count", line, gap);
    stack("cells", panel.Height - top - gap, 0);
}

} // namespace pyforcalc::ui
