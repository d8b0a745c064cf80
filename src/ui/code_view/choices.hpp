#pragma once

#include "ui/code_view/code_view.hpp"
#include "ui/code_view/key.hpp"
#include "ui/view.hpp"
#include "workbook/code_helper.hpp"

namespace pyforcalc::ui::code_view {

// The list of completions, "code_choices". The arrow keys give it the keyboard, so that a screen reader reads it.
class Choices {
public:
    Choices(const View& view, Controls controls, CodeView& code);
    void close() { lifetime_.end(); }

    [[nodiscard]] bool is_open() const { return !completions_.empty(); }
    void show(std::vector<calc::Advice::Completion> completions, std::size_t replaced_from);
    // After more was typed, until Python has answered.
    void narrow();
    // The code gets the keyboard back.
    void hide();
    // Once another control has the keyboard.
    void drop();
    // Whether the key was one of the list's. Any other goes on to the code.
    bool handle(KeyPress press, bool is_in_list);

private:
    [[nodiscard]] std::u16string_view typed() const;
    void accept();

    Controls controls_;
    CodeView& code_;
    Lifetime lifetime_;
    std::vector<calc::Advice::Completion> completions_;
    std::size_t replaced_from_ = 0;
    bool has_keyboard_ = false;
};

} // namespace pyforcalc::ui::code_view
