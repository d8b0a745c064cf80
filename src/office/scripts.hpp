#pragma once

// What a workbook stores besides its formulas, in its user-defined properties. See docs/reference/scripts.md.

#include "codec/messages.hpp"
#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>

namespace pyforcalc::calc {

using codec::Scripts;

// The defaults if nothing is stored. Throws kernel::Refusal if what is stored is damaged, or of a later version.
Scripts read_scripts(const Reference<css::beans::XPropertySet>& document);

// Replaces what is stored, damaged or not; the defaults leave no property behind. Throws kernel::Refusal, and changes
// nothing, if a later version is stored.
void write_scripts(const Reference<css::beans::XPropertySet>& document, const Scripts& scripts);

} // namespace pyforcalc::calc
