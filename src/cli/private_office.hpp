#pragma once

#include "cli/console.hpp"
#include "cli/installation.hpp"
#include "files/batch_protocol.hpp"
#include "platform/line_channel.hpp"
#include "platform/scratch_folder.hpp"
#include "platform/spawn.hpp"
#include "platform/terminal.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>

namespace pyforcalc::cli {

// The office is well, but couldn't do what was asked.
class RequestRefused : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// A headless LibreOffice with the extension and a throwaway profile. Neither its processes nor its files outlive this
// object or our process. Every wait throws Stopped once `stop_request` is readable, and std::runtime_error if the
// office is lost.
class PrivateOffice {
public:
    struct Options {
        std::function<void(std::size_t calls_done)> on_progress;
        std::function<void(const std::string&)> on_note;
        // Another folder that the office writes in, so it must last until the office is gone.
        const platform::ScratchFolder* output_folder = nullptr;
        const char* service = calc::batch_protocol::service;
        std::optional<std::string> interpreter{}; // in place of the user's setting
    };

    PrivateOffice(const Installation& installation, const platform::Descriptor& stop_request, Options options);
    PrivateOffice(const PrivateOffice&) = delete;
    PrivateOffice& operator=(const PrivateOffice&) = delete;
    PrivateOffice(PrivateOffice&&) = delete;
    PrivateOffice& operator=(PrivateOffice&&) = delete;
    ~PrivateOffice() { stop(); }

    // The result of a request from calc/batch/protocol.hpp. Throws RequestRefused.
    Json ask(const Json& request);

    // For another protocol, after "hand_over".
    platform::LineChannel& channel() { return *channel_; }
    // Ends the office, and tells how it ended.
    platform::Exit stop();

    // For files that are to go with the office.
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

private:
    void launch(const std::vector<std::string>& command);
    std::optional<std::string> next_line(platform::Deadline deadline);
    [[noreturn]] void fail(const std::string& what_happened) const;

    const platform::Descriptor& stop_request_;
    Options options_;
    platform::ScratchFolder folder_;
    platform::Descriptor control_;
    std::optional<platform::LineChannel> channel_;
    std::unique_ptr<platform::Process> supervisor_;
};

} // namespace pyforcalc::cli
