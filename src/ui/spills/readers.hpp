#pragma once

// Calc's commands that use the cells' values. A cell that already waits for the background counts as computed, so Calc
// would hand them its #N/A without asking us.

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Commands are named without ".uno:".
bool reads_results(const OUString& command);

// Holds those commands up in one window.
class ResultReaders {
public:
    explicit ResultReaders(const View& view);

    // Call it before any command. If this one could read a waiting cell, it returns once no cell waits.
    void await_results_for(const OUString& command) const;

private:
    View view_;
    // Asking for the Workbook would make one, which a document with no Python can do without.
    std::shared_ptr<bool> has_workbook_ = std::make_shared<bool>(false);
    std::shared_ptr<void> following_;
};

} // namespace pyforcalc::ui
