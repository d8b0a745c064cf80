#pragma once

#include "audit/record.hpp"
#include "cli/failure.hpp"
#include "cli/open_book.hpp"

namespace pyforcalc::cli {

struct FreshRecord {
    audit::RecordFiles files;
    std::size_t cells = 0;
    std::size_t failures = 0;
};

// Computes the workbook, and prints the cells that fail.
FreshRecord record_afresh(const BookArguments& arguments, const platform::StopSignals& signals);

Status record(const BookArguments& arguments, const std::filesystem::path& folder,
              const platform::StopSignals& signals);

} // namespace pyforcalc::cli
