#include "ui/editor/draft_panel.hpp"

#include "office/scoped.hpp"
#include "ui/editor/once_draft.hpp"

#include <com/sun/star/awt/XListBox.hpp>

namespace pyforcalc::ui::editor {

DraftPanel::DraftPanel(const View& view, const Controls& controls, const Action& action, std::function<void()> lay_out)
    : view_(view), controls_(controls), lay_out_(std::move(lay_out)) {
    controls_.on_choice("kind", action("Not changed", [this] { choose_kind(); }));
    connect_arguments(action);
    connect_options(action);
}

void DraftPanel::connect_arguments(const Action& action) {
    const auto react = [&](const char* failure, void (ArgumentList::*work)(), const OUString& focused = {}) {
        return action(failure, [this, work, focused] {
            if (arguments_) {
                (*arguments_.*work)();
            }
            if (!focused.isEmpty()) {
                controls_.at<css::awt::XWindow>(focused)->setFocus();
            }
        });
    };
    // The code takes the keyboard, or the next space that is typed would press the button again.
    controls_.on_press("add", react("Not added", &ArgumentList::add, "code"));
    controls_.on_press("new_argument", react("Not added", &ArgumentList::add_empty, "argument"));
    controls_.on_press("replace", react("Not replaced", &ArgumentList::replace));
    controls_.on_press("remove", react("Not removed", &ArgumentList::remove));
    controls_.on_edit("argument", react("Not changed", &ArgumentList::take_text));
    controls_.on_choice("typed", react("Not changed", &ArgumentList::switch_typing));
    controls_.on_choice("arguments", react("Can't show it", &ArgumentList::show_choice));
}

void DraftPanel::connect_options(const Action& action) {
    const auto take_options = action("Not changed", [this] {
        const auto missing = controls_.at<css::awt::XListBox>("missing")->getSelectedItemPos();
        if (script_ != nullptr && missing >= 0) {
            script_->share(controls_.get("shared", "State").get<sal_Int16>() != 0);
            script_->choose(static_cast<calc::MissingValues>(missing));
        }
    });
    controls_.on_choice("shared", take_options);
    controls_.on_choice("missing", take_options);
}

void DraftPanel::show(Draft& draft) {
    cell_ = dynamic_cast<CellDraft*>(&draft);
    script_ = dynamic_cast<ScriptDraft*>(&draft);
    parts_ = {.is_for_cell = cell_ != nullptr,
              .is_for_script = script_ != nullptr,
              .is_for_one_run = dynamic_cast<OnceDraft*>(&draft) != nullptr};
    arguments_.reset();
    const bool is_code = cell_ != nullptr || script_ != nullptr || parts_.is_for_one_run;
    controls_.set("run", "Enabled", Any(is_code));
    controls_.set("code_label", "Label", Any(from_utf8(is_code ? "~Code" : "~Formula, with English function names")));
    controls_.set("keys", "Label",
                  Any(from_utf8(parts_.is_for_one_run ? "Ctrl+Enter runs, Ctrl+Tab leaves the code"
                                : is_code             ? "Ctrl+Enter runs, Ctrl+S saves, Ctrl+Tab leaves the code"
                                                      : "Ctrl+S saves, Ctrl+Tab leaves the formula")));
    if (cell_ != nullptr) {
        arguments_.emplace(view_, controls_, *cell_);
        const auto calls = cell_->call_labels();
        parts_.has_calls = calls.size() > 1;
        show_items(controls_, "call", calls, cell_->call());
        show_items(controls_, "kind", {"Python cell: values", "Python cell: object", "PY with arguments"}, 0);
        show_kind();
        return;
    }
    if (script_ != nullptr) {
        controls_.set("shared", "State", Any(static_cast<sal_Int16>(script_->is_shared())));
        show_items(controls_, "missing", {"Default", "Blank", "#NUM!", "#N/A"},
                   static_cast<std::size_t>(script_->missing_values()));
    }
    lay_out_();
}

void DraftPanel::refresh() {
    if (!arguments_) {
        return;
    }
    const auto block = cell_->code_cells();
    const auto label = block                       ? "~Code, kept in " + view_.document().name_of(*block)
                       : cell_->is_code_computed() ? "~Code (computed; change it in the sheet)"
                                                   : "~Code";
    controls_.set("code_label", "Label", Any(from_utf8(label)));
    arguments_->show();
}

void DraftPanel::take_focus() const {
    const auto* id = parts_.has_arguments    ? "arguments"
                     : parts_.is_for_cell    ? "kind"
                     : parts_.is_for_script  ? "shared"
                     : parts_.is_for_one_run ? "run"
                                             : "save";
    controls_.at<css::awt::XWindow>(from_utf8(id))->setFocus();
}

void DraftPanel::choose_kind() {
    const auto choice = controls_.at<css::awt::XListBox>("kind")->getSelectedItemPos();
    if (cell_ != nullptr && choice >= 0) {
        const calc::AtExit show([this] { show_kind(); });
        cell_->set_kind(static_cast<Kind>(choice));
    }
}

void DraftPanel::show_kind() {
    const auto kind = static_cast<sal_Int16>(cell_->kind());
    controls_.set("kind", "SelectedItems", Any(Sequence<sal_Int16>(&kind, 1)));
    controls_.set("kind", "Enabled", Any(cell_->can_change_kind()));
    parts_.has_arguments = cell_->kind() == Kind::arguments;
    lay_out_();
}

} // namespace pyforcalc::ui::editor
