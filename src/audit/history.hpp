#pragma once

#include "audit/canonical_json.hpp"

#include <filesystem>
#include <functional>

namespace pyforcalc::audit {

// What earlier checks of one workbook found: a file in the user's profile, whose format docs/reference/audit.md gives.
class History {
public:
    // `workbook` is a real path.
    History(const std::filesystem::path& user_profile, std::filesystem::path workbook);

    // {cards, declarations} before any check.
    [[nodiscard]] static Json blank();

    // Edits the latest content under a lock, and writes it in one step. Throws std::runtime_error, and leaves the file
    // as it is, if that is damaged, of a later version or can't be written.
    void change(const std::function<void(Json&)>& edit) const;

private:
    [[nodiscard]] Json read() const;

    std::filesystem::path workbook_;
    std::filesystem::path file_;
};

} // namespace pyforcalc::audit
