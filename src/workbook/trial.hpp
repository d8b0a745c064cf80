#pragma once

#include "formula/python_cell.hpp"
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
    std::vector<std::string> notes{};
    std::u16string object_preview{};   // the start of an object cell's object
    std::vector<std::string> dtypes{}; // of the columns of a table that pandas made
};

// A typed range, or a plain argument as Calc would pass it.
using TrialArgument = std::variant<Block, Any>;

// Where code runs as a Python cell, in place of whatever is there.
struct TrialCell {
    Position position;
    bool is_object = false;
};

struct TrialRequest {
    std::u16string code;
    std::vector<TrialArgument> arguments{};
    bool is_trusted = false;
    std::optional<std::u16string> initialization{}; // in place of the workbook's script
    std::optional<TrialCell> cell{};                // then there are no arguments, and Trial::bind must come first
    // The worker stays for the next request. The outcome then has dtypes, and no figures but its result.
    bool keeps_worker = false;
};

// Runs code and changes nothing in the workbook. It has a new worker of its own, because even a fresh
// namespace shares modules, their options and their seeds with earlier code.
class Trial {
public:
    static constexpr std::size_t most_figures = 8;

    // Takes all that it needs from the workbook, so make it under the office's lock. A block that is one cell with a
    // handle stands for the handle's value. Trusted code runs outside the sandbox. Throws, with a message for the user.
    Trial(Office& office, Workbook& workbook, TrialRequest request);
    // The same, for a trial that isn't running. A worker that was kept goes on, with its imports and with the variables
    // that are still the workbook's, unless the script, the trust or the settings have changed.
    void take_up(Office& office, Workbook& workbook, TrialRequest request);
    // On any thread: starts Python and imports the usual libraries, or only some of them once `is_awaited`.
    void warm_up(const kernel::IsCancelled& is_cancelled, const std::function<bool()>& is_awaited);

    // For a Python cell, on any thread: starts Python and has it parse the code, which spares bind() that wait.
    void read_code(kernel::IsCancelled is_cancelled);
    // Gives the value of a formula's argument that only Calc can work out, such as a name for an expression.
    using Evaluate = std::function<Any(std::u16string_view argument)>;
    // For a Python cell, under the office's lock: reads the cells that xl names, and takes the variables that a cell
    // there would get. Running the code may show that it needs more, such as a seed: after run(), this is true if it
    // should run again. Throws, with a message for the user.
    bool bind(Office& office, Workbook& workbook, const Evaluate& evaluate = {});

    // On any thread: once, or once after each bind(). Its texts hold addresses, not marks.
    TrialOutcome run(const kernel::IsCancelled& is_cancelled);
    // In place of run(), and as often as wanted: asks one of the worker's services, and the worker stays.
    kernel::Outcome ask(const codec::ServiceRequest& request, kernel::IsCancelled is_cancelled);

    // For a script, which makes calls of its own in place of run(). The kernel has the workbook's script and access.
    kernel::Kernel& kernel() { return kernel_; }
    [[nodiscard]] const kernel::Settings& settings() const { return settings_; }
    struct Cells {
        codec::Argument argument;
        std::u16string role; // its line in a form
        std::u16string tail; // such as [Units]
    };
    // What xl would read in a Python cell on that sheet. Throws, with a message for the user.
    Cells read_reference(Office& office, Workbook& workbook, std::int32_t sheet, std::u16string_view text);

    [[nodiscard]] std::int32_t null_date() const { return call_.null_date; }
    // An object can't leave the workbook's worker, so the code that made it, or a variable, runs again.
    [[nodiscard]] bool remakes_objects() const { return remakes_objects_; }

private:
    void forget_outdated_copies(Workbook& workbook);
    codec::HandleId copy_handle(const kernel::Held& wanted);
    void add_link(Workbook& workbook, const Position& source, const std::u16string& names);
    void show_addresses(TrialOutcome& outcome) const;
    kernel::Outcome ask_gallery(std::u16string request);
    void fetch_dtypes(TrialOutcome& outcome);
    void fetch_figures(TrialOutcome& outcome);

    kernel::Settings settings_;
    kernel::Kernel kernel_;
    codec::Call call_;
    std::map<codec::HandleId, codec::HandleId> copies_; // by the workbook's id
    bool remakes_objects_ = false;
    bool keeps_worker_ = false;
    std::optional<TrialCell> cell_;
    std::optional<kernel::Outcome> names_reply_;
    std::optional<PythonCell> bound_;
    std::shared_ptr<const kernel::Remarks> last_remarks_;
};

} // namespace pyforcalc::calc
