#pragma once

#include "office/scripts.hpp"
#include "ui/editor/draft.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

// The workbook's initialization script, and whether its cells share a namespace.
class ScriptDraft : public Draft {
public:
    explicit ScriptDraft(View view);

    [[nodiscard]] std::string title() const override { return "Initialization Script"; }
    [[nodiscard]] const std::u16string& code() const override { return opened_.initialization; }
    [[nodiscard]] bool has_changes() const override { return is_shared_ != opened_.shared_namespace; }
    Rehearsal rehearse(const std::u16string& code) override;
    bool save(const std::u16string& code, const Confirm& confirm) override;

    [[nodiscard]] bool is_shared() const { return is_shared_; }
    void share(bool is_shared) { is_shared_ = is_shared; }
    // Why the stored script can't be read.
    [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

private:
    View view_;
    calc::Scripts opened_;
    std::optional<std::string> fault_;
    bool is_shared_ = false;
};

} // namespace pyforcalc::ui::editor
