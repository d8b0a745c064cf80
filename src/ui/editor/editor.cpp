#include "ui/editor/editor.hpp"

#include "formula/formula_text.hpp"
#include "office/listeners.hpp"
#include "office/scoped.hpp"
#include "ui/dialog.hpp"
#include "ui/editor/cell_picker.hpp"
#include "ui/editor/draft_panel.hpp"
#include "ui/editor/empty_call.hpp"
#include "ui/editor/formula_draft.hpp"
#include "ui/editor/once_draft.hpp"
#include "ui/editor/preview_grid.hpp"
#include "ui/editor/window_memory.hpp"
#include "ui/message_box.hpp"
#include "ui/screen_reader.hpp"

#include <com/sun/star/awt/MessageBoxButtons.hpp>
#include <com/sun/star/awt/MessageBoxResults.hpp>
#include <com/sun/star/awt/XListBox.hpp>
#include <com/sun/star/awt/XTopWindow.hpp>
#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <rtl/ref.hxx>

namespace pyforcalc::ui::editor {
namespace {

// Typing in front of a script's list of packages would break the list.
std::size_t first_line_of_code(std::u16string_view script) {
    constexpr std::u16string_view list_end = u"\n# ///\n";
    const auto end = script.starts_with(u"# /// script") ? script.find(list_end) : std::u16string_view::npos;
    const auto list = script.substr(0, end == std::u16string_view::npos ? 0 : end + list_end.size());
    return static_cast<std::size_t>(std::ranges::count(list, u'\n')) + 1;
}

namespace buttons = css::awt::MessageBoxButtons;
namespace answers = css::awt::MessageBoxResults;

class Editor;

enum class EditorUse : std::uint8_t { cells, script, one_run };

// Never destroyed: at exit the UNO objects that it refers to are gone already.
std::vector<std::shared_ptr<Editor>>& open_editors() {
    static auto* const editors = new std::vector<std::shared_ptr<Editor>>;
    return *editors;
}

std::unique_ptr<Draft> draft_at(const View& view, const calc::Position& position, std::size_t call = 0) {
    if (const auto formula = view.document().formula_at(position); formula && FormulaDraft::is_for(*formula)) {
        return std::make_unique<FormulaDraft>(view, *formula);
    }
    return std::make_unique<CellDraft>(view, position, call);
}

class Editor : public std::enable_shared_from_this<Editor> {
public:
    Editor(View view, std::unique_ptr<Draft> draft)
        : view_(std::move(view)), draft_(std::move(draft)), dialog_(load_dialog(view_, "editor")), controls_(dialog_) {}

    void open() {
        open_editors().push_back(shared_from_this());
        if (const auto error = error_of([&] { set_up(); })) {
            close();
            throw std::runtime_error(*error);
        }
    }

    [[nodiscard]] const View& view() const { return view_; }
    [[nodiscard]] bool is_for_script() const { return script() != nullptr; }
    [[nodiscard]] EditorUse use() const {
        return is_for_script() ? EditorUse::script : once() != nullptr ? EditorUse::one_run : EditorUse::cells;
    }
    bool take_key(const css::awt::KeyEvent& key) { return picker_->take_key(key); }
    void reset_preview() { preview_->start_afresh(); }

    void raise() const {
        as<css::awt::XTopWindow>(dialog_)->toFront();
        focus("code");
    }

    void move_to_active_cell() {
        raise();
        attempt("Can't open that cell", [this] {
            auto wanted = draft_at(view_, view_.active_cell());
            if (wanted->position() == draft_->position()) {
                if (!has_unsaved_work() && (cell() == nullptr || !cell()->catch_up())) {
                    change_draft(std::move(wanted));
                }
                return;
            }
            picker_->take_back(); // the cell was selected to be edited
            const LiveBlock target(view_.document(), {.first = wanted->position().value()});
            if (may_leave(buttons::BUTTONS_YES_NO_CANCEL) && target.first()) {
                change_draft(draft_at(view_, target.first().value()));
            }
        });
    }

private:
    [[nodiscard]] CellDraft* cell() const { return dynamic_cast<CellDraft*>(draft_.get()); }
    [[nodiscard]] ScriptDraft* script() const { return dynamic_cast<ScriptDraft*>(draft_.get()); }
    [[nodiscard]] OnceDraft* once() const { return dynamic_cast<OnceDraft*>(draft_.get()); }
    [[nodiscard]] bool stays_open() const { return controls_.get("stay", "State").get<sal_Int16>() != 0; }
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
        const auto save = action("Not saved", [this] { save_as_asked(); });
        const auto cancel = action("Not saved", [this] { close_after_asking(buttons::BUTTONS_YES_NO_CANCEL); });
        field_ = new CodeField(view_, controls_,
                               {.run = run, .save = save, .leave = guarded([this] { panel_->take_focus(); })});
        field_->attach();
        preview_ = std::make_unique<PreviewPane>(view_, controls_, [this](std::size_t line) {
            field_->go_to_line(line);
            focus("code");
        });
        const auto fit = guarded([this] { lay_out(dialog_, panel_->parts(), *field_, *preview_); });
        panel_ = std::make_unique<DraftPanel>(view_, controls_, std::bind_front(&Editor::action, this), fit);
        picker_ = std::make_unique<CellPicker>(
            view_, *field_,
            CellPicker::Reactions{.draft = [this] { return draft_for_picking(); },
                                  .to_insertion = [this] { follow_addresses(); },
                                  .to_other_selection = action("Can't open that cell", [this] { follow_cursor(); }),
                                  .return_to_code = [this] { raise(); },
                                  .run = run,
                                  .save = save});
        name_controls();
        controls_.on_press("run", run);
        controls_.on_press("stop", action("Can't stop", [this] { stop_run(); }));
        controls_.on_press("save", save);
        controls_.on_press("cancel", cancel);
        controls_.on_press("insert", action("Not inserted", [this] { picker_->insert(); }));
        controls_.on_choice("call", action("Can't open that call", [this] { switch_call(); }));
        controls_.on_choice("stay", guarded([this] { name_last_button(); }));
        watch_window(dialog_, {.to_closing = cancel, .to_focus = guarded([this] { note_focus(); })});
        follow_workbook();
        restore_window(dialog_, view_);
        name_last_button();
        controls_.on_resize(fit);
        show_draft();
        as<css::awt::XWindow>(dialog_)->setVisible(1);
        focus("code");
    }

    void name_controls() const {
        for (const auto& [id, name] : {std::pair{"code", "Code"},
                                       {"code_holder", "Code area"},
                                       {"code_choices", "Completions"},
                                       {"call", "Call"},
                                       {"kind", "Kind"},
                                       {"arguments", "Arguments"},
                                       {"argument", "Text of the argument"},
                                       {"picture", "Picture"}}) {
            name_for_screen_readers(controls_, from_utf8(id), from_utf8(name));
        }
    }

    // It doesn't take back what was saved.
    void name_last_button() const {
        controls_.set("cancel", "Label", Any(from_utf8(stays_open() || once() != nullptr ? "Close" : "Cancel")));
    }

    void note_focus() {
        picker_->note_focus();
        follow_sheet();
    }

    const CellDraft* draft_for_picking() {
        if (is_asking_ || cell() == nullptr || cell()->kind() == Kind::arguments) {
            return nullptr;
        }
        follow_addresses();
        return cell();
    }

    void follow_cursor() {
        if (use() != EditorUse::cells || !stays_open() || has_unsaved_work()) {
            return;
        }
        const auto formula = view_.document().formula_at(view_.active_cell());
        if (formula && formula->block.first != draft_->position() &&
            !calc::FormulaText::parse(formula->text).calls.empty()) {
            change_draft(draft_at(view_, formula->block.first));
        }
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

    void change_draft(std::unique_ptr<Draft> draft) {
        const auto earlier = std::exchange(draft_, std::move(draft)); // the panel refers to it yet
        show_draft();
    }

    void show_draft() {
        panel_->show(*draft_);
        field_->show(draft_->code(), cell() != nullptr && cell()->is_code_computed());
        if (script() != nullptr) {
            field_->go_to_line(first_line_of_code(draft_->code()));
        }
        follow_sheet();
        picker_->rest();
        const std::string hint =
            once() != nullptr ? "Run changes the workbook, as one Undo step. For example:\n\n"
                                "for cell in book.selection:\n    cell.value = cell.value.strip()"
            : cell() != nullptr || script() != nullptr
                ? "Run shows the result here, and leaves the sheet as it is."
                : "This formula holds no code. To change a function,\nchoose Python > Edit Initialization Script.";
        preview_->show_instead({.text = script() != nullptr ? script()->fault().value_or(hint) : hint});
        if (cell() != nullptr) {
            preview_->warm_up();
            view_.workbook()->session().warm_up();
        }
    }

    [[nodiscard]] std::optional<calc::CodePlace> code_place() const {
        using Place = calc::CodePlace::Kind;
        if (const auto* draft = cell(); draft != nullptr && draft->position() && !draft->is_code_computed()) {
            return calc::CodePlace{.kind = draft->kind() == Kind::arguments ? Place::py_formula : Place::python_cell,
                                   .position = draft->position().value()};
        }
        if (once() != nullptr) {
            return calc::CodePlace{.kind = Place::one_run};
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
        }
        panel_->refresh();
        field_->look_from(code_place());
    }

    void switch_call() {
        const auto choice = controls_.at<css::awt::XListBox>("call")->getSelectedItemPos();
        if (cell() == nullptr || choice < 0 || std::cmp_equal(choice, cell()->call())) {
            return;
        }
        show_items(controls_, "call", cell()->call_labels(), cell()->call());
        if (may_leave(buttons::BUTTONS_YES_NO_CANCEL) && !is_closed_) {
            change_draft(draft_at(view_, cell()->position().value(), choice));
        }
    }

    void run_once() {
        preview_->show_instead({.text = "Running…"});
        Preview preview;
        const auto error = error_of([&] { preview = once()->run(field_->code()); });
        if (!is_closed_) {
            preview_->show_instead(error ? Preview{.text = "Can't run: " + *error} : std::move(preview));
            raise();
        }
    }

    void start_run() {
        if (once() != nullptr) {
            run_once();
            return;
        }
        preview_->run([this, code = field_->code()] { return draft_->rehearse(code); });
    }

    void stop_run() {
        preview_->stop();
        focus("code");
    }

    sal_Int16 ask(sal_Int32 choices, const std::string& question) {
        const calc::Override asking(is_asking_, true);
        const auto answer = message_box().ask(choices, question);
        return is_closed_ ? answers::CANCEL : answer;
    }

    bool save() {
        return draft_->save(field_->code(), [this](const std::string& question) {
            return ask(buttons::BUTTONS_YES_NO | buttons::DEFAULT_BUTTON_NO, question) == answers::YES;
        });
    }

    void save_as_asked() {
        if (!save() || is_closed_) {
            return;
        }
        const auto position = draft_->position();
        if (position) {
            view_.select({.first = *position});
        }
        if (stays_open() && (position || is_for_script())) {
            go_on_with(position ? draft_at(view_, *position, cell() != nullptr ? cell()->call() : 0)
                                : std::make_unique<ScriptDraft>(view_));
        } else {
            close();
        }
    }

    // The caret, the code's Undo steps and the preview stay.
    void go_on_with(std::unique_ptr<Draft> saved) {
        const auto earlier = std::exchange(draft_, std::move(saved));
        panel_->show(*draft_);
        field_->change_to(draft_->code());
        follow_sheet();
        picker_->rest();
        raise();
    }

    bool may_leave(sal_Int32 choices) {
        if (once() != nullptr || !has_unsaved_work()) {
            return true;
        }
        const auto answer = ask(choices | buttons::DEFAULT_BUTTON_YES, "Save your changes to " + draft_->title() + "?");
        return answer == answers::NO || (answer == answers::YES && save());
    }

    void close_after_asking(sal_Int32 choices) {
        if (may_leave(choices)) {
            if (const auto position = draft_->position(); position && !is_closed_) {
                clear_empty_call(view_.document(), *position);
            }
            close();
        }
    }

    void close() {
        if (std::exchange(is_closed_, true)) {
            return;
        }
        const auto self = shared_from_this();
        std::erase(open_editors(), self);
        if (picker_) {
            if (once() != nullptr) {
                contain([&] { OnceDraft::keep(field_->code()); });
            }
            picker_->close();
            contain([&] { remember_window(dialog_, view_); });
        }
        if (field_.is()) {
            field_->detach();
        }
        if (listener_.is()) {
            contain([&] { events_->removeDocumentEventListener(listener_); });
        }
        as<css::awt::XWindow>(dialog_)->setVisible(0);
        std::vector<Reference<XInterface>> accessible_grid;
        contain([&] { accessible_grid = hold_accessible_grid(controls_); });
        as<css::lang::XComponent>(dialog_)->dispose();
        if (preview_) {
            preview_->close();
        }
    }

    View view_;
    std::unique_ptr<Draft> draft_;
    Reference<css::awt::XDialog> dialog_;
    Controls controls_;
    rtl::Reference<CodeField> field_;
    Reference<css::document::XDocumentEventBroadcaster> events_;
    Reference<css::document::XDocumentEventListener> listener_;
    std::unique_ptr<PreviewPane> preview_;
    std::unique_ptr<DraftPanel> panel_;
    std::unique_ptr<CellPicker> picker_;
    bool is_busy_ = false; // a question lets the main loop run
    bool is_asking_ = false;
    bool is_closed_ = false;
};

std::shared_ptr<Editor> editor_of(const View& view, EditorUse use) {
    const auto found = std::ranges::find_if(
        open_editors(), [&](const auto& other) { return other->view().frame == view.frame && other->use() == use; });
    return found != open_editors().end() ? *found : nullptr;
}

} // namespace
} // namespace pyforcalc::ui::editor

namespace pyforcalc::ui {

void edit_cell(const View& view) {
    if (const auto open = editor::editor_of(view, editor::EditorUse::cells)) {
        open->move_to_active_cell();
    } else {
        std::make_shared<editor::Editor>(view, editor::draft_at(view, view.active_cell()))->open();
    }
}

void edit_script(const View& view) {
    if (const auto open = editor::editor_of(view, editor::EditorUse::script)) {
        open->raise();
    } else {
        std::make_shared<editor::Editor>(view, std::make_unique<editor::ScriptDraft>(view))->open();
    }
}

void edit_code_to_run_once(const View& view) {
    if (const auto open = editor::editor_of(view, editor::EditorUse::one_run)) {
        open->raise();
    } else {
        std::make_shared<editor::Editor>(view, std::make_unique<editor::OnceDraft>(view))->open();
    }
}

bool offer_key_to_editor(const View& view, const css::awt::KeyEvent& key) {
    const auto open = editor::editor_of(view, editor::EditorUse::cells);
    return open && open->take_key(key);
}

void reset_previews(const View& view) {
    for (const auto& open : editor::open_editors()) {
        if (open->view().document().model() == view.document().model()) {
            open->reset_preview();
        }
    }
}

} // namespace pyforcalc::ui
