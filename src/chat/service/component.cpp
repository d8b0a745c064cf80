// Two ways in. The command triggers org.pyforcalc.Chat in a private office. The user's own office runs the job
// org.pyforcalc.ChatAccess on each spreadsheet, so that one with none never loads this library.

#include "office/component.hpp"

#include "addin/batch.hpp"
#include "chat/office_protocol.hpp"
#include "chat/service/connection.hpp"
#include "chat/service/live_access.hpp"
#include "office/strings.hpp"
#include "workbook/client_setup.hpp"

#include <com/sun/star/task/XJob.hpp>
#include <com/sun/star/task/XJobExecutor.hpp>

#include <atomic>

namespace pyforcalc::chat {
namespace {

class ChatService : public calc::Component<calc::css::task::XJobExecutor> {
public:
    explicit ChatService(const calc::Reference<calc::XComponentContext>& context)
        : Component(calc::from_utf8(office_protocol::service)), context_(context) {}

    // Returning frees the main thread for the tools, and for the timers that settle.
    void SAL_CALL trigger(const calc::OUString& /*argument*/) override {
        calc::contain([&] {
            if (auto channel = calc::serve_batch(context_)) {
                serve_connection(context_, std::move(*channel), std::make_shared<platform::Descriptor>());
            }
        });
    }

private:
    calc::Reference<calc::XComponentContext> context_;
};

class ChatJob : public calc::Component<calc::css::task::XJob> {
public:
    explicit ChatJob(const calc::Reference<calc::XComponentContext>& context)
        : Component("org.pyforcalc.ChatAccess"), context_(context) {}

    calc::Any SAL_CALL execute(const calc::Sequence<calc::css::beans::NamedValue>& /*arguments*/) override {
        static std::atomic<bool> has_run = false;
        if (!has_run.exchange(true) && !calc::is_private_office()) {
            calc::contain([&] { calc::link_command(context_); });
            calc::contain([&] { follow_chat_setting(context_); });
        }
        return {};
    }

private:
    calc::Reference<calc::XComponentContext> context_;
};

} // namespace
} // namespace pyforcalc::chat

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_chat(css::uno::XComponentContext* context,
                                                                     const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::chat::ChatService>(context);
}

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_chat_access(css::uno::XComponentContext* context,
                                                                            const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::chat::ChatJob>(context);
}
