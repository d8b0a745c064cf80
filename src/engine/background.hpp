#pragma once

#include "engine/calculation.hpp"
#include "engine/call_queue.hpp"
#include "engine/code_uses.hpp"

namespace pyforcalc::engine {

// Runs one workbook's calls, and lets the slow ones go on while the user works. Their cells get a placeholder. A
// recall has Calc compute those cells again: each finds its outcome by code and arguments, or waits on, and a call
// that none asks for is dropped. The owner polls.
class Background {
public:
    Background(Sheets& sheets, Runner& runner, Host& host, Calculation& calculation);

    // Null if the cell must wait; `call` may then have been moved from.
    OutcomePtr answer(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile = {});
    // Tell it of each answer that a cell gets, from wherever.
    void note_answer(CodeId code, kernel::CallKey key, const OutcomePtr& outcome);
    // Tell it of each placeholder that a cell gets.
    void note_placeholder();
    // For a range's handle, just made: whether an error in the range may only mean that a cell waits.
    bool may_hold_placeholder(std::u16string_view handle, const std::function<bool()>& holds_error);

    [[nodiscard]] bool is_busy() const { return has_placeholders_; }
    void note_edit();
    // The main loop has had its turn.
    void renew_allowance();

    void poll();
    [[nodiscard]] std::chrono::milliseconds time_to_next_poll() const;
    // Waits until no cell does. The host must not allow the background meanwhile.
    void finish(bool shows_progress);
    // For a calculation that nobody else looks into, where the host allows no background. Calls of parallel functions
    // are put off all the same, so that they can run side by side. No cell waits afterwards. True if any did.
    bool using_every_core(const std::function<void()>& calculate);
    // After the worker was ended: the waiting cells will call anew.
    void forget_calls();

private:
    struct Recall;
    struct GivenAnswer {
        CodeId code = 0;
        kernel::CallKey key;
        OutcomePtr outcome;
    };
    // What is known since the first cell began to wait.
    struct Wait {
        platform::Deadline start;
        platform::Deadline next_recall{};
        std::size_t calls_ended = 0;
        std::optional<CodeUses> uses{};
        std::set<kernel::CallKey> fetched{};
        int repeats = 0;
        bool was_edited = false;
        bool is_restless = false; // cells never ask for the same call twice, so they must get their answers at once
    };

    // The parallel calls that have run one by one during using_every_core.
    struct Sharing {
        kernel::Seconds time{};
        std::size_t calls = 0;

        [[nodiscard]] bool pays() const;
    };

    OutcomePtr run_or_share(codec::Call& call, const kernel::Meanwhile& meanwhile);
    OutcomePtr run_now(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile);
    bool can_defer();
    [[nodiscard]] bool is_recall_due() const;
    void recall();
    void compute_waiting_cells(const std::optional<std::vector<Position>>& cells);
    [[nodiscard]] std::vector<Position> cells_that_may_wait() const;
    Recall prepare_recall(bool is_automatic);
    void judge(const Recall& recall);
    void show_progress();

    Sheets& sheets_;
    Runner& runner_;
    Host& host_;
    Calculation& calculation_;
    CallQueue queue_;
    std::unique_ptr<Wait> wait_;
    Recall* recall_ = nullptr;
    std::optional<Sharing> sharing_;
    platform::Clock::duration allowance_; // how much longer calls may hold up the window
    std::optional<bool> caller_accepts_;  // asked once in each turn of the main loop
    // A formula may make other calls before the one that waits, and a recall repeats them. They are among these.
    std::deque<GivenAnswer> last_answers_;
    std::vector<GivenAnswer> answers_before_waits_;
    // The handles of ranges that were read while no cell waited.
    std::set<std::u16string, std::less<>> sound_ranges_;
    bool has_placeholders_ = false;
    bool is_polling_ = false;
};

} // namespace pyforcalc::engine
