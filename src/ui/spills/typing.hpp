#pragma once

#include "office/alarm.hpp"
#include "ui/spills/folded_spills.hpp"

#include <com/sun/star/awt/KeyEvent.hpp>

namespace pyforcalc::ui {

// Typing over a spill's first cell. The spill is folded from the first key until Calc has taken or dropped the entry.
class Typing {
public:
    explicit Typing(const View& view) : view_(view), alarm_(view.context, [this] { finish_if_over(); }) {}

    // Before Calc sees the key.
    void note_key(const css::awt::KeyEvent& key);

private:
    void watch();
    void finish_if_over();

    View view_;
    std::unique_ptr<FoldedSpills> folded_;
    std::int32_t sheet_ = 0;
    calc::Alarm alarm_;
};

} // namespace pyforcalc::ui
