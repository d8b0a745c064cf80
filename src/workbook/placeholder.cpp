#include "workbook/placeholder.hpp"

#include <utility>

namespace pyforcalc::calc {

// Calc shows #N/A until it is told a value. Telling it one here would repaint in the middle of its calculation.
void Placeholder::addResultListener(const Reference<css::sheet::XResultListener>& listener) {
    contain([&] { listeners_.push_back(listener); });
}

void Placeholder::removeResultListener(const Reference<css::sheet::XResultListener>& listener) {
    std::erase(listeners_, listener);
}

void Placeholder::recall() {
    for (const auto& listener : std::exchange(listeners_, {})) {
        listener->modified({static_cast<css::sheet::XVolatileResult*>(this), Any()});
    }
}

} // namespace pyforcalc::calc
