#include "chat/server/call_queue.hpp"

namespace pyforcalc::chat {

CallQueue::CallQueue(OfficeLink& office, Permissions permissions)
    : office_(office), permissions_(permissions), thread_([this] { work(); }) {}

CallQueue::~CallQueue() {
    {
        const std::lock_guard lock(mutex_);
        stop_.second.close();
    }
    changed_.notify_all();
    thread_.join();
}

void CallQueue::add(QueuedCall call) {
    constexpr std::size_t most_waiting = 1000;
    std::unique_lock lock(mutex_);
    if (waiting_.size() >= most_waiting) {
        lock.unlock();
        call.answer(failed_result("Too many calls are waiting. Nothing was done; call again when they have finished."));
        return;
    }
    waiting_.push_back(std::move(call));
    changed_.notify_all();
}

void CallQueue::cancel(const nlohmann::json& id) {
    const std::lock_guard lock(mutex_);
    std::erase_if(waiting_, [&](const QueuedCall& call) { return call.id == id; });
    if (running_id_ && *running_id_ == id) {
        is_cancelled_ = true;
    }
}

bool CallQueue::is_idle() {
    const std::lock_guard lock(mutex_);
    return waiting_.empty() && !running_id_;
}

void CallQueue::work() {
    office_.prepare(stop_.first);
    while (const auto call = take()) {
        auto result = outcome_of(*call);
        if (!is_cancelled_) {
            untold_loss_.clear();
            call->answer(std::move(result));
        }
    }
}

std::optional<QueuedCall> CallQueue::take() {
    std::unique_lock lock(mutex_);
    running_id_.reset();
    // A wait with no end would need a newer libstdc++ than some systems have.
    while (!changed_.wait_for(lock, std::chrono::hours(1), [&] { return !waiting_.empty() || is_stopping(); })) {
    }
    if (waiting_.empty()) {
        return std::nullopt;
    }
    auto call = std::move(waiting_.front());
    waiting_.pop_front();
    running_id_.emplace(call.id);
    is_cancelled_ = false;
    return call;
}

nlohmann::ordered_json CallQueue::outcome_of(const QueuedCall& call) {
    if (is_stopping()) {
        return failed_result("The server was stopped before this call began. Nothing was done.");
    }
    if (!untold_loss_.empty()) {
        return failed_result(untold_loss_);
    }
    try {
        auto reply = ask_office(call);
        if (const auto note = reply.value("error", "").empty() ? office_.note_for(call.tool->name()) : "";
            !note.empty()) {
            auto& value = reply.at("value");
            value["note"] = value.contains("note") ? note + " " + value.value("note", "") : note;
        }
        last_workbook_ = reply.value("workbook", last_workbook_);
        return call.tool->result_of(reply);
    } catch (const OfficeLost& loss) {
        untold_loss_ = loss.what();
        return failed_result(untold_loss_);
    } catch (const std::exception& error) {
        return failed_result(is_stopping() ? "The server was stopped before this call had finished." : error.what());
    }
}

nlohmann::ordered_json CallQueue::ask_office(const QueuedCall& call) {
    constexpr std::chrono::milliseconds between_looks(20);
    auto& channel = office_.open(stop_.first);
    if (is_cancelled_) {
        throw std::runtime_error("cancelled");
    }
    nlohmann::json request{{"version", PYFORCALC_VERSION},        {"tool", call.tool->name()},
                           {"arguments", call.arguments},         {"trust", permissions_.trust},
                           {"read_only", permissions_.read_only}, {"last_workbook", last_workbook_}};
    office_.amend_arguments(call.tool->name(), request["arguments"]);
    channel.send(request.dump());
    for (bool has_sent_cancel = false; !is_stopping();) {
        if (const auto line = channel.receive(platform::Clock::now() + between_looks)) {
            return nlohmann::ordered_json::parse(*line);
        }
        if (channel.has_ended()) {
            throw OfficeLost(office_.explain_loss());
        }
        if (is_cancelled_ && !std::exchange(has_sent_cancel, true)) {
            channel.send(R"({"cancel":true})");
        }
    }
    throw std::runtime_error("stopped");
}

bool CallQueue::is_stopping() const {
    return platform::wait_for_any({{.descriptor = &stop_.first}}, platform::Deadline{}) != 0;
}

} // namespace pyforcalc::chat
