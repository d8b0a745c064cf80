#include "ui/editor/editor.hpp"

#include "office/alarm.hpp"
#include "office/listeners.hpp"
#include "office/pictures/graphic.hpp"
#include "office/scoped.hpp"
#include "ui/editor/argument_list.hpp"
#include "ui/editor/code_field.hpp"
#include "ui/editor/dialog.hpp"
#include "ui/editor/formula_draft.hpp"
#include "ui/editor/layout.hpp"
#include "ui/editor/preview_run.hpp"
#include "ui/editor/script_draft.hpp"
#include "ui/message_box.hpp"

#include <com/sun/star/awt/MessageBoxButtons.hpp>
#include <com/sun/star/awt/MessageBoxResults.hpp>
#include <com/sun/star/awt/XListBox.hpp>
#include <com/sun/star/awt/XTopWindow.hpp>
#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <rtl/ref.hxx>

namespace pyforcalc::ui::editor {
namespace {

namespace buttons = css::awt::MessageBoxButtons;
namespace answers = css::awt::MessageBoxResults;

class Editor;

// Never destroyed: at exit the UNO objects that it refers to are gone already.
std::vector<std::shared_ptr<Editor>>& open_editors() {
    static auto* const editors = new std::vector<std::shared_ptr<Editor>>;
    return *editors;
}

class Editor : public std::enable_shared_from_this<Editor> {
public:
    Editor(View view, std::unique_ptr<Draft> draft)
        : view_(std::move(view)), draft_(std::move(draft)), dialog_(load_dialog(view_, "editor")), controls_(dialog_),
          alarm_(view_.context, [this] { watch_run(); }) {}

    void open() {
        open_editors().push_back(shared_from_this());
        if (const auto error = error_of([&] { set_up(); })) {
            close();
            throw std::runtime_error(*error);
        }
    }

    [[nodiscard]] bool edits(const View& view, const Draft& draft) const {
        return view.frame == view_.frame && draft.title() == draft_->title();
    }

    void raise() {
        follow_addresses();
        if (auto* draft = cell(); draft != nullptr && !is_busy_ && !has_unsaved_work() && !draft->catch_up()) {
            draft_ = std::make_unique<CellDraft>(view_, draft->position().value(), 0);
            show_draft();
        }
        as<css::awt::XTopWindow>(dialog_)->toFront();
        focus("code");
    }

private:
    [[nodiscard]] CellDraft* cell() const { return dynamic_cast<CellDraft*>(draft_.get()); }
    [[nodiscard]] ScriptDraft* script() const { return dynamic_cast<ScriptDraft*>(draft_.get()); }
    [[nodiscard]] ArgumentList arguments() const { return {view_, controls_, *cell()}; }
    [[nodiscard]] bool has_unsaved_work() const { return draft_->has_changes() || field_->code() != draft_->code(); }
    [[nodiscard]] MessageBox message_box() const {
        return {.context = view_.context, .parent = as<css::awt::XControl>(dialog_)->getPeer()};
    }
    void focus(const OUString& id) const { controls_.at<css::awt::XWindow>(id)->setFocus(); }

    // A reaction that does nothing once the editor has closed.
    std::function<void()> guarded(std::function<void()> react) {
        return [weak = weak_from_this(), react = std::move(react)] {
            if (const auto self = weak.lock(); self && !self->is_closed_) {
                react();
            }
        };
    }

    // What the user asked for.
    std::function<void()> action(const char* failure, std::function<void()> work) {
        return view_.posting(guarded([this, failure, work = std::move(work)] { attempt(failure, work); }));
    }

    void attempt(const char* failure, const std::function<void()>& work) {
        if (is_busy_) {
            return;
        }
        const calc::Override busy(is_busy_, true);
        contain([&] { follow_addresses(); });
        if (const auto error = error_of(work); error && !is_closed_) {
            contain([&] { follow_sheet(); });
            message_box().warn(failure + (": " + *error) + (error->ends_with('.') ? "" : "."));
        }
    }

    void set_up() {
        const auto run = action("Can't run", [this] { start_run(); });
        const auto save = action("Not saved", [this] { save_and_close(); });
        const auto cancel = action("Not saved", [this] { close_after_asking(buttons::BUTTONS_YES_NO_CANCEL); });
        field_ =
            new CodeField(view_, controls_, {.run = run, .save = save, .leave = guarded([this] { leave_code(); })});
        field_->attach();
        controls_.use_monospace("preview");
        for (const auto& [id, name] : {std::pair{"code", "Code"},
                                       {"code_choices", "Completions"},
                                       {"call", "Call"},
                                       {"kind", "Kind"},
                                       {"arguments", "Arguments"},
                                       {"preview", "Preview"},
                                       {"picture", "Picture"}}) {
            name_for_screen_readers(dialog_, from_utf8(id), from_utf8(name));
        }
        controls_.on_press("run", run);
        controls_.on_press("stop", action("Can't stop", [this] { stop_run(); }));
        controls_.on_press("save", save);
        controls_.on_press("cancel", cancel);
        controls_.on_resize(guarded([this] { lay_out(dialog_, parts_, *field_); }));
        watch_window(dialog_, {.to_closing = cancel, .to_focus = guarded([this] { follow_sheet(); })});
        if (cell() != nullptr) {
            connect_cell_controls();
        } else if (script() != nullptr) {
            controls_.on_choice(
                "shared", guarded([this] { script()->share(controls_.get("shared", "State").get<sal_Int16>() != 0); }));
            controls_.on_choice("missing", guarded([this] { choose_missing_values(); }));
        }
        follow_workbook();
        show_draft();
        place_beside_cells(dialog_, view_);
        as<css::awt::XWindow>(dialog_)->setVisible(1);
        focus("code");
    }

    void leave_code() const {
        focus(from_utf8(parts_.has_arguments   ? "arguments"
                        : parts_.is_for_cell   ? "kind"
                        : parts_.is_for_script ? "shared"
                                               : "save"));
    }

    void connect_cell_controls() {
        controls_.on_choice("kind", action("Not changed", [this] { choose_kind(); }));
        controls_.on_press("insert", action("Not inserted", [this] { insert_selection(); }));
        controls_.on_press("add", action("Not added", [this] { add_argument(); }));
        controls_.on_press("replace", action("Not replaced", [this] { arguments().replace(); }));
        controls_.on_press("remove", action("Not removed", [this] { arguments().remove(); }));
        controls_.on_choice("typed", guarded([this] { arguments().switch_typing(); }));
        controls_.on_choice("arguments", guarded([this] { arguments().show_choice(); }));
        controls_.on_choice("call", action("Can't open that call", [this] { switch_call(); }));
    }

    void choose_kind() {
        if (const auto choice = controls_.at<css::awt::XListBox>("kind")->getSelectedItemPos(); choice >= 0) {
            const calc::AtExit show([this] { show_kind(); });
            cell()->set_kind(static_cast<Kind>(choice));
        }
    }

    void show_kind() {
        const auto kind = static_cast<sal_Int16>(cell()->kind());
        controls_.set("kind", "SelectedItems", Any(Sequence<sal_Int16>(&kind, 1)));
        controls_.set("kind", "Enabled", Any(cell()->can_change_kind()));
        parts_.has_arguments = cell()->kind() == Kind::arguments;
        lay_out(dialog_, parts_, *field_);
    }

    void insert_selection() {
        std::u16string calls;
        for (const auto& block : picked_blocks(view_)) {
            calls += (calls.empty() ? u"" : u", ") + cell()->xl_call_for(block);
        }
        field_->insert(calls);
        follow_sheet();
        focus("code");
    }

    void choose_missing_values() {
        if (const auto choice = controls_.at<css::awt::XListBox>("missing")->getSelectedItemPos(); choice >= 0) {
            script()->choose(static_cast<calc::MissingValues>(choice));
        }
    }

    // Or the next space that is typed would press the button again.
    void add_argument() {
        arguments().add();
        focus("code");
    }

    // The office announces a closing before it asks about the workbook's own changes, so the code can still be saved.
    void follow_workbook() {
        const auto controller = view_.frame->getController();
        controller->addEventListener(calc::on_disposing(guarded([this] { close(); })));
        const auto offer_saving =
            guarded([this] { attempt("Not saved", [this] { close_after_asking(buttons::BUTTONS_YES_NO); }); });
        events_ = as<css::document::XDocumentEventBroadcaster>(controller->getModel());
        listener_ =
            calc::on_document_event([offer_saving, frame = view_.frame](const css::document::DocumentEvent& event) {
                if (event.EventName == "OnPrepareUnload" ||
                    (event.EventName == "OnPrepareViewClosing" && event.ViewController == frame->getController())) {
                    offer_saving();
                }
            });
        events_->addDocumentEventListener(listener_);
    }

    void show_draft() {
        field_->show(draft_->code(), cell() != nullptr && cell()->is_code_computed());
        parts_.is_for_cell = cell() != nullptr;
        parts_.is_for_script = script() != nullptr;
        Preview preview{.text = "Run shows the result here, and leaves the sheet as it is."};
        if (const auto* draft = cell()) {
            const auto calls = draft->call_labels();
            parts_.has_calls = calls.size() > 1;
            show_items(controls_, "call", calls, draft->call());
            show_items(controls_, "kind", {"Python cell: values", "Python cell: object", "PY with arguments"}, 0);
            show_kind();
        } else if (script() == nullptr) {
            controls_.set("code_label", "Label", Any(OUString("~Formula, with English function names")));
            controls_.set("keys", "Label", Any(OUString("Ctrl+S saves, Ctrl+Tab leaves the formula")));
            controls_.set("run", "Enabled", Any(false));
            preview.text =
                "This formula holds no code. To change a function,\nchoose Python > Edit Initialization Script.";
        } else {
            controls_.set("shared", "State", Any(static_cast<sal_Int16>(script()->is_shared())));
            show_items(controls_, "missing", {"Default", "Blank", "#NUM!", "#N/A"},
                       static_cast<std::size_t>(script()->missing_values()));
            preview.text = script()->fault().value_or(preview.text);
        }
        follow_sheet();
        show_preview(preview);
    }

    [[nodiscard]] std::optional<calc::CodePlace> code_place() const {
        using Place = calc::CodePlace::Kind;
        if (const auto* draft = cell(); draft != nullptr && draft->position() && !draft->is_code_computed()) {
            return calc::CodePlace{.kind = draft->kind() == Kind::arguments ? Place::py_formula : Place::python_cell,
                                   .position = draft->position().value()};
        }
        return script() != nullptr ? std::optional(calc::CodePlace{.kind = Place::script}) : std::nullopt;
    }

    void follow_addresses() {
        if (auto* draft = cell()) {
            field_->change_to(draft->with_addresses_followed(field_->code()));
        }
    }

    void follow_sheet() {
        follow_addresses();
        dialog_->setTitle(from_utf8(draft_->title()));
        if (auto* draft = cell()) {
            draft->catch_up();
            const auto block = draft->code_cells();
            const auto label = block                       ? "~Code, kept in " + view_.document().name_of(*block)
                               : draft->is_code_computed() ? "~Code (computed; change it in the sheet)"
                                                           : "~Code";
            controls_.set("code_label", "Label", Any(from_utf8(label)));
            arguments().show();
        }
        field_->look_from(code_place());
    }

    void switch_call() {
        const auto choice = controls_.at<css::awt::XListBox>("call")->getSelectedItemPos();
        if (choice < 0 || std::cmp_equal(choice, cell()->call())) {
            return;
        }
        show_items(controls_, "call", cell()->call_labels(), cell()->call());
        if (may_leave(buttons::BUTTONS_YES_NO_CANCEL) && !is_closed_) {
            end_run();
            draft_ = std::make_unique<CellDraft>(view_, cell()->position().value(), choice);
            show_draft();
        }
    }

    void show_preview(const Preview& preview) {
        controls_.set("preview", "Text", Any(from_utf8(preview.text)));
        parts_.has_picture = !preview.picture.empty();
        if (parts_.has_picture) {
            controls_.set("picture", "Graphic", Any(calc::graphic_from(view_.context, preview.picture)));
        }
        lay_out(dialog_, parts_, *field_);
    }

    void start_run() {
        end_run();
        if (const auto error = error_of([&] { run_.emplace(view_, draft_->rehearse(field_->code())); })) {
            show_preview({.text = "Can't run: " + *error});
            return;
        }
        show_preview({.text = "Running…"});
        controls_.set("stop", "Enabled", Any(true));
        watch_run();
    }

    void watch_run() {
        if (const auto preview = run_ ? run_->take() : std::nullopt) {
            end_run();
            show_preview(*preview);
        } else if (run_) {
            alarm_.set(std::chrono::milliseconds(40));
        }
    }

    void stop_run() {
        if (run_) {
            run_->stop();
            focus("code");
        }
    }

    void end_run() {
        run_.reset();
        controls_.set("stop", "Enabled", Any(false));
    }

    sal_Int16 ask(sal_Int32 choices, const std::string& question) {
        const auto answer = message_box().ask(choices, question);
        return is_closed_ ? answers::CANCEL : answer;
    }

    bool save() {
        return draft_->save(field_->code(), [this](const std::string& question) {
            return ask(buttons::BUTTONS_YES_NO | buttons::DEFAULT_BUTTON_NO, question) == answers::YES;
        });
    }

    void save_and_close() {
        if (save()) {
            close();
        }
    }

    bool may_leave(sal_Int32 choices) {
        if (!has_unsaved_work()) {
            return true;
        }
        const auto answer = ask(choices | buttons::DEFAULT_BUTTON_YES, "Save your changes to " + draft_->title() + "?");
        return answer == answers::NO || (answer == answers::YES && save());
    }

    void close_after_asking(sal_Int32 choices) {
        if (may_leave(choices)) {
            close();
        }
    }

    void close() {
        if (std::exchange(is_closed_, true)) {
            return;
        }
        const auto self = shared_from_this();
        std::erase(open_editors(), self);
        alarm_.disable();
        if (field_.is()) {
            field_->detach();
        }
        if (listener_.is()) {
            contain([&] { events_->removeDocumentEventListener(listener_); });
        }
        as<css::awt::XWindow>(dialog_)->setVisible(0);
        as<css::lang::XComponent>(dialog_)->dispose();
        run_.reset();
    }

    View view_;
    std::unique_ptr<Draft> draft_;
    Reference<css::awt::XDialog> dialog_;
    Controls controls_;
    rtl::Reference<CodeField> field_;
    Reference<css::document::XDocumentEventBroadcaster> events_;
    Reference<css::document::XDocumentEventListener> listener_;
    Parts parts_;
    std::optional<PreviewRun> run_;
    calc::Alarm alarm_;
    bool is_busy_ = false; // a question lets the main loop run
    bool is_closed_ = false;
};

void open_editor(const View& view, std::unique_ptr<Draft> draft) {
    const auto found =
        std::ranges::find_if(open_editors(), [&](const auto& other) { return other->edits(view, *draft); });
    if (found != open_editors().end()) {
        (*found)->raise();
    } else {
        std::make_shared<Editor>(view, std::move(draft))->open();
    }
}

} // namespace
} // namespace pyforcalc::ui::editor

namespace pyforcalc::ui {

void edit_cell(const View& view) {
    if (const auto formula = view.document().formula_at(view.active_cell());
        formula && editor::FormulaDraft::is_for(*formula)) {
        editor::open_editor(view, std::make_unique<editor::FormulaDraft>(view, *formula));
    } else {
        editor::open_editor(view, std::make_unique<editor::CellDraft>(view, view.active_cell(), 0));
    }
}

void edit_script(const View& view) {
    editor::open_editor(view, std::make_unique<editor::ScriptDraft>(view));
}

} // namespace pyforcalc::ui
