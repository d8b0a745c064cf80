#pragma once

#include "cli/console.hpp"
#include "cli/private_office.hpp"

namespace pyforcalc::cli {

struct BookArguments {
    std::filesystem::path book;
    bool trust = false;
    bool runs_code = true;
};

// A workbook in a private office, with its progress on the console.
class OpenBook {
public:
    // Throws BadInput if it can't be opened.
    OpenBook(const BookArguments& arguments, Console& console, const platform::StopSignals& signals,
             const platform::ScratchFolder* output_folder = nullptr);

    [[nodiscard]] const std::vector<std::string>& sheets() const { return sheets_; }
    // Computes every formula again, and gives {failures, notes}.
    Json recalculate();
    Json ask(const Json& request);
    // The same, but a refusal is BadInput, and starts with `failure`.
    Json ask_about_file(const Json& request, const std::string& failure);

private:
    Console& console_;
    std::optional<PrivateOffice> office_;
    std::vector<std::string> sheets_;
};

// Takes what `recalculate` gave, and returns how many cells failed.
std::size_t print_failures_and_notes(Console& console, const Json& calculation);

} // namespace pyforcalc::cli
