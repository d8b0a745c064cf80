#include "chat/service/tool_run.hpp"

#include "chat/office_protocol.hpp"
#include "chat/service/workbook_choice.hpp"
#include "chat/tools/changed_results.hpp"
#include "office/main_thread.hpp"
#include "office/scoped.hpp"
#include "workbook/long_edit.hpp"

#include <fstream>
#include <map>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace pyforcalc::chat {
namespace {

using Tool = ToolRest (*)(const ToolCall&);

// A tool that does all its work on the main thread.
template <ToolReply (*tool)(const ToolCall&)>
ToolRest at_once(const ToolCall& call) {
    return [reply = tool(call)] { return reply; };
}

Tool tool_named(const std::string& name) {
    const std::map<std::string, Tool> tools{
        {"describe_workbook", at_once<describe_workbook>},
        {"read_range", at_once<read_range>},
        {"render_range", at_once<render_range>},
        {"find", at_once<find>},
        {"run_python", run_python},
        {"check_workbook", check_workbook},
        {"write_range", at_once<write_range>},
        {"set_python_cell", at_once<set_python_cell>},
        {"run_script", at_once<run_script>},
        {"set_initialization_script", at_once<set_initialization_script>},
        {"save_workbook", at_once<save_workbook>},
    };
    const auto found = tools.find(name);
    if (found == tools.end()) {
        throw std::runtime_error("The extension has no tool " + name);
    }
    return found->second;
}

bool tool_writes(const calc::Office& office, const std::string& name) {
    const auto description = Json::parse(std::ifstream(office_protocol::tool_file(office.package(), name)));
    return !description.at("annotations").value("readOnlyHint", false);
}

std::string base64_of(const std::string& bytes) {
    namespace iterators = boost::archive::iterators;
    using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    std::string text(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
    return text.append((3 - bytes.size() % 3) % 3, '=');
}

// A progress bar lets the main loop run, and it would start one client's tool in the middle of another's.
std::mutex& main_thread_turn() {
    static std::mutex turn;
    return turn;
}

} // namespace

Json ToolRun::perform() {
    ToolReply reply;
    const auto error = calc::error_of([&] {
        if (request_.at("version") != PYFORCALC_VERSION) {
            throw std::runtime_error("LibreOffice runs Python for Calc " PYFORCALC_VERSION ", but the command is " +
                                     request_.at("version").get<std::string>() +
                                     ". Ask the user to install one version of both, and to restart both.");
        }
        ToolRest rest;
        {
            const std::lock_guard turn(main_thread_turn());
            calc::run_on_main_thread(context_, [&] { rest = begin_on_main_thread(); });
        }
        reply = rest();
    });
    if (error) {
        reply.error = error->empty() ? "LibreOffice refused, and gave no reason" : *error;
    }
    Json answer{{"value", std::move(reply.value)}, {"pictures", Json::array()}, {"error", reply.error}};
    for (const auto& picture : reply.png_pictures) {
        answer["pictures"].push_back(base64_of(picture));
    }
    if (!workbook_name_.empty()) {
        answer["workbook"] = workbook_name_;
    }
    return answer;
}

void ToolRun::cancel() {
    const std::lock_guard lock(mutex_);
    is_cancelled_ = true;
    if (cancels_python_ != nullptr) {
        *cancels_python_ = true;
    }
}

ToolRest ToolRun::begin_on_main_thread() {
    if (is_cancelled_) {
        throw std::runtime_error("The call was cancelled");
    }
    const auto office = calc::Office::get(context_);
    const auto name = request_.at("tool").get<std::string>();
    const Tool tool = tool_named(name);
    const bool writes = tool_writes(*office, name);
    if (writes && request_.at("read_only").get<bool>()) {
        throw std::runtime_error("The user started this server with --read-only");
    }

    const auto& arguments = request_.at("arguments");
    const auto wanted = arguments.value("workbook", "");
    const auto model = choose_workbook(context_, wanted);
    const auto last = request_.at("last_workbook").get<std::string>();
    if (writes && wanted.empty() && !last.empty() && last != full_name_of(model)) {
        throw std::runtime_error("Nothing was done: your last call was about \"" + last +
                                 "\", but the open workbook is now \"" + full_name_of(model) +
                                 "\". If you mean that one, pass it as `workbook`.");
    }

    const auto workbook = office->workbook(model);
    if (calc::is_in_long_edit(workbook->document())) {
        throw std::runtime_error("Nothing was done: a script is running in the workbook. Try again when it has ended.");
    }
    call_.emplace(ToolCall{.office = *office,
                           .workbook = *workbook,
                           .arguments = arguments,
                           .is_trusted = request_.at("trust").get<bool>(),
                           .is_cancelled = [this] { return is_cancelled_.load(); },
                           .on_main_thread =
                               [office](const std::function<void()>& work) {
                                   const std::lock_guard turn(main_thread_turn());
                                   calc::run_on_main_thread(office->context(), [&] {
                                       const auto waiting = office->await_python();
                                       work();
                                   });
                               }});
    share_cancellation(&office->cancels_python());
    const auto awaiting = office->await_python();
    const calc::AtExit leave([&] {
        share_cancellation(nullptr);
        workbook_name_ = full_name_of(model); // saving may have changed it
    });
    if (workbook->is_calculating()) {
        workbook->settle();
    }
    if (writes) {
        compare_results_with_file(*call_);
    }
    return tool(*call_);
}

void ToolRun::share_cancellation(std::atomic<bool>* cancels_python) {
    const std::lock_guard lock(mutex_);
    if (cancels_python_ != nullptr) {
        *cancels_python_ = false;
    }
    cancels_python_ = cancels_python;
    if (cancels_python_ != nullptr) {
        *cancels_python_ = is_cancelled_.load();
    }
}

} // namespace pyforcalc::chat
