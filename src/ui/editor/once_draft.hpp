#pragma once

#include "ui/editor/draft.hpp"
#include "ui/editor/preview.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

// Code that runs as a script, and is no part of the workbook.
class OnceDraft : public Draft {
public:
    // It starts with the code that was last kept.
    explicit OnceDraft(View view);

    [[nodiscard]] std::string title() const override { return "Run Code Once"; }
    [[nodiscard]] std::optional<calc::Position> position() const override { return std::nullopt; }
    [[nodiscard]] const std::u16string& code() const override { return code_; }
    [[nodiscard]] bool has_changes() const override { return false; }
    // Both refuse.
    Rehearsal rehearse(const std::u16string& code) override;
    bool save(const std::u16string& code, const Confirm& confirm) override;

    // For the next such draft, until the office ends.
    static void keep(std::u16string code);
    // Changes the workbook, and waits for the end.
    [[nodiscard]] Preview run(const std::u16string& code) const;

private:
    View view_;
    std::u16string code_;
};

} // namespace pyforcalc::ui::editor
