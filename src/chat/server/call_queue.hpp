#pragma once

#include "chat/server/office_link.hpp"
#include "chat/server/tool_catalog.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace pyforcalc::chat {

struct Permissions {
    bool read_only = false;
    bool trust = false;
};

struct QueuedCall {
    nlohmann::json id;
    const ToolEntry* tool;
    nlohmann::json arguments;
    // Gets MCP's result, unless the call is cancelled.
    std::function<void(nlohmann::ordered_json)> answer;
};

// Has the office make calls one at a time, in order, from a thread of its own.
class CallQueue {
public:
    CallQueue(OfficeLink& office, Permissions permissions);
    CallQueue(const CallQueue&) = delete;
    CallQueue& operator=(const CallQueue&) = delete;
    CallQueue(CallQueue&&) = delete;
    CallQueue& operator=(CallQueue&&) = delete;
    // Calls that are left fail.
    ~CallQueue();

    void add(QueuedCall call);
    void cancel(const nlohmann::json& id);
    [[nodiscard]] bool is_idle();

private:
    void work();
    std::optional<QueuedCall> take();
    nlohmann::ordered_json outcome_of(const QueuedCall& call);
    nlohmann::ordered_json ask_office(const QueuedCall& call);
    [[nodiscard]] bool is_stopping() const;

    OfficeLink& office_;
    Permissions permissions_;
    std::string last_workbook_;
    std::string untold_loss_;
    // The first becomes readable when the second is closed.
    std::pair<platform::Descriptor, platform::Descriptor> stop_ = platform::pipe();
    std::atomic<bool> is_cancelled_ = false; // of the running call

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<QueuedCall> waiting_;
    std::optional<nlohmann::json> running_id_;
    std::thread thread_;
};

} // namespace pyforcalc::chat
