#pragma once

#include "office/document.hpp"

#include <com/sun/star/task/XStatusIndicator.hpp>

#include <chrono>

namespace pyforcalc::calc {

// The bar in the window's status line. Changing it lets the main loop run, so anything may happen meanwhile.
class Progress {
public:
    void show(const Document& document, const std::string& text, std::int32_t percent);
    void hide();

private:
    Reference<css::task::XStatusIndicator> bar_;
    std::chrono::steady_clock::time_point next_change_; // painting takes Python's time
};

} // namespace pyforcalc::calc
