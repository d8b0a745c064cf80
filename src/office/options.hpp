#pragma once

// A workbook's option for missing values, and the options that its worker gets with the scripts.

#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>

#include <array>
#include <filesystem>

namespace pyforcalc::calc {

// What a missing value in a table becomes.
enum class MissingValues : std::uint8_t { unset, blank, num, na };

// As macros and records name them, in the same order.
inline constexpr std::array<std::string_view, 4> missing_values_names{"", "blank", "#NUM!", "#N/A"};

std::string_view name_of(MissingValues choice);
// Throws std::invalid_argument for any other name.
MissingValues missing_values_named(std::string_view name);

// Throws kernel::Refusal if what is stored is damaged, or of a later version.
MissingValues read_missing_values(const Reference<css::beans::XPropertySet>& document);
// Replaces what is stored, damaged or not; `unset` leaves no property behind. Throws kernel::Refusal, and changes
// nothing, if a later version is stored.
void write_missing_values(const Reference<css::beans::XPropertySet>& document, MissingValues choice);

// Whether the workbook came from Python in Excel. It then keeps Excel's rules, and goes back in Excel's format.
bool follows_excel(const Reference<css::beans::XPropertySet>& document);
void set_follows_excel(const Reference<css::beans::XPropertySet>& document, bool follows);

// The lines under "Options" in docs/internals/wire-format.md, for a worker that will run `script`. Empty if there is
// nothing to say. The worker imports modules from the folder, so that must be empty unless the workbook is trusted.
std::u16string worker_options(const Reference<css::beans::XPropertySet>& document, std::u16string_view script,
                              const std::filesystem::path& folder_if_trusted);

} // namespace pyforcalc::calc
