#include "ui/sidebar/workbook_options.hpp"

#include "ui/editor/script_draft.hpp"
#include "ui/selection.hpp"

#include <com/sun/star/awt/XListBox.hpp>

namespace pyforcalc::ui {

void show_workbook_options(const View& view, const Controls& controls) {
    const editor::ScriptDraft stored(view);
    const auto missing = static_cast<sal_Int16>(stored.missing_values());
    // Through the models, which tell no listener.
    controls.set("shared", "State", Any(static_cast<sal_Int16>(stored.is_shared())));
    controls.set("missing", "SelectedItems", Any(Sequence<sal_Int16>(&missing, 1)));
    const bool can_change = !stored.fault() && !is_read_only(view.document());
    for (const auto* id : {"shared", "missing"}) {
        controls.set(from_utf8(id), "Enabled", Any(can_change));
    }
    const auto* rules =
        calc::follows_excel(view.document().model()) ? "It came from Excel, and keeps Excel's rules." : "";
    controls.set("options_note", "Label", Any(from_utf8(stored.fault().value_or(rules))));
}

void store_workbook_options(const View& view, const Controls& controls) {
    const auto error = error_of([&] {
        editor::ScriptDraft draft(view);
        if (const auto& fault = draft.fault()) {
            throw std::runtime_error(*fault);
        }
        draft.share(controls.get("shared", "State").get<sal_Int16>() != 0);
        if (const auto choice = controls.at<css::awt::XListBox>("missing")->getSelectedItemPos(); choice >= 0) {
            draft.choose(static_cast<calc::MissingValues>(choice));
        }
        const auto script = draft.code();
        draft.save(script, [](const std::string& /*question*/) { return false; });
    });
    if (error) {
        view.warn("The option wasn't changed: " + *error + ".");
    }
    show_workbook_options(view, controls);
}

} // namespace pyforcalc::ui
