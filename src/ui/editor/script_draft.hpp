#pragma once

#include "office/options.hpp"
#include "office/scripts.hpp"
#include "ui/editor/draft.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

// The workbook's initialization script, whether its cells share a namespace, and what missing values become.
class ScriptDraft : public Draft {
public:
    explicit ScriptDraft(View view);

    [[nodiscard]] std::string title() const override { return "Initialization Script"; }
    [[nodiscard]] std::optional<calc::Position> position() const override { return std::nullopt; }
    [[nodiscard]] const std::u16string& code() const override { return opened_.initialization; }
    [[nodiscard]] bool has_changes() const override {
        return is_shared_ != opened_.shared_namespace || missing_ != opened_missing_;
    }
    Rehearsal rehearse(const std::u16string& code) override;
    bool save(const std::u16string& code, const Confirm& confirm) override;

    [[nodiscard]] bool is_shared() const { return is_shared_; }
    void share(bool is_shared) { is_shared_ = is_shared; }
    [[nodiscard]] calc::MissingValues missing_values() const { return missing_; }
    void choose(calc::MissingValues missing) { missing_ = missing; }
    // Why the stored script or option can't be read.
    [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

private:
    View view_;
    calc::Scripts opened_;
    std::optional<std::string> fault_;
    bool is_shared_ = false;
    calc::MissingValues opened_missing_ = calc::MissingValues::unset;
    calc::MissingValues missing_ = calc::MissingValues::unset;
};

} // namespace pyforcalc::ui::editor
