#pragma once

#include "cli/failure.hpp"
#include "cli/open_book.hpp"

namespace pyforcalc::cli {

// To standard output, if there is no `output`.
Status export_code(const std::filesystem::path& book, const std::optional<std::filesystem::path>& output,
                   const platform::StopSignals& signals);

struct ImportArguments {
    BookArguments book;
    std::filesystem::path code;
    std::filesystem::path output;
    bool force = false;
};

Status import_code(const ImportArguments& arguments, const platform::StopSignals& signals);

} // namespace pyforcalc::cli
