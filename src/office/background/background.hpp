#pragma once

#include "office/background/call_queue.hpp"
#include "office/background/code_uses.hpp"
#include "office/background/placeholder.hpp"
#include "office/background/progress.hpp"

#include <rtl/ref.hxx>

namespace pyforcalc::calc {

class Office;

// Runs one workbook's calls, and lets the slow ones go on while the user works. Their cells get a placeholder. A
// recall has Calc compute those cells again: each finds its outcome by code and arguments, or waits on, and a call
// that none asks for is dropped. There is no thread; the owner polls.
class Background {
public:
    // `on_busy` asks for polls, until is_busy() is false again.
    Background(Office& office, const Document& document, Session& session, std::function<void()> on_busy);

    // Null if the cell must wait; `call` may then have been moved from.
    kernel::OutcomePtr answer(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile = {});
    // Tell it of each answer that a cell gets, from wherever.
    void note_answer(const kernel::AnsweredCall& call);
    // The value for a cell that must wait.
    Any placeholder();
    // For a range's handle, just made.
    bool may_hold_placeholder(std::u16string_view handle);

    [[nodiscard]] bool is_busy() const { return placeholder_.is(); }
    void note_edit();
    // The main loop has had its turn.
    void renew_allowance();
    void keep_in_foreground(bool keeps) { keeps_in_foreground_ = keeps; }

    void poll();
    [[nodiscard]] std::chrono::milliseconds time_to_next_poll() const;
    // Waits until no cell does. Set Office::awaits_python first.
    void finish();
    // After the worker was ended: the waiting cells will call anew.
    void forget_calls();
    void close();

private:
    struct Recall;
    // What is known since the first cell began to wait.
    struct Wait {
        platform::Deadline start = platform::Clock::now();
        platform::Deadline next_recall{};
        std::size_t calls_ended = 0;
        std::optional<CodeUses> uses{};
        std::set<kernel::CallKey> fetched{};
        int repeats = 0;
        bool was_edited = false;
        bool is_restless = false; // cells never ask for the same call twice, so they must get their answers at once
    };

    kernel::OutcomePtr run_now(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile);
    bool can_defer();
    [[nodiscard]] bool is_recall_due() const;
    void recall();
    Recall prepare_recall(bool is_automatic);
    void judge(const Recall& recall);
    void show_progress();

    Office& office_;
    const Document& document_;
    Session& session_;
    std::function<void()> on_busy_;
    CallQueue queue_;
    Progress progress_;
    rtl::Reference<Placeholder> placeholder_; // null unless a cell has been given it
    std::unique_ptr<Wait> wait_;
    Recall* recall_ = nullptr;
    platform::Clock::duration allowance_; // how much longer calls may hold up the window
    std::optional<bool> is_for_a_person_;
    // A recall repeats the calls that a formula made before the one that waits. They are among these.
    std::deque<kernel::AnsweredCall> last_answers_;
    std::vector<kernel::AnsweredCall> answers_before_waits_;
    std::set<std::u16string, std::less<>> sound_ranges_;
    bool keeps_in_foreground_ = false;
    bool is_polling_ = false;
};

} // namespace pyforcalc::calc
