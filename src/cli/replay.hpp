#pragma once

#include "audit/compare.hpp"
#include "cli/failure.hpp"
#include "cli/open_book.hpp"

#include <variant>

namespace pyforcalc::cli {

struct ReplayArguments {
    std::filesystem::path a;
    std::variant<std::filesystem::path, BookArguments> b; // a record, or a workbook to record afresh
    audit::CompareOptions options;
    bool as_json = false;
};

Status replay(const ReplayArguments& arguments, const platform::StopSignals& signals);

} // namespace pyforcalc::cli
