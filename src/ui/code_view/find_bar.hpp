#pragma once

#include "ui/code_view/code_view.hpp"
#include "ui/code_view/key.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::code_view {

// The controls "find...", under the code.
class FindBar {
public:
    // `lay_out` is called when the bar comes or goes.
    FindBar(const View& view, Controls controls, CodeView& code, std::function<void()> lay_out);
    void close() { lifetime_.end(); }

    // Takes the bottom of the area if it is open, and returns the height that it took.
    [[nodiscard]] int place(const css::awt::Rectangle& area) const;
    // Whether the key was one of the bar's.
    bool handle(KeyPress press, bool is_in_code);
    void show_matches();

private:
    [[nodiscard]] std::u16string text_of(const OUString& id) const;
    [[nodiscard]] bool has_focus(const OUString& id) const;
    [[nodiscard]] std::vector<Span> matches() const;
    void open(const OUString& field);
    void hide();
    void select_match_from(std::size_t offset);
    void select_previous();
    void replace();
    void replace_all();

    Controls controls_;
    CodeView& code_;
    std::function<void()> lay_out_;
    Lifetime lifetime_;
    bool is_open_ = false;
};

} // namespace pyforcalc::ui::code_view
