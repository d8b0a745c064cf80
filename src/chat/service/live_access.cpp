#include "chat/service/live_access.hpp"

#include "chat/office_protocol.hpp"
#include "chat/service/connection.hpp"
#include "office/configuration.hpp"
#include "office/listeners.hpp"
#include "platform/local_socket.hpp"
#include "workbook/client_setup.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/frame/theGlobalEventBroadcaster.hpp>
#include <com/sun/star/util/XChangesNotifier.hpp>

#include <fstream>
#include <mutex>
#include <thread>

namespace pyforcalc::chat {
namespace {

void accept_connections(const calc::Reference<calc::XComponentContext>& context, const platform::Descriptor& listener,
                        const std::shared_ptr<const platform::Descriptor>& stop) {
    constexpr std::chrono::milliseconds after_a_refusal(50);
    const std::initializer_list<platform::Interest> interests{{.descriptor = &listener}, {.descriptor = stop.get()}};
    while (platform::wait_for_any(interests, platform::Deadline::max()) == 1U) {
        if (auto connection = platform::accept_own_user(listener)) {
            calc::contain([&] { serve_connection(context, platform::LineChannel(std::move(*connection)), stop); });
        } else {
            // An office that is out of descriptors would spin.
            std::this_thread::sleep_for(after_a_refusal);
        }
    }
}

// Any thread may change a setting, so this has a lock of its own.
class LiveAccess {
public:
    explicit LiveAccess(const calc::Reference<calc::XComponentContext>& context)
        : context_(context), socket_(office_protocol::socket_in(calc::user_profile_of(context))),
          settings_(calc::open_settings(context, "/org.pyforcalc.Settings/Chat"), calc::css::uno::UNO_QUERY_THROW) {}

    void follow_setting() {
        calc::as<calc::css::util::XChangesNotifier>(settings_)->addChangesListener(
            calc::on_changes([this] { apply_setting(); }));
        apply_setting();
    }

private:
    void apply_setting() {
        const std::lock_guard lock(mutex_);
        if (!settings_->getByName("Enabled").get<bool>()) {
            close();
        } else if (!keeps_open_.is_open()) {
            open();
        }
    }

    void open() {
        if (!std::exchange(watches_exit_, true)) {
            calc::css::frame::theGlobalEventBroadcaster::get(context_)->addDocumentEventListener(
                calc::on_document_event([this](const calc::css::document::DocumentEvent& event) {
                    if (event.EventName == "OnCloseApp") {
                        close_for_exit();
                    }
                }));
        }
        auto [readable_when_closed, keeps_open] = platform::pipe();
        const auto stop = std::make_shared<const platform::Descriptor>(std::move(readable_when_closed));
        std::thread([context = context_, listener = platform::listen_privately(socket_), stop] {
            calc::contain([&] { accept_connections(context, listener, stop); });
        }).detach();
        keeps_open_ = std::move(keeps_open);
        held_by_threads_ = stop;
        std::ofstream(socket_.parent_path().parent_path() / "mcp.json") << calc::client_configuration(context_) << '\n';
    }

    void close() {
        if (keeps_open_.is_open()) {
            keeps_open_.close();
            std::error_code ignored;
            std::filesystem::remove(socket_, ignored);
        }
    }

    // A thread that still ran Python would do so while the office takes itself apart.
    void close_for_exit() {
        const std::lock_guard lock(mutex_);
        close();
        const auto deadline = platform::Clock::now() + std::chrono::seconds(3);
        while (!held_by_threads_.expired() && platform::Clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

    calc::Reference<calc::XComponentContext> context_;
    std::filesystem::path socket_;
    calc::Reference<calc::css::container::XNameAccess> settings_;
    std::mutex mutex_;
    platform::Descriptor keeps_open_;
    std::weak_ptr<const platform::Descriptor> held_by_threads_;
    bool watches_exit_ = false;
};

} // namespace

void follow_chat_setting(const calc::Reference<calc::XComponentContext>& context) {
    // Never destroyed: at exit the UNO objects that it refers to are gone already.
    static auto* const access = new LiveAccess(context);
    access->follow_setting();
}

} // namespace pyforcalc::chat
