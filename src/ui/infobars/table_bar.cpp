#include "ui/infobars/table_bar.hpp"

#include "office/listeners.hpp"
#include "workbook/office.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/short_tables.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/InfobarType.hpp>
#include <com/sun/star/frame/XInfobarProvider.hpp>

namespace pyforcalc::ui {
namespace {

class TableBar {
public:
    explicit TableBar(const View& view)
        : view_(view), bars_(as<css::frame::XInfobarProvider>(view.frame->getController())),
          settling_(calc::follow_settling(view.document().model(), [this] { update(); })) {
        update();
    }

private:
    // A bar that the user has closed stays away until the tables change, or Python reads another.
    void update() {
        auto tables = calc::short_tables(view_.document());
        const bool is_python_there = calc::Office::get(view_.context)->has_workbook(view_.document().model());
        const auto read = is_python_there ? view_.workbook()->session().tables_read().size() : 0;
        if (std::exchange(tables_read_, read) == read && tables == tables_) {
            return;
        }
        tables_ = std::move(tables);
        const OUString id("org.pyforcalc.table");
        if (bars_->hasInfobar(id) != 0) {
            bars_->removeInfobar(id);
        }
        if (const auto readings = calc::readings_of(view_.document(), tables_); !readings.empty()) {
            const css::beans::StringPair button("Extend the Table", "org.pyforcalc:ExtendTable");
            bars_->appendInfobar(id, "Python misses a row.", from_utf8(readings.front().table.describe() + "."),
                                 css::frame::InfobarType::WARNING, {&button, 1}, 1);
        }
    }

    View view_;
    Reference<css::frame::XInfobarProvider> bars_;
    std::vector<calc::ShortTable> tables_;
    std::size_t tables_read_ = 0;
    std::shared_ptr<void> settling_;
};

} // namespace

void attach_table_bar(const View& view) {
    view.frame->getController()->addEventListener(
        calc::on_disposing([bar = std::make_shared<TableBar>(view)]() mutable { bar.reset(); }));
}

void extend_short_table(const View& view) {
    const auto document = view.document();
    if (const auto readings = calc::readings_of(document, calc::short_tables(document)); !readings.empty()) {
        // So that the user sees what it has taken in.
        view.select(calc::extend(document, readings.front().table));
    }
}

} // namespace pyforcalc::ui
