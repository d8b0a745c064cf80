#include "cli/private_office.hpp"

#include "cli/failure.hpp"
#include "cli/private_profile.hpp"
#include "cli/text.hpp"
#include "environment/user_profile.hpp"
#include "platform/files.hpp"
#include "platform/library.hpp"
#include "platform/supervised.hpp"
#include "platform/system.hpp"

#include <limits>

#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

namespace fs = std::filesystem;

constexpr int channel_descriptor = platform::supervisor_control_descriptor + 1;
constexpr int restart_requested = 81;
constexpr int most_starts = 3;
constexpr std::chrono::seconds usual_time_to_start(3);
constexpr std::chrono::seconds time_to_start(120);
constexpr std::chrono::seconds time_to_stop(10);
constexpr std::size_t shown_log_bytes = 2000;

std::vector<std::string> office_environment(const fs::path& temporary) {
    auto variables = platform::environment();
    // These lead to the user's desktop, or to another office's files when a macro started the command.
    std::erase_if(variables, [](const std::string& variable) {
        return std::ranges::any_of(std::array{"DISPLAY=", "WAYLAND_DISPLAY=", "SESSION_MANAGER=", "SAL_USE_VCLPLUGIN=",
                                              "SAL_ENABLE_FILE_LOCKING=", "URE_", "UNO_",
                                              platform::temporary_folder_variable},
                                   [&](const char* start) { return variable.starts_with(start); });
    });
    variables.push_back(platform::temporary_folder_variable + temporary.string());
    // Otherwise the office can't reach a file whose path isn't ASCII. Containers and cron set no locale.
    if (!platform::locale_is_utf8()) {
        std::erase_if(variables, [](const std::string& variable) { return variable.starts_with("LC_ALL="); });
        variables.emplace_back("LC_ALL=C.UTF-8");
    }
    return variables;
}

// An office that can't load the library says nothing and idles, so the reason must be found here.
void require_loadable(const Installation& installation, const fs::path& library) {
    for (const auto& name : platform::uno_library_names()) {
        if (platform::load_library(installation.programs() / name)) {
            return;
        }
    }
    if (const auto error = platform::load_library(library)) {
        throw std::runtime_error("LibreOffice couldn't load " + *error +
                                 ". Build and install Python for Calc again on this machine.");
    }
}

} // namespace

PrivateOffice::PrivateOffice(const Installation& installation, const platform::Descriptor& stop_request,
                             Options options)
    : stop_request_(stop_request), options_(std::move(options)), folder_(platform::temporary_folder() / "pyforcalc-") {
    installation.require_calc();
    const fs::path extension = own_extension();
    fs::create_directory(folder() / "tmp");

    auto command = platform::command_for_packaged(extension / "pyforcalc-supervisor");
    const auto no_memory_limit = std::to_string(std::numeric_limits<std::uint64_t>::max());
    command.insert(command.end(), {no_memory_limit, installation.office_program(), "--headless", "--norestore",
                                   "--nodefault", "--nologo"});
    std::ranges::move(create_private_profile(folder() / "profile", installation, extension, options_.interpreter),
                      std::back_inserter(command));
    command.push_back(std::string("-env:") + calc::batch_protocol::channel_variable + "=" +
                      std::to_string(channel_descriptor));
    command.push_back(std::string("-env:") + environment::user_profile_variable + "=" +
                      file_url(fs::absolute(installation.user_profile())));
    command.push_back(std::string("service:") + options_.service);

    try {
        for (int start = 1;; ++start) {
            launch(command);
            if (next_line(platform::Clock::now() + usual_time_to_start)) {
                return;
            }
            require_loadable(installation, extension / platform::own_library_name);
            if (next_line(platform::Clock::now() + time_to_start)) {
                return;
            }
            if (!channel_->has_ended()) {
                fail("LibreOffice didn't start within " + std::to_string(time_to_start.count()) + " seconds");
            }
            const auto exit = stop();
            if (exit.code != restart_requested || start == most_starts) {
                fail("LibreOffice " + exit.describe() + " while starting");
            }
        }
    } catch (...) {
        stop();
        throw;
    }
}

Json PrivateOffice::ask(const Json& request) {
    channel_->send(request.dump());
    while (const auto line = next_line(platform::Deadline::max())) {
        auto reply = Json::parse(*line);
        if (reply.contains("result")) {
            return std::move(reply["result"]);
        }
        if (reply.contains("error")) {
            throw RequestRefused(reply["error"].get<std::string>());
        }
        if (reply.contains("progress") && options_.on_progress) {
            options_.on_progress(reply["progress"].get<std::size_t>());
        }
        if (reply.contains("note") && options_.on_note) {
            options_.on_note(reply["note"].get<std::string>());
        }
    }
    fail("LibreOffice " + stop().describe() + " before it had finished");
}

void PrivateOffice::launch(const std::vector<std::string>& command) {
    auto [control, their_control] = platform::socket_pair();
    auto [channel, their_channel] = platform::socket_pair();
    const auto log = platform::open_log(folder() / "log");
    platform::SpawnOptions spawn{
        .command = command,
        .environment = office_environment(folder() / "tmp"),
        .descriptors = {nullptr, &log, &log, &their_control, &their_channel, &folder_.lease()}};
    if (options_.output_folder != nullptr) {
        spawn.descriptors.push_back(&options_.output_folder->lease());
    }
    supervisor_ = std::make_unique<platform::Process>(spawn);
    control_ = std::move(control);
    channel_.emplace(std::move(channel));
}

std::optional<std::string> PrivateOffice::next_line(platform::Deadline deadline) {
    auto line = channel_->receive(deadline, stop_request_);
    if (platform::wait_for_any({{.descriptor = &stop_request_}}, platform::Deadline{}) != 0) {
        throw Stopped();
    }
    return line;
}

// There is nothing in the profile to keep, so the office is killed rather than asked to quit.
platform::Exit PrivateOffice::stop() {
    if (!supervisor_) {
        return {};
    }
    // The channel ends only with the supervisor, whose report is then waiting.
    platform::SupervisorReport report;
    const bool reported = channel_->has_ended() &&
                          platform::read_some(control_, std::as_writable_bytes(std::span(&report, 1))) == sizeof report;
    control_.close();
    const auto exit = supervisor_->wait(platform::Clock::now() + time_to_stop);
    supervisor_.reset();
    return reported ? platform::Exit::from_wait_status(report.wait_status) : exit.value_or(platform::Exit{});
}

void PrivateOffice::fail(const std::string& what_happened) const {
    std::string log = platform::read_text(folder() / "log");
    log.erase(0, log.size() - std::min(log.size(), shown_log_bytes));
    log.erase(log.find_last_not_of('\n') + 1);
    throw std::runtime_error(what_happened + (log.empty() ? "." : ". Its last output was:\n" + log));
}

} // namespace pyforcalc::cli
