#include "ui/sidebar/overview.hpp"

#include "ui/screen_reader.hpp"
#include "ui/selection.hpp"
#include "ui/sidebar/call_typing.hpp"
#include "ui/sidebar/workbook_options.hpp"

#include <com/sun/star/awt/Key.hpp>
#include <com/sun/star/awt/MouseButton.hpp>
#include <com/sun/star/awt/XListBox.hpp>
#include <cppuhelper/implbase2.hxx>
#include <rtl/ref.hxx>

#include <algorithm>
#include <utility>

namespace pyforcalc::ui {
namespace {

class LineListener : public cppu::WeakImplHelper2<css::awt::XKeyListener, css::awt::XMouseListener> {
public:
    using Reaction = std::function<void()>;

    explicit LineListener(const std::function<Reaction(ListInput)>& reaction_to)
        : on_enter_(reaction_to(ListInput::enter)), on_other_key_(reaction_to(ListInput::other_key)),
          on_click_(reaction_to(ListInput::click)), on_double_click_(reaction_to(ListInput::double_click)) {}

    void SAL_CALL keyPressed(const css::awt::KeyEvent& event) override {
        const bool is_enter = event.KeyCode == css::awt::Key::RETURN && event.Modifiers == 0;
        contain(is_enter ? on_enter_ : on_other_key_);
    }
    void SAL_CALL mouseReleased(const css::awt::MouseEvent& event) override {
        if (event.Buttons == css::awt::MouseButton::LEFT) {
            contain(event.ClickCount == 1 ? on_click_ : on_double_click_);
        }
    }
    void SAL_CALL keyReleased(const css::awt::KeyEvent& /*event*/) override {}
    void SAL_CALL mousePressed(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL mouseEntered(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL mouseExited(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    Reaction on_enter_;
    Reaction on_other_key_;
    Reaction on_click_;
    Reaction on_double_click_;
};

} // namespace

Overview::Overview(View view, Controls controls, std::function<void()> on_surveyed)
    : view_(std::move(view)), controls_(std::move(controls)),
      survey_(
          view_.context, view_.document(), std::move(on_surveyed),
          [this](const engine::PyFormula& cell) { return tab_ == Tab::cells && has_notes(view_, cell); },
          [this](const calc::Formula& formula) {
              if (tab_ == Tab::variables || tab_ == Tab::functions) {
                  names_.add(*view_.workbook(), formula);
              }
          }) {
    name_for_screen_readers(controls_, id_of(Tab::cells), "Python cells");
    name_for_screen_readers(controls_, id_of(Tab::variables), "Python variables");
    name_for_screen_readers(controls_, id_of(Tab::functions), "Python functions");
    show_tab(controls_, tab_);
}

// Some controls call without the office's lock.
template <typename Work>
std::function<void()> Overview::calling(Work work) {
    return view_.posting([weak = weak_from_this(), work] {
        if (const auto self = weak.lock()) {
            work(*self);
        }
    });
}

void Overview::listen() {
    for (const auto tab : tabs) {
        controls_.on_press(id_of(tab) + "_tab", calling([tab](Overview& self) { self.open(tab); }));
        if (tab == Tab::options) {
            continue;
        }
        controls_.on_choice(id_of(tab), calling([](Overview& self) { self.note_choice(); }));
        const rtl::Reference listener(
            new LineListener([&](ListInput input) { return calling([input](Overview& self) { self.take(input); }); }));
        controls_.at<css::awt::XWindow>(id_of(tab))->addKeyListener(listener.get());
        controls_.at<css::awt::XWindow>(id_of(tab))->addMouseListener(listener.get());
    }
    for (const auto* id : {"shared", "missing"}) {
        controls_.on_choice(from_utf8(id),
                            calling([](Overview& self) { store_workbook_options(self.view_, self.controls_); }));
    }
    controls_.on_press("script", calling([](Overview& self) { self.run_command("EditScript"); }));
    controls_.on_press("trust", calling([](Overview& self) { self.run_command("Trust"); }));
}

void Overview::take_keyboard() const {
    controls_.at<css::awt::XWindow>(id_of(tab_) + "_tab")->setFocus();
}

void Overview::open(Tab tab) {
    tab_ = tab;
    show_tab(controls_, tab_);
    if (tab_ == Tab::options) {
        show_workbook_options(view_, controls_);
    } else {
        controls_.set("count", "Label", Any(from_utf8(listings_.at(static_cast<std::size_t>(tab_)).count)));
    }
    survey();
}

void Overview::survey() {
    is_stale_ = true;
    names_ = {};
    survey_.start();
}

void Overview::refresh(const calc::Position& selected) {
    if (is_stale_ && survey_.findings() != nullptr) {
        is_stale_ = false;
        if (tab_ == Tab::options) {
            show_workbook_options(view_, controls_);
        } else if (tab_ == Tab::cells) {
            show(listing_of_cells(view_, *survey_.findings()));
        } else {
            const auto names = names_.names(*view_.workbook());
            show(tab_ == Tab::variables ? listing_of_variables(view_.document(), names.variables)
                                        : listing_of_functions(view_.document(), names.functions));
        }
    }
    if (tab_ == Tab::cells) {
        mark(selected);
    }
}

void Overview::show(Listing listing) {
    Sequence<OUString> texts(static_cast<sal_Int32>(listing.lines.size()));
    std::ranges::transform(listing.lines, texts.getArray(), &Listing::Line::text);
    // The same again would lose the scroll position.
    if (controls_.get(id_of(tab_), "StringItemList") != Any(texts)) {
        controls_.set(id_of(tab_), "StringItemList", Any(texts));
    }
    controls_.set("count", "Label", Any(from_utf8(listing.count)));
    listings_.at(static_cast<std::size_t>(tab_)) = std::move(listing);
}

// Through the model, which tells no listener.
void Overview::mark(const calc::Position& selected) {
    const auto& lines = listings_.at(static_cast<std::size_t>(Tab::cells)).lines;
    const auto found =
        std::ranges::find_if(lines, [&](const auto& line) { return std::ranges::binary_search(line.cells, selected); });
    const auto index = static_cast<sal_Int16>(found - lines.begin());
    controls_.set("cells", "SelectedItems", Any(Sequence<sal_Int16>(&index, found == lines.end() ? 0 : 1)));
}

const Listing::Line* Overview::chosen_line() const {
    const auto& lines = listings_.at(static_cast<std::size_t>(tab_)).lines;
    const auto index = lines.empty() ? -1 : controls_.at<css::awt::XListBox>(id_of(tab_))->getSelectedItemPos();
    return index >= 0 && std::cmp_less(index, lines.size()) ? &lines[static_cast<std::size_t>(index)] : nullptr;
}

void Overview::go_to_choice() const {
    if (const auto* line = chosen_line(); line != nullptr && !line->cells.empty()) {
        view_.select({.first = line->cells.front()});
    }
}

void Overview::note_choice() {
    has_new_choice_ = true;
    // The arrow keys must not take the cursor from the cell that a call is meant for.
    if (tab_ != Tab::functions) {
        go_to_choice();
        controls_.at<css::awt::XWindow>(id_of(tab_))->setFocus(); // another sheet takes the keyboard as it shows
    }
}

void Overview::take(ListInput input) {
    // A click on a line first chooses it. One on the scroll bar, or below the last line, doesn't.
    const bool is_on_a_line = std::exchange(has_new_choice_, false);
    if (input == ListInput::enter || (input == ListInput::click && is_on_a_line)) {
        use_choice(input == ListInput::enter);
    } else if (input == ListInput::double_click && is_editing(view_)) {
        view_.frame->getComponentWindow()->setFocus(); // the first click has begun a call there
    }
}

void Overview::use_choice(bool is_by_key) const {
    const auto* line = chosen_line();
    if (line == nullptr) {
        return;
    }
    if (!line->call.isEmpty()) {
        type_call_of(view_, OUString(line->call));
    } else if (line->cells.empty()) {
        run_command("EditScript");
    } else {
        go_to_choice();
        if (is_by_key) {
            view_.frame->getComponentWindow()->setFocus();
        }
    }
}

void Overview::run_command(const OUString& command) const {
    // So that the keyboard returns to the sheet when the command's window closes.
    view_.frame->getComponentWindow()->setFocus();
    view_.dispatch("org.pyforcalc:" + command);
}

} // namespace pyforcalc::ui
