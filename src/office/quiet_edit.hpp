#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

// While one lives, edits don't mark the document modified, and are painted together. They work in a read-only
// document too. If anything was edited, volatile formulas are out of date afterwards.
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
    Any could_change_read_only_;
    bool could_set_modified_;
};

} // namespace pyforcalc::calc
