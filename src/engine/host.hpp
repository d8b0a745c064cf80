#pragma once

// What the engine needs besides the sheets. The unit tests pass in fakes, and with them a clock of their own.

#include "formula/address.hpp"
#include "kernel/kernel.hpp"

#include <functional>
#include <map>
#include <set>

namespace pyforcalc::engine {

// One workbook's Python.
class Runner {
public:
    virtual ~Runner() = default;

    // As in kernel::Kernel: nothing if Python is still at work at `pause`.
    virtual std::optional<kernel::Outcome> run_until(platform::Deadline pause, const codec::Call& call,
                                                     const kernel::Meanwhile& meanwhile) = 0;
    virtual std::optional<kernel::Outcome> resume_until(platform::Deadline pause, const codec::Call& call) = 0;
    // As Kernel::ask. No call may be paused.
    virtual kernel::Outcome ask(const codec::ServiceRequest& request) = 0;
    // Null unless the initialization script has run, and has such a function.
    [[nodiscard]] virtual const kernel::ScriptFunction* function_named(std::u16string_view name) const = 0;
    // Whether the call may run beside others. If so, the next two work as in kernel::Kernel.
    [[nodiscard]] virtual bool is_parallel(const codec::Call& call) const = 0;
    virtual std::shared_ptr<kernel::PooledCall> start_in_pool(std::shared_ptr<const codec::Call> call) = 0;
    // False if the pool's calls are to be cancelled.
    virtual bool await_pool(platform::Deadline pause) = 0;
    // During `work`, running code is interrupted and no other is started.
    virtual void cancelling(const std::function<void()>& work) = 0;
    virtual void end_round() = 0;
    [[nodiscard]] virtual std::u16string initialization_script() const = 0;

    // True for text with a handle's form that stands for nothing, such as one from a saved file.
    [[nodiscard]] virtual bool is_stale_handle(std::u16string_view text) const = 0;
    // True if, since the last time, a handle was made or a stale one was passed as an argument.
    virtual bool take_handle_news() = 0;
    // Frees every other handle.
    virtual void keep_only(const std::set<std::u16string>& texts) = 0;
};

struct Progress {
    std::string text;
    std::int32_t percent = 0;
};

// One for each call of a formula, in the order of FormulaText::calls. Absent where it isn't known.
using CallResults = std::vector<std::optional<codec::Result>>;

// What the workbook's file holds for a formula.
struct SavedFormula {
    codec::Result shown;
    CallResults inner{}; // of the calls that are only a part of it
};

// The office around the workbook.
class Host {
public:
    virtual ~Host() = default;

    [[nodiscard]] virtual platform::Deadline now() const = 0;
    [[nodiscard]] virtual bool spills_are_enabled() const = 0;
    // Runs `work`, and reports what it throws in place of passing it on.
    virtual void contain(const std::function<void()>& work) = 0;
    // For the formulas that fill these blocks. Nothing unless the workbook is still as it was loaded.
    virtual std::optional<std::map<formula::Position, SavedFormula>>
    saved_formulas(const std::vector<formula::Block>& blocks) = 0;

    // False in a headless office, and while a macro, a save or the like is known to be waiting for final values.
    [[nodiscard]] virtual bool allows_background() const = 0;
    // From inside a call: whether whoever is asking can do with a placeholder for now. This is slow.
    [[nodiscard]] virtual bool caller_accepts_placeholder() const = 0;
    // Puts each cell that holds a placeholder out of date.
    virtual void recall_waiting_cells() = 0;
    // Nothing hides it. The main loop may run meanwhile.
    virtual void show_progress(const std::optional<Progress>& progress) = 0;
};

} // namespace pyforcalc::engine
