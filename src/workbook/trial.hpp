#pragma once

#include "kernel/kernel.hpp"
#include "office/document.hpp"

#include <map>
#include <vector>

namespace pyforcalc::calc {

class Office;
class Workbook;

struct TrialOutcome {
    codec::Result result;
    std::string output{};
    std::vector<std::string> figures{}; // PNG files: those drawn besides a result that is a picture
    std::size_t figures_left_out = 0;
    std::string figure_fault{}; // why one of those could not be drawn
};

// A typed range, or a plain argument as Calc would pass it.
using TrialArgument = std::variant<Block, Any>;

struct TrialRequest {
    std::u16string code;
    std::vector<TrialArgument> arguments{};
    bool is_trusted = false;
    std::optional<std::u16string> initialization{}; // in place of the workbook's script
};

// Runs code and changes nothing in the workbook. It has a new worker of its own, because even a fresh
// namespace shares modules, their options and their seeds with earlier code.
class Trial {
public:
    static constexpr std::size_t most_figures = 8;

    // Takes all that it needs from the workbook, so make it under the office's lock. A block that is one cell with a
    // handle stands for the handle's value. Trusted code runs outside the sandbox. Throws, with a message for the user.
    Trial(Office& office, Workbook& workbook, TrialRequest request);

    // On any thread, once.
    TrialOutcome run(kernel::IsCancelled is_cancelled);
    // In place of run(), and as often as wanted: asks one of the worker's services, and the worker stays.
    kernel::Outcome ask(const codec::ServiceRequest& request, kernel::IsCancelled is_cancelled);

    [[nodiscard]] std::int32_t null_date() const { return call_.null_date; }
    // An object can't leave the workbook's worker, so the code that made it runs again.
    [[nodiscard]] bool remakes_objects() const { return remakes_objects_; }

private:
    codec::HandleId copy_handle(const kernel::Held& wanted);
    kernel::Outcome ask_gallery(std::u16string request);
    void fetch_figures(TrialOutcome& outcome);

    kernel::Settings settings_;
    kernel::Kernel kernel_;
    codec::Call call_;
    std::map<codec::HandleId, codec::HandleId> copies_; // by the workbook's id
    bool remakes_objects_ = false;
};

} // namespace pyforcalc::calc
