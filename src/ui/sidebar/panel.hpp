#pragma once

#include "ui/controls.hpp"
#include "ui/sidebar/cell_page.hpp"
#include "ui/sidebar/overview.hpp"

#include <com/sun/star/view/XSelectionSupplier.hpp>

namespace pyforcalc::ui {

inline constexpr char python_deck[] = "PythonForCalcDeck"; // NOLINT(*-avoid-c-arrays): UNO takes it as a literal

// Keeps the sidebar's controls in line with one window's selection and workbook.
class Panel : public std::enable_shared_from_this<Panel> {
public:
    Panel(View view, const Reference<css::awt::XWindow>& window);
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
    Panel(Panel&&) = delete;
    Panel& operator=(Panel&&) = delete;
    ~Panel();

    // The one that this window shows, if any.
    static std::shared_ptr<Panel> in_sight_of(const View& view);

    void listen();
    void take_keyboard() const { overview_->take_keyboard(); }
    // Call when the panel may have come into sight. Out of sight it goes to sleep, and follows nothing.
    void wake();

private:
    std::function<void()> calling(void (Panel::*method)());
    void sleep();
    [[nodiscard]] bool is_in_sight() const;
    void note_selection();
    void note_settled();
    void refresh();
    void lay_out();
    void edit();
    void apply_remedy();

    View view_;
    Reference<css::awt::XWindow> window_;
    Controls controls_;
    Reference<css::view::XSelectionSupplier> selection_;
    Reference<css::view::XSelectionChangeListener> selection_listener_;
    std::shared_ptr<void> settling_; // null while asleep
    calc::Alarm alarm_;
    std::shared_ptr<Overview> overview_;
    CellPage page_;
    calc::Position position_; // of the page
};

} // namespace pyforcalc::ui
