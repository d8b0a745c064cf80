#include "ui/spills/readers.hpp"

#include "office/cell_ranges.hpp"
#include "platform/system.hpp"
#include "ui/selection.hpp"
#include "workbook/office.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/workbook.hpp"

#include <algorithm>
#include <initializer_list>

namespace pyforcalc::ui {
namespace {

bool is_one_of(const OUString& command, std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return command.equalsAscii(name) != 0; });
}

bool reads_the_selection(const OUString& command) {
    return is_one_of(command, {"Copy", "ConvertFormulaToValue", "TextToColumns"});
}

bool reads_any_cells(const OUString& command) {
    return is_one_of(command, {"GoalSeekDialog", "SolverDialog", "TableOperationDialog", "DataSort", "SortAscending",
                               "SortDescending", "DataFilterStandardFilter", "DataFilterSpecialFilter",
                               "DataAreaRefresh", "DataSubTotals", "DataConsolidate", "DataDataPilotRun",
                               "InsertPivotTable", "RecalcPivotTable", "InsertObjectChart", "SamplingDialog"});
}

bool has_selected_errors(const View& view) {
    const auto document = view.document();
    return !is_editing(view) && std::ranges::any_of(selected_blocks(view), [&](const Block& block) {
        return !calc::error_areas(document.range(block)).empty();
    });
}

} // namespace

bool reads_results(const OUString& command) {
    return reads_the_selection(command) || reads_any_cells(command);
}

ResultReaders::ResultReaders(const View& view)
    : view_(view), following_(calc::follow_settling(view.document().model(), [has = has_workbook_] { *has = true; })) {}

void ResultReaders::await_results_for(const OUString& command) const {
    // Another program's call holds no lock. It can ask for `settle` itself.
    if (!reads_results(command) || !platform::is_main_thread() || !*has_workbook_) {
        return;
    }
    const auto workbook = view_.workbook();
    if (!workbook->is_calculating() || (reads_the_selection(command) && !has_selected_errors(view_))) {
        return;
    }
    const auto selected = selected_blocks(view_);
    // Showing or ending progress lets the user go on, and a Paste would then come before its Copy.
    if (reads_the_selection(command)) {
        const auto awaiting = calc::Office::get(view_.context)->await_python();
        workbook->engine().finish_waiting(false);
    }
    workbook->settle();
    if (selected_blocks(view_) != selected) {
        throw std::runtime_error(
            "The selection changed while the command waited for Python, so it wasn't carried out.");
    }
}

} // namespace pyforcalc::ui
