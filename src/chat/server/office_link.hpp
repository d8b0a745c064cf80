#pragma once

#include "platform/line_channel.hpp"

#include <filesystem>
#include <stdexcept>

#include <nlohmann/json_fwd.hpp>

namespace pyforcalc::chat {

// An office went away, and edits with it. The assistant must hear of it.
class OfficeLost : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The way to an office that speaks office_protocol.hpp. Each wait ends once `stop` is readable.
class OfficeLink {
public:
    OfficeLink() = default;
    OfficeLink(const OfficeLink&) = delete;
    OfficeLink& operator=(const OfficeLink&) = delete;
    OfficeLink(OfficeLink&&) = delete;
    OfficeLink& operator=(OfficeLink&&) = delete;
    virtual ~OfficeLink() = default;

    // Does early what the first call would have to wait for.
    virtual void prepare(const platform::Descriptor& /*stop*/) {}
    // The channel for one call. Throws with a message for the model.
    virtual platform::LineChannel& open(const platform::Descriptor& stop) = 0;
    // May throw likewise.
    virtual void amend_arguments(const std::string& /*tool*/, nlohmann::json& /*arguments*/) const {}
    // What to add to the note of a call that has succeeded.
    virtual std::string note_for(const std::string& /*tool*/) { return {}; }
    // Call when the channel has ended. Tells what happened, and what is lost.
    virtual std::string explain_loss() = 0;
};

// The user's running office. Each call connects anew, so the office may start late, or restart.
class LiveOffice : public OfficeLink {
public:
    explicit LiveOffice(std::filesystem::path user_profile) : user_profile_(std::move(user_profile)) {}

    platform::LineChannel& open(const platform::Descriptor& stop) override;
    std::string explain_loss() override;

private:
    std::filesystem::path user_profile_;
    std::optional<platform::LineChannel> channel_;
};

} // namespace pyforcalc::chat
