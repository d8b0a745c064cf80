#include "chat/tools/python_cells.hpp"
#include "chat/tools/table_json.hpp"
#include "edit/address.hpp"
#include "office/strings.hpp"
#include "workbook/trial.hpp"

namespace pyforcalc::chat {
namespace {

constexpr std::size_t longest_output = 8'000;
constexpr std::size_t longest_traceback = 4'000;
constexpr std::size_t longest_lone_text = 12'000;
constexpr std::size_t most_picture_bytes = 8 * kernel::megabyte;

void put_trial_value(ToolReply& reply, calc::TrialOutcome& outcome, std::int32_t null_date) {
    if (const auto* failure = std::get_if<codec::Failure>(&outcome.result)) {
        reply.error = failure->message.empty() ? "The code failed" : shortened(failure->message, longest_traceback);
        if (!failure->traceback.empty()) {
            reply.value["traceback"] = shortened(failure->traceback, longest_traceback);
        }
    } else if (auto* image = std::get_if<codec::Image>(&outcome.result)) {
        if (image->format == codec::ImageFormat::png) {
            outcome.figures.push_back(std::move(image->bytes));
        } else {
            ++outcome.figures_left_out;
        }
    } else if (const CellTable table(std::move(outcome.result), null_date); table.rows() > 1 || table.columns() > 1) {
        reply.value["table"] = preview_of(table, "For the rest, return a slice or a summary, or put the code in a cell "
                                                 "and page through it with read_range.");
    } else {
        reply.value["value"] = table.value(0, 0, {.longest = longest_lone_text});
        reply.value["type"] = table.column_type(0, 0, 1);
        if (has_cut_text(reply.value)) {
            add_note(reply.value, "The text is cut; return a slice of it for the rest.");
        }
    }
}

void put_trial_figures(ToolReply& reply, calc::TrialOutcome& outcome) {
    std::size_t bytes = 0;
    for (auto& figure : outcome.figures) {
        if (bytes + figure.size() > most_picture_bytes) {
            ++outcome.figures_left_out;
            continue;
        }
        bytes += figure.size();
        reply.png_pictures.push_back(std::move(figure));
    }
    if (!reply.png_pictures.empty()) {
        reply.value["figures"] = reply.png_pictures.size();
    }
    if (outcome.figures_left_out > 0) {
        add_note(reply.value, "Figures left out: " + std::to_string(outcome.figures_left_out) + ". " +
                                  (outcome.figure_fault.empty() ? "Draw fewer or smaller ones in a call."
                                                                : shortened(outcome.figure_fault, 1'000)));
    }
}

ToolReply reply_of_trial(const calc::Trial& trial, calc::TrialOutcome outcome, bool is_trusted) {
    ToolReply reply{.value = Json::object()};
    put_trial_value(reply, outcome, trial.null_date());
    if (!outcome.output.empty()) {
        reply.value["output"] = shortened(outcome.output, longest_output);
    }
    if (std::cmp_greater(calc::from_utf8(outcome.output).getLength(), longest_output)) {
        add_note(reply.value, "The middle of the output is left out; print less to see it.");
    }
    put_trial_figures(reply, outcome);
    for (const auto& note : outcome.notes) {
        add_note(reply.value, shortened(note, 1'000));
    }
    if (trial.remakes_objects()) {
        add_note(reply.value,
                 "The code of Python cells or of PY.OBJECT ran again for this call, so an object or a variable "
                 "that depends on chance or on a shared namespace may differ from the workbook's.");
    }
    // The kernel's advice is meant for formulas.
    if (!is_trusted && reply.error.find("pyforcalc trust") != std::string::npos) {
        reply.error +=
            " (For run_python, trusting the workbook is not enough: the user must start the server with --trust.)";
    }
    return reply;
}

// Without a `cell`, it follows all that is on the active sheet.
calc::Position place_of_trial(const ToolCall& call) {
    const auto& document = call.workbook.document();
    return call.arguments.contains("cell") ? block_at(document, call.arguments.at("cell").get<std::string>()).first
                                           : document.whole_sheet(active_sheet(document)).last();
}

// Only running the code shows all that it takes from other cells, so it may have to run again with more.
ToolRest run_as_python_cell(const ToolCall& call, const std::shared_ptr<calc::Trial>& trial) {
    return [trial, &office = call.office, open = call.workbook.weak_from_this(), is_cancelled = call.is_cancelled,
            on_main_thread = call.on_main_thread, is_trusted = call.is_trusted] {
        const auto bind = [&] {
            bool has_news = false;
            on_main_thread([&] {
                const auto workbook = open.lock();
                if (!workbook) {
                    throw std::runtime_error("The workbook was closed");
                }
                workbook->settle();
                has_news = trial->bind(office, *workbook);
            });
            return has_news;
        };
        constexpr int most_runs = 4;
        trial->read_code(is_cancelled);
        bind();
        auto outcome = trial->run(is_cancelled);
        for (int runs = 1; runs < most_runs && !is_cancelled() && bind(); ++runs) {
            outcome = trial->run(is_cancelled);
        }
        return reply_of_trial(*trial, std::move(outcome), is_trusted);
    };
}

} // namespace

ToolRest run_python(const ToolCall& call) {
    call.workbook.settle();
    const auto code = calc::from_utf8(call.arguments.at("code").get<std::string>());
    calc::TrialRequest request{.code = std::u16string(calc::view_of(code)), .is_trusted = call.is_trusted};
    if (kind_of_code(call) != CodeKind::formula_with_data) {
        request.cell = {.position = place_of_trial(call)};
        return run_as_python_cell(call, std::make_shared<calc::Trial>(call.office, call.workbook, std::move(request)));
    }
    for (const auto& address : call.arguments.value("ranges", Json::array())) {
        request.arguments.emplace_back(block_at(call.workbook.document(), address.get<std::string>()));
    }
    const auto trial = std::make_shared<calc::Trial>(call.office, call.workbook, std::move(request));
    return [trial, is_cancelled = call.is_cancelled, is_trusted = call.is_trusted] {
        return reply_of_trial(*trial, trial->run(is_cancelled), is_trusted);
    };
}

} // namespace pyforcalc::chat
