#pragma once

#include "office/document.hpp"

#include <filesystem>

namespace pyforcalc::calc {

// Calc's own CSV filter rounds to 15 digits and writes numbers and dates in the machine's locale.
void write_csv(const Document& document, std::int32_t sheet, const std::filesystem::path& file);
void write_csv(const Document& document, const Block& block, const std::filesystem::path& file);

} // namespace pyforcalc::calc
