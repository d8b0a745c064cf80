#pragma once

#include "cli/failure.hpp"
#include "cli/open_book.hpp"

namespace pyforcalc::cli {

enum class CheckOutput : std::uint8_t { text, json, context };

Status check(const BookArguments& arguments, CheckOutput output, const platform::StopSignals& signals);

// Sets the fields of one of the workbook's cards, and prints it. Null takes a field away.
Status annotate_card(const std::filesystem::path& book, const std::string& id, const Json& fields);

} // namespace pyforcalc::cli
