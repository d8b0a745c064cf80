#include "ui/sidebar/panel_layout.hpp"

#include "code_text/folding.hpp"

#include <com/sun/star/awt/PosSize.hpp>
#include <com/sun/star/awt/XLayoutConstrains.hpp>
#include <com/sun/star/awt/XTextLayoutConstrains.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::ui {
namespace {

struct PanelField {
    const char* id;
    OUString CellPage::* text;
};

constexpr std::array panel_fields{
    PanelField{.id = "notes", .text = &CellPage::notes},   PanelField{.id = "code", .text = &CellPage::code},
    PanelField{.id = "inputs", .text = &CellPage::inputs}, PanelField{.id = "preview", .text = &CellPage::preview},
    PanelField{.id = "output", .text = &CellPage::output}, PanelField{.id = "traceback", .text = &CellPage::traceback}};

void set_shown(const Controls& controls, const OUString& id, bool is_shown) {
    controls.at<css::awt::XWindow>(id)->setVisible(static_cast<sal_Bool>(is_shown));
}

// The same again would lose the scroll position.
void set_field_text(const Controls& controls, const OUString& id, const OUString& text) {
    if (controls.get(id, "Text") != Any(text)) {
        controls.set(id, "Text", Any(text));
    }
}

// A formula stays as it is.
OUString code_for_width(const Controls& controls, const OUString& code, sal_Int32 width) {
    controls.at<css::awt::XWindow>("code")->setPosSize(0, 0, width, 0, css::awt::PosSize::WIDTH);
    sal_Int16 columns = 0;
    sal_Int16 lines = 0;
    controls.at<css::awt::XTextLayoutConstrains>("code")->getColumnsAndLines(columns, lines);
    return code.startsWith("=") || columns <= 0
               ? code
               : from_utf16(code_text::folded_to(static_cast<std::size_t>(columns), to_utf16(code)));
}

constexpr std::array option_ids{"shared", "missing_label", "missing", "script", "trust", "options_note"};

sal_Int32 preferred_width(const Controls& controls, const OUString& id) {
    return controls.at<css::awt::XLayoutConstrains>(id)->getPreferredSize().Width;
}

// Side by side, each with its share of the width.
void place_in_row(const Controls& controls, const std::vector<OUString>& ids, css::awt::Rectangle row) {
    auto spare = row.Width;
    for (const auto& id : ids) {
        spare -= preferred_width(controls, id);
    }
    const auto right = row.X + row.Width;
    for (const auto& id : ids) {
        const auto share = preferred_width(controls, id) + spare / static_cast<sal_Int32>(ids.size());
        row.Width = &id == &ids.back() ? right - row.X : share;
        controls.place(id, row);
        row.X += row.Width;
    }
}

void lay_out_overview(const Controls& controls, const css::awt::Rectangle& area, sal_Int32 line) {
    const auto gap = line / 3;
    const auto button = 2 * line;
    const auto from = [&](sal_Int32 top, sal_Int32 height) {
        return css::awt::Rectangle(area.X, area.Y + top, area.Width, std::max(std::min(height, area.Height - top), 0));
    };
    std::vector<OUString> buttons;
    for (const auto tab : tabs) {
        buttons.push_back(id_of(tab) + "_tab");
        if (tab != Tab::options) {
            controls.place(id_of(tab), from(button + line + 2 * gap, area.Height));
        }
    }
    place_in_row(controls, buttons, from(0, button));
    controls.place("count", from(button + gap, line));
    controls.place("shared", from(button + gap, button));
    place_in_row(controls, {"missing_label", "missing"}, from(2 * button + gap, button));
    place_in_row(controls, {"script", "trust"}, from(3 * button + 2 * gap, button));
    controls.place("options_note", from(4 * button + 3 * gap, area.Height));
}

} // namespace

OUString id_of(Tab tab) {
    constexpr std::array ids{"cells", "variables", "functions", "options"};
    return from_utf8(ids.at(static_cast<std::size_t>(tab)));
}

void show_tab(const Controls& controls, Tab shown) {
    for (const auto tab : tabs) {
        controls.set(id_of(tab) + "_tab", "State", Any(static_cast<sal_Int16>(tab == shown)));
        if (tab != Tab::options) {
            set_shown(controls, id_of(tab), tab == shown);
        }
    }
    set_shown(controls, "count", shown != Tab::options);
    for (const auto* id : option_ids) {
        set_shown(controls, from_utf8(id), shown == Tab::options);
    }
}

void fill_panel(const Controls& controls, const CellPage& page) {
    // A tilde would mark a mnemonic, were it not for the labels' NoLabel.
    controls.set("heading", "Label", Any(page.heading));
    controls.set("summary", "Label", Any(page.summary));
    for (const auto& field : panel_fields) {
        const auto id = from_utf8(field.id);
        const auto& text = page.*field.text;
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

    const auto list_top = std::min(panel.Height * 2 / 3, panel.Height - 11 * line);
    const auto wrapped = controls.at<css::awt::XLayoutConstrains>("summary")->calcAdjustedSize({width, line}).Height;
    stack("summary", std::min(wrapped, list_top / 2), gap);
    if (page.remedy != Remedy::none) {
        stack(from_utf8(page.remedy == Remedy::use_typed_range ? "use_range" : "calculate"), button, gap);
    }

    // Short fields take what they need, and the others share the rest.
    std::vector<std::pair<sal_Int32, OUString>> fields;
    for (const auto& field : panel_fields) {
        const auto shown =
            field.text == &CellPage::code ? code_for_width(controls, page.code, width) : page.*field.text;
        set_field_text(controls, from_utf8(field.id), shown);
        if (const auto text = view_of(shown); !text.empty()) {
            auto lines = static_cast<sal_Int32>(std::ranges::count(text, u'\n'));
            // Notes are wrapped, and a letter is about half as wide as a line is high.
            lines += field.text == &CellPage::notes
                         ? static_cast<sal_Int32>(text.size()) * line / std::max(2 * width, 1) - 1
                         : 0;
            lines -= field.text == &CellPage::inputs ? 1 : 0; // it has no bar below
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

    lay_out_overview(controls, {gap, list_top + gap, width, panel.Height - list_top - 2 * gap}, line);
}

} // namespace pyforcalc::ui
