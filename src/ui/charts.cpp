#include "ui/charts.hpp"

#include "office/chart_refresh.hpp"
#include "office/listeners.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui {

void keep_charts_current(const View& view) {
    auto following = calc::follow_settling(view.document().model(), [view, was_waiting = false]() mutable {
        const bool is_waiting = view.workbook()->is_calculating();
        if (std::exchange(was_waiting, is_waiting) && !is_waiting) {
            calc::refresh_charts(view.document(), calc::Redraw::changed);
        }
    });
    view.frame->getController()->addEventListener(calc::on_disposing([following]() mutable { following.reset(); }));
}

} // namespace pyforcalc::ui
