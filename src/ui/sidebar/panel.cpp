#include "ui/sidebar/panel.hpp"

#include "edit/block_entry.hpp"
#include "office/scoped.hpp"
#include "office/sheets/call_arguments.hpp"
#include "ui/sidebar/panel_layout.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/awt/FontWeight.hpp>
#include <com/sun/star/frame/XController2.hpp>
#include <com/sun/star/sheet/XArrayFormulaRange.hpp>
#include <com/sun/star/ui/XDeck.hpp>
#include <com/sun/star/ui/XSidebarProvider.hpp>
#include <cppuhelper/implbase1.hxx>

#include <utility>

namespace pyforcalc::ui {
namespace {

class PanelSelectionListener : public cppu::WeakImplHelper1<css::view::XSelectionChangeListener> {
public:
    explicit PanelSelectionListener(std::function<void()> react) : react_(std::move(react)) {}
    void SAL_CALL selectionChanged(const css::lang::EventObject& /*event*/) override { contain(react_); }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    std::function<void()> react_;
};

void type_error_arguments(const calc::Document& document, const calc::Formula& formula) {
    calc::check_editable(document, formula.block);
    const auto typed = calc::with_errors_typed(document, formula);
    const auto undo = document.undo_manager();
    undo->enterUndoContext("Use PY.RANGE");
    const calc::AtExit leave([&] { undo->leaveUndoContext(); });
    if (typed.is_array) {
        as<css::sheet::XArrayFormulaRange>(document.range(typed.block))->setArrayFormula(from_utf16(typed.text));
    } else {
        document.cell(typed.block.first)->setFormula(from_utf16(typed.text));
    }
}

std::vector<std::weak_ptr<Panel>>& listening_panels() {
    static std::vector<std::weak_ptr<Panel>> panels;
    return panels;
}

} // namespace

Panel::Panel(View view, const Reference<css::awt::XWindow>& window)
    : view_(std::move(view)), window_(window), controls_(window),
      selection_(as<css::view::XSelectionSupplier>(view_.frame->getController())),
      alarm_(view_.context, [this] { shared_from_this()->refresh(); }),
      overview_(std::make_shared<Overview>(view_, controls_, [this] { note_selection(); })) {
    for (const auto* id : {"code", "preview", "output", "traceback"}) {
        controls_.use_monospace(from_utf8(id));
    }
    controls_.set("heading", "FontWeight", Any(css::awt::FontWeight::BOLD));
    fill_panel(controls_, page_);
}

Panel::~Panel() {
    contain([&] { sleep(); });
}

std::function<void()> Panel::calling(void (Panel::*method)()) {
    return [weak = weak_from_this(), method] {
        if (const auto self = weak.lock()) {
            (*self.*method)();
        }
    };
}

std::shared_ptr<Panel> Panel::in_sight_of(const View& view) {
    for (const auto& each : listening_panels()) {
        if (auto panel = each.lock();
            panel && panel->selection_ == view.frame->getController() && panel->is_in_sight()) {
            return panel;
        }
    }
    return nullptr;
}

void Panel::listen() {
    std::erase_if(listening_panels(), [](const auto& panel) { return panel.expired(); });
    listening_panels().push_back(weak_from_this());
    selection_listener_ = new PanelSelectionListener(calling(&Panel::note_selection));
    controls_.on_resize(calling(&Panel::lay_out));
    overview_->listen();
    controls_.on_press("edit", view_.posting(calling(&Panel::edit)));
    controls_.on_press("use_range", view_.posting(calling(&Panel::apply_remedy)));
    controls_.on_press("calculate", view_.posting(calling(&Panel::apply_remedy)));
    wake();
}

void Panel::wake() {
    if (!settling_) {
        settling_ = calc::follow_settling(view_.document().model(), calling(&Panel::note_settled));
        selection_->addSelectionChangeListener(selection_listener_);
        note_settled();
    }
}

void Panel::sleep() {
    overview_->stop();
    if (std::exchange(settling_, nullptr)) {
        selection_->removeSelectionChangeListener(selection_listener_);
    }
}

bool Panel::is_in_sight() const {
    const auto sidebar = as<css::frame::XController2>(selection_)->getSidebar();
    return sidebar->isVisible() != 0 &&
           as<css::ui::XDeck>(sidebar->getDecks()->getByName(python_deck))->isActive() != 0;
}

void Panel::note_selection() {
    alarm_.set(std::chrono::milliseconds(40));
}

void Panel::note_settled() {
    overview_->survey();
    note_selection();
}

void Panel::refresh() {
    if (!settling_ || view_.frame->getController() != selection_ || !is_in_sight()) {
        sleep();
        return;
    }
    const auto document = view_.document();
    auto position = view_.active_cell();
    if (const auto formula = document.formula_at(position)) {
        position = formula->block.first;
    }
    position_ = position;
    auto page = page_for(view_, view_.active_cell(), [&](auto code) { return overview_->uses_of(code); });
    if (page != page_) {
        page_ = std::move(page);
        fill_panel(controls_, page_);
        lay_out();
    }
    overview_->refresh(position);
}

void Panel::lay_out() {
    lay_out_panel(controls_, page_, window_->getPosSize());
}

void Panel::edit() {
    // So that the keyboard returns to the sheet when the editor closes.
    view_.frame->getComponentWindow()->setFocus();
    view_.dispatch("org.pyforcalc:EditCell");
}

void Panel::apply_remedy() {
    const auto offered = page_;
    refresh();
    const auto formula = view_.document().formula_at(position_);
    if (!formula || page_.remedy != offered.remedy || page_.heading != offered.heading) {
        return;
    }
    if (page_.remedy == Remedy::calculate_again) {
        view_.workbook()->engine().calculate_again(position_);
        view_.workbook()->settle_unless_slow();
        note_settled();
    } else if (const auto error = error_of([&] { type_error_arguments(view_.document(), *formula); })) {
        view_.warn("The formula wasn't changed: " + *error + ".");
        return;
    }
    // The button is about to go.
    view_.frame->getComponentWindow()->setFocus();
}

} // namespace pyforcalc::ui
