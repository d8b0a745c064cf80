#pragma once

#include "code_file/section.hpp"

#include <filesystem>
#include <string_view>
#include <vector>

namespace pyforcalc::code_file {

std::string text_of(const std::vector<Section>& sections);

// Both throw BadCodeFile.
std::vector<Section> sections_in(std::string_view text);
std::string read_code_file(const std::filesystem::path& file);

} // namespace pyforcalc::code_file
