#pragma once

#include "office/alarm.hpp"
#include "ui/code_view/choices.hpp"

namespace pyforcalc::ui::code_view {

// Asks Python about the code as it changes, and shows the answers: the fault, the signature and the completions.
class Advisor {
public:
    Advisor(View view, const Controls& controls, CodeView& code, std::function<void()> to_advice);
    void close();

    // Nothing if the text is no Python.
    void look_from(const std::optional<calc::CodePlace>& place);
    // After packages were installed, which only a new Python is sure to see.
    void start_afresh();
    void follow(bool is_text_new);
    void note_mouse();
    void note_lost_focus();
    // Whether the key was one of the advisor's.
    bool handle(KeyPress press, bool is_in_list);
    // The latest, which may be about the code of a moment ago.
    [[nodiscard]] const calc::Advice& advice() const { return advice_; }

private:
    [[nodiscard]] bool invites_completion() const;
    void ask();
    void poll();

    View view_;
    CodeView& code_;
    std::function<void()> to_advice_;
    Choices choices_;
    calc::Alarm alarm_;
    calc::Alarm focus_alarm_;
    std::optional<calc::CodePlace> place_;
    std::unique_ptr<calc::CodeHelper> helper_;
    calc::Advice advice_;
    bool is_typing_ = false; // the last key was a character, or Backspace under an open list
    bool wants_completions_ = false;
    bool wants_signature_ = false;
    bool goes_to_fault_ = false;
};

} // namespace pyforcalc::ui::code_view
