#include "ui/sidebar/sidebar_command.hpp"

#include "ui/sidebar/panel.hpp"

#include <com/sun/star/frame/XController2.hpp>
#include <com/sun/star/ui/XDeck.hpp>

namespace pyforcalc::ui {
namespace {

// A sidebar that was closed gets its decks a moment after it opens. The visit keeps itself alive until then.
class SidebarVisit : public std::enable_shared_from_this<SidebarVisit> {
public:
    explicit SidebarVisit(View view) : view_(std::move(view)), alarm_(view_.context, [this] { try_again(); }) {}

    void begin() {
        sidebar()->setVisible(1);
        self_ = shared_from_this();
        alarm_.set(pause);
    }

private:
    static constexpr std::chrono::milliseconds pause{30};

    [[nodiscard]] Reference<css::ui::XSidebarProvider> sidebar() const {
        return as<css::frame::XController2>(view_.frame->getController())->getSidebar();
    }

    void try_again() {
        auto self = std::move(self_);
        if (const auto panel = Panel::in_sight_of(view_)) {
            panel->take_keyboard();
            return;
        }
        if (const auto decks = sidebar()->getDecks(); !has_opened_deck_ && decks->hasByName(python_deck) != 0) {
            has_opened_deck_ = true;
            as<css::ui::XDeck>(decks->getByName(python_deck))->activate(1);
        }
        if (--tries_left_ > 0) {
            self_ = std::move(self);
            alarm_.set(pause);
        }
    }

    View view_;
    calc::Alarm alarm_;
    std::shared_ptr<SidebarVisit> self_;
    int tries_left_ = 100;
    bool has_opened_deck_ = false;
};

} // namespace

void go_to_sidebar(const View& view) {
    std::make_shared<SidebarVisit>(view)->begin();
}

} // namespace pyforcalc::ui
