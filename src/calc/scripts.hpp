#pragma once

// What a workbook stores besides its formulas, in its user-defined properties. docs/scripts.md gives the format.

#include "calc/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>

#include <string>

namespace pyforcalc::calc {

struct Scripts {
    std::u16string initialization;
    bool shared_namespace = false;

    bool operator==(const Scripts&) const = default;
};

// The defaults if nothing is stored. Throws kernel::Refusal if what is stored is damaged, or of a later version.
Scripts read_scripts(const Reference<css::beans::XPropertySet>& document);

// Replaces what is stored, damaged or not; the defaults leave no property behind. Throws kernel::Refusal, and changes
// nothing, if a later version is stored.
void write_scripts(const Reference<css::beans::XPropertySet>& document, const Scripts& scripts);

} // namespace pyforcalc::calc
