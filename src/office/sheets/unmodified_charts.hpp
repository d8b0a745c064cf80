#pragma once

#include "office/alarm.hpp"
#include "office/document.hpp"

namespace pyforcalc::calc {

// A document counts as modified while one of its charts does. Calc marks a chart so when it redraws it, which it does
// once it is idle after a resize of the chart's cells. This takes that mark away again, and leaves the document's own.
class UnmodifiedCharts {
public:
    UnmodifiedCharts(const Reference<XComponentContext>& context, const Document& document);

    void mark_soon();

private:
    void mark();

    const Document& document_;
    Alarm alarm_;
    bool has_marked_ = false;
};

} // namespace pyforcalc::calc
