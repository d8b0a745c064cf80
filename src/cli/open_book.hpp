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
    // With no workbook yet.
    OpenBook(Console& console, const platform::StopSignals& signals, const platform::ScratchFolder* output_folder);
    // Throws BadInput if it can't be opened.
    OpenBook(const BookArguments& arguments, Console& console, const platform::StopSignals& signals,
             const platform::ScratchFolder* output_folder = nullptr);

    // In place of the one that is open. Throws BadInput.
    void open(const BookArguments& arguments);
    // For files that are to go with the office.
    [[nodiscard]] const std::filesystem::path& folder() const { return office_->folder(); }

    [[nodiscard]] const std::vector<std::string>& sheets() const { return sheets_; }
    // Computes every formula again, and gives {failures, notes}.
    Json recalculate();
    // The same after edits, computing only what they have changed.
    Json settle();
    Json ask(const Json& request);
    // The same, but a refusal is BadInput, and starts with `failure`.
    Json ask_about_file(const Json& request, const std::string& failure);

private:
    void start(const platform::StopSignals& signals, const platform::ScratchFolder* output_folder);

    Console& console_;
    std::optional<PrivateOffice> office_;
    std::vector<std::string> sheets_;
};

// Takes what `recalculate` gave, and returns how many cells failed.
std::size_t print_failures_and_notes(Console& console, const Json& calculation);

} // namespace pyforcalc::cli
