#include "workbook/progress.hpp"

#include "office/strings.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/task/XStatusIndicatorFactory.hpp>

#include <utility>

namespace pyforcalc::calc {

void Progress::show(const Document& document, const std::string& text, std::int32_t percent) {
    const auto controller = as<css::frame::XModel>(document.model())->getCurrentController();
    const auto now = std::chrono::steady_clock::now();
    if (!controller.is() || now < next_change_) {
        return;
    }
    next_change_ = now + std::chrono::seconds(1);
    if (!bar_.is()) {
        bar_ = as<css::task::XStatusIndicatorFactory>(controller->getFrame())->createStatusIndicator();
    }
    const auto bar = bar_;
    // Anew each time, because another bar, such as the one for loading, takes ours away when it ends.
    bar->start(from_utf8(text), 100);
    if (bar_.is()) {
        bar->setValue(percent);
    }
}

void Progress::hide() {
    next_change_ = {};
    if (const auto bar = std::exchange(bar_, {}); bar.is()) {
        bar->end();
    }
}

} // namespace pyforcalc::calc
