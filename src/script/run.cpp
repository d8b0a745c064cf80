#include "script/run.hpp"

#include "office/alarm.hpp"
#include "office/audience.hpp"
#include "office/scoped.hpp"
#include "script/operations.hpp"
#include "ui/controls.hpp"
#include "ui/dialog.hpp"
#include "workbook/long_edit.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/lang/XComponent.hpp>

#include <sstream>

namespace pyforcalc::script {
namespace {

using platform::Clock;
using std::chrono::milliseconds;

constexpr milliseconds before_dialog(400);
constexpr milliseconds between_turns_of_main_loop(40);
constexpr std::size_t longest_request = 4 * kernel::megabyte;
constexpr int deepest_request = 8;

Json parse_request(const std::string& text) {
    if (text.size() > longest_request) {
        throw std::invalid_argument("The request is too long");
    }
    return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
        if (depth > deepest_request) {
            throw std::invalid_argument("The request is nested too deeply");
        }
        return true;
    });
}

// Passes requests and answers between the script and the workbook, until the script ends.
class Exchange {
public:
    Exchange(Office& office, Step& step, const Request& request, Outcome& outcome)
        : step_(step), outcome_(outcome), is_cancelled_(request.is_cancelled),
          trial_(office, step.workbook(), {.code = {}, .is_trusted = request.is_trusted}),
          limits_(kernel::effective_limits(trial_.settings().limits)) {
        outcome_.null_date = trial_.null_date();
        trial_.kernel().cancel_when(is_cancelled_);
        say(request.function.empty() ? Json{{"code", request.code}} : Json{{"function", request.function}});
    }

    // True once the script has ended.
    bool go_on_until(platform::Deadline pause) {
        auto& kernel = trial_.kernel();
        do {
            auto reply = is_paused_ ? kernel.resume_until(std::min(pause, deadline_), call_, trial_.settings())
                                    : kernel.run_until(std::min(pause, deadline_), call_, trial_.settings());
            is_paused_ = !reply;
            if (reply && !take(*reply)) {
                return true;
            }
            if (Clock::now() >= deadline_) {
                std::ostringstream message;
                message << "The script timed out after " << limits_.timeout_seconds << " s (setting TimeoutSeconds)";
                throw std::runtime_error(message.str());
            }
        } while (Clock::now() < pause);
        return false;
    }

private:
    void say(const Json& message, codec::MultiData cells = {}) {
        call_ = {.code = to_utf16(from_utf8(message.dump(-1, ' ', false, Json::error_handler_t::replace))),
                 .arguments = std::move(cells),
                 .null_date = trial_.null_date(),
                 .form = u"script"};
    }

    // False for the script's last reply.
    bool take(kernel::Outcome& reply) {
        outcome_.output += reply.output.substr(0, limits_.output_bytes - outcome_.output.size());
        for (const auto& note : reply.remarks ? reply.remarks->notes : std::vector<std::string>()) {
            step_.add_note(note);
        }
        if (!reply.remarks || reply.remarks->request.empty()) {
            outcome_.result = std::move(reply.result);
            return false;
        }
        // The kernel limits each call, and a script that keeps asking makes ever more of them.
        if (deadline_ == platform::Deadline::max()) {
            constexpr double longest_seconds = 1e7;
            const auto left = kernel::Seconds(std::min(limits_.timeout_seconds, longest_seconds)) - reply.duration;
            deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(left);
        }
        Json answer;
        codec::MultiData cells;
        const auto error = error_of([&] {
            step_.begin_operation();
            const auto request = parse_request(reply.remarks->request);
            answer =
                perform({.step = step_, .trial = trial_, .request = request, .data = reply.result, .returned = cells});
        });
        if (step_.has_news() && error) {
            throw std::runtime_error(error->empty() ? "Calc refused a change, and gave no reason" : *error);
        }
        say(error ? Json{{"error", *error}} : Json{{"value", answer}}, std::move(cells));
        return true;
    }

    Step& step_;
    Outcome& outcome_;
    std::function<bool()> is_cancelled_;
    Trial trial_;
    kernel::Limits limits_;
    codec::Call call_;
    platform::Deadline deadline_ = platform::Deadline::max();
    bool is_paused_ = false;
};

// The dialog is modal, so that no edit of the user's gets into the script's Undo step. False if they stop the script.
bool finish_behind_dialog(const ui::View& view, const std::string& title, Exchange& exchange) {
    const auto dialog = ui::load_dialog(view, "running");
    const AtExit dispose([&] { as<css::lang::XComponent>(dialog)->dispose(); });
    ui::Controls(dialog).set("title", "Label", Any(from_utf8(title)));
    bool has_ended = false;
    std::optional<std::string> error;
    std::optional<Alarm> alarm;
    alarm.emplace(view.context, [&] {
        error = error_of([&] { has_ended = exchange.go_on_until(Clock::now() + between_turns_of_main_loop); });
        if (has_ended || error) {
            dialog->endExecute();
        } else {
            alarm->set(milliseconds(3));
        }
    });
    alarm->set(milliseconds(3));
    dialog->execute();
    alarm->disable();
    if (error) {
        throw std::runtime_error(*error);
    }
    return has_ended;
}

} // namespace

std::string Outcome::verdict() const {
    if (failure() == nullptr) {
        return "The script has run.";
    }
    return std::string(was_stopped ? "The script was stopped." : "The script failed.") +
           (is_taken_back ? " Nothing in the workbook was changed." : " Some of its changes may remain.");
}

Outcome run(const ui::View& view, const Request& request) {
    const auto office = Office::get(view.context);
    Step step(view, request.title, request.is_trusted);
    if (is_in_long_edit(step.document())) {
        return {.result = codec::Failure{.message = "Another script is running in this workbook"}};
    }
    const auto edit = begin_long_edit(step.document());
    const auto awaiting = office->await_python();
    Outcome outcome{.result = codec::Failure{}};
    const auto error = error_of([&] {
        step.workbook().settle();
        Exchange exchange(*office, step, request, outcome);
        const auto pause = office_has_windows() ? Clock::now() + before_dialog : platform::Deadline::max();
        outcome.was_stopped = !exchange.go_on_until(pause) && !finish_behind_dialog(view, request.title, exchange);
        if (!outcome.was_stopped && outcome.failure() == nullptr) {
            step.commit();
        }
        outcome.was_stopped |= request.is_cancelled();
    });
    if (error || outcome.was_stopped) {
        outcome.result = codec::Failure{.message = error.value_or("The script was stopped")};
    }
    if (auto* failure = std::get_if<codec::Failure>(&outcome.result)) {
        if (const auto fault = error_of([&] { step.roll_back(); })) {
            outcome.is_taken_back = false;
            failure->message += ". Its changes could NOT all be taken back (" + *fault + "), so check the workbook";
        }
    }
    outcome.notes = step.notes();
    outcome.journal = std::move(step.journal());
    return outcome;
}

ui::View view_of_document(const Reference<XComponentContext>& context, const Document& document) {
    const auto controller =
        as<css::frame::XController>(as<css::frame::XModel>(document.model())->getCurrentController());
    return {.context = context, .frame = controller->getFrame()};
}

} // namespace pyforcalc::script
