#include "office/trust/policy.hpp"

#include "office/configuration.hpp"
#include "office/listeners.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"

#include <com/sun/star/util/XChangesNotifier.hpp>
#include <com/sun/star/util/XStringSubstitution.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

// `url` may hold path variables, such as $(home).
std::optional<std::filesystem::path> expanded_path(const Reference<XComponentContext>& context, const OUString& url) {
    const auto variables = create<css::util::XStringSubstitution>(context, "com.sun.star.util.PathSubstitution");
    return local_path(variables->substituteVariables(url, 1));
}

} // namespace

Reference<css::container::XNameAccess> open_macro_security(const Reference<XComponentContext>& context) {
    return as<css::container::XNameAccess>(open_settings(context, "/org.openoffice.Office.Common/Security/Scripting"));
}

bool disables_macros(const Reference<css::container::XNameAccess>& macro_security) {
    return macro_security->getByName("DisableMacrosExecution") == Any(true);
}

TrustPolicy::TrustPolicy(const Reference<XComponentContext>& context)
    : context_(context), store_(expanded_path(context, "$(user)").value_or("/dev/null")),
      settings_(open_macro_security(context)), settings_are_stale_(std::make_shared<std::atomic<bool>>(true)) {
    as<css::util::XChangesNotifier>(settings_)->addChangesListener(
        on_changes([stale = settings_are_stale_] { *stale = true; }));
}

std::uint64_t TrustPolicy::refresh() {
    if (settings_are_stale_->exchange(false)) {
        ++edition_;
        read_settings();
    }
    if (store_.refresh()) {
        ++edition_;
    }
    return edition_;
}

bool TrustPolicy::trusts(const environment::FileVersion& file, bool is_marked) const {
    return store_.holds(file) || is_in_trusted_place(file.path, is_marked);
}

void TrustPolicy::follow_save(const environment::FileVersion& before, const environment::FileVersion& after,
                              bool is_marked) {
    refresh();
    // Within the trusted locations there is no entry, so that withdrawing a location withdraws all its trust.
    const bool leaves_location =
        is_in_trusted_place(before.path, is_marked) && !is_in_trusted_place(after.path, is_marked);
    if (!leaves_location && !store_.holds(before)) {
        return;
    }
    store_.change([&](environment::TrustStore::Entries& entries) {
        // Asked again under the lock: the command may have removed it meanwhile.
        if (leaves_location || store_.holds(before)) {
            entries[after.path] = after.digest;
        }
    });
}

void TrustPolicy::trust_for_now(const std::filesystem::path& file) {
    trusted_for_now_ = std::filesystem::canonical(file);
    ++edition_;
}

// If this throws, macros stay disabled.
void TrustPolicy::read_settings() {
    are_macros_disabled_ = true;
    locations_.clear();
    Sequence<OUString> urls;
    settings_->getByName("SecureURL") >>= urls;
    for (const auto& url : items(urls)) {
        // One with an unknown variable, or on a server, holds no local file.
        std::ignore = error_of([&] { locations_.push_back(expanded_path(context_, url).value()); });
    }
    are_macros_disabled_ = disables_macros(settings_);
}

bool TrustPolicy::is_in_trusted_place(const std::filesystem::path& real, bool is_marked) const {
    return real == trusted_for_now_ || (!is_marked && is_in_trusted_location(real));
}

bool TrustPolicy::is_in_trusted_location(const std::filesystem::path& real) const {
    return std::ranges::any_of(locations_, [&](const std::filesystem::path& location) {
        std::error_code error;
        const auto folder = std::filesystem::canonical(location, error);
        return !error && std::ranges::mismatch(folder, real).in1 == folder.end();
    });
}

} // namespace pyforcalc::calc
