#pragma once

#include "edit/block_entry.hpp"

#include <map>

namespace pyforcalc::calc {

// Cells by the key of their number format.
using FormatAreas = std::map<std::int32_t, std::vector<Block>>;

FormatAreas formats_in(const Document& document, const Block& block);
// Gives cells formats in which their new contents read as the same type. A format that does so already stays. It
// leaves no Undo step.
void format_for_entry(const Reference<XComponentContext>& context, const Document& document, const BlockEntry& entry);

// Calc gives a General cell the format of its formula's result, and that format would outlast the formula: a sum over
// a date would read as a date. So a formula that replaces a date, time or logical starts out General.
class ReplacedFormats {
public:
    // Before the cells are cleared.
    ReplacedFormats(const Reference<XComponentContext>& context, const Document& document, const BlockEntry& entry);

    // Neither leaves an Undo step. Call the second once the formulas are computed.
    void take_off() const;
    void put_back_those_that_fit() const;

private:
    Reference<XComponentContext> context_;
    Document document_;
    std::map<Position, std::int32_t> keys_;
};

// Widens columns of the usual width whose computed dates and times would show as ###. That joins the last Undo step.
void widen_for_dates(const Reference<XComponentContext>& context, const Document& document, const Block& block);

} // namespace pyforcalc::calc
