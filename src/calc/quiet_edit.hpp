#pragma once

#include "calc/document.hpp"

#include <com/sun/star/document/XUndoManager.hpp>

namespace pyforcalc::calc {

// While one lives, our edits leave no Undo step and don't mark the document modified. They work in a read-only
// document, and reading a cell computes it even if AutoCalculate is off.
class QuietEdit {
public:
    explicit QuietEdit(const Document& document);
    QuietEdit(const QuietEdit&) = delete;
    QuietEdit& operator=(const QuietEdit&) = delete;
    QuietEdit(QuietEdit&&) = delete;
    QuietEdit& operator=(QuietEdit&&) = delete;
    ~QuietEdit();

private:
    Reference<css::beans::XPropertySet> model_;
    Reference<css::document::XUndoManager> undo_;
    Any could_change_read_only_;
    bool could_set_modified_;
    bool was_automatic_;
};

} // namespace pyforcalc::calc
