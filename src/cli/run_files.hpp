#pragma once

#include "platform/scratch_folder.hpp"

#include <filesystem>
#include <optional>
#include <string>

// The two files of `run`, checked before an office is started. Errors are BadInput.
namespace pyforcalc::cli {

// The workbook's absolute path.
std::filesystem::path checked_workbook(const std::filesystem::path& book);

// LibreOffice's name for the format of an output. Empty for those that we write ourselves.
std::string filter_for(const std::filesystem::path& name);

// An output that appears whole or not at all: it is drafted in a hidden folder beside its place, then moved.
// The name "-" stands for CSV on standard output.
class Output {
public:
    enum class Holds : std::uint8_t { workbook, code };

    Output(const std::filesystem::path& name, const std::filesystem::path& workbook, Holds holds = Holds::workbook);

    [[nodiscard]] bool is_standard_output() const { return target_.empty(); }
    // LibreOffice's name for the format.
    [[nodiscard]] const std::string& filter() const { return filter_; }
    [[nodiscard]] const std::filesystem::path& target() const { return target_; }
    [[nodiscard]] const platform::ScratchFolder& draft_folder() const { return *draft_folder_; }
    [[nodiscard]] std::filesystem::path draft() const { return draft_folder_->path() / draft_name_; }
    [[nodiscard]] bool is_open_in_an_office() const;

    void publish() const;

private:
    std::string filter_;
    std::filesystem::path draft_name_;
    std::filesystem::path target_;
    std::optional<platform::ScratchFolder> draft_folder_;
};

} // namespace pyforcalc::cli
