#pragma once

#include "ui/spills/readers.hpp"
#include "ui/view.hpp"

#include <com/sun/star/frame/XDispatch.hpp>

namespace pyforcalc::ui {

// One of Calc's commands, made to work, and to show as enabled, where only a spill is in its way.
Reference<css::frame::XDispatch> past_spills(const View& view, const ResultReaders& readers,
                                             const Reference<css::frame::XDispatch>& original);

// F9. With AutoCalculate off, the engine must hear of it even if it calls no Python: Calc passes by a spill that it has
// computed for the screen already, from inputs that were out of date.
inline bool is_recalculation(const OUString& command) {
    return command == "Calculate";
}

} // namespace pyforcalc::ui
