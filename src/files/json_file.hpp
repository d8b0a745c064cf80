#pragma once

#include "office/document.hpp"

#include <filesystem>

namespace pyforcalc::calc {

// The values of blocks, each under the name of its sheet.
void write_json(const Document& document, const std::vector<Block>& blocks, const std::filesystem::path& file);

} // namespace pyforcalc::calc
