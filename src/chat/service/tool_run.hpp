#pragma once

#include "chat/tools/tool.hpp"

#include <atomic>
#include <mutex>

namespace pyforcalc::chat {

// One call of office_protocol.hpp.
class ToolRun {
public:
    ToolRun(const calc::Reference<calc::XComponentContext>& context, Json request)
        : context_(context), request_(std::move(request)) {}

    // The reply, also to a call that fails. Call it off the main thread.
    Json perform();
    // From any thread.
    void cancel();

private:
    ToolRest begin_on_main_thread();
    void share_cancellation(std::atomic<bool>* cancels_python);

    calc::Reference<calc::XComponentContext> context_;
    Json request_;
    std::optional<ToolCall> call_;
    std::string workbook_name_;
    std::atomic<bool> is_cancelled_ = false;
    std::mutex mutex_;
    std::atomic<bool>* cancels_python_ = nullptr; // the office's, only while this call holds the main thread
};

} // namespace pyforcalc::chat
