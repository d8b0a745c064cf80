#pragma once

#include "ui/code_view/lifetime.hpp"
#include "ui/controls.hpp"
#include "ui/view.hpp"
#include "workbook/code_helper.hpp"

namespace pyforcalc::ui::editor {

// The button "code_offer". It installs what the code imports and Python lacks, or else the library for completions.
class PackageOffer {
public:
    struct Reactions {
        std::function<void()> to_installing;
        // Changes the text of the editor, which holds the initialization script.
        std::function<void(const std::function<std::u16string(std::u16string_view)>&)> edit_script;
        std::function<std::u16string()> script;
    };

    PackageOffer(View view, Controls controls, Reactions reactions);
    void close() { lifetime_.end(); }

    void look_from(const std::optional<calc::CodePlace>& place);
    // Whether the button has changed.
    bool follow(const calc::Advice& advice);
    // Takes the right of the area if there is an offer, and returns the width that it took.
    [[nodiscard]] int place(const css::awt::Rectangle& area) const;

private:
    void accept();

    View view_;
    Controls controls_;
    Reactions reactions_;
    code_view::Lifetime lifetime_;
    bool is_for_script_ = false;
    std::vector<std::string> packages_;
    std::string label_;
};

} // namespace pyforcalc::ui::editor
