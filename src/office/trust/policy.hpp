#pragma once

#include "environment/trust_store.hpp"
#include "office/uno.hpp"

#include <com/sun/star/container/XNameAccess.hpp>

#include <atomic>
#include <memory>

namespace pyforcalc::calc {

inline constexpr const char* macros_disabled_message =
    "The code wasn't run, because LibreOffice is set to disable all macros (setting "
    "DisableMacrosExecution in org.openoffice.Office.Common/Security/Scripting)";

// LibreOffice's macro security settings. These two need no lock.
Reference<css::container::XNameAccess> open_macro_security(const Reference<XComponentContext>& context);
bool disables_macros(const Reference<css::container::XNameAccess>& macro_security);

// Whom the user trusts: our store, and LibreOffice's macro security settings. Use it only under the office's lock.
class TrustPolicy {
public:
    explicit TrustPolicy(const Reference<XComponentContext>& context);

    // Catches up with changes. The number that it returns differs whenever an answer below may.
    std::uint64_t refresh();

    [[nodiscard]] bool are_macros_disabled() const { return are_macros_disabled_; }
    // No location vouches for a workbook with an assistant's mark (see mark.hpp).
    [[nodiscard]] bool trusts(const environment::FileVersion& file, bool is_marked) const;
    [[nodiscard]] bool lists(const environment::FileVersion& file) const { return store_.holds(file); }
    [[nodiscard]] bool is_in_trusted_location(const std::filesystem::path& real) const;
    [[nodiscard]] const std::optional<std::string>& store_fault() const { return store_.fault(); }

    // The user saved the workbook that was `before` as `after`.
    void follow_save(const environment::FileVersion& before, const environment::FileVersion& after, bool is_marked);
    // Until the office ends. For the command's --trust.
    void trust_for_now(const std::filesystem::path& file);

private:
    void read_settings();
    [[nodiscard]] bool is_in_trusted_place(const std::filesystem::path& real, bool is_marked) const;

    Reference<XComponentContext> context_;
    environment::TrustStore store_;
    Reference<css::container::XNameAccess> settings_;
    std::shared_ptr<std::atomic<bool>> settings_are_stale_; // set by whichever thread changes one
    std::vector<std::filesystem::path> locations_;
    std::filesystem::path trusted_for_now_;
    bool are_macros_disabled_ = true;
    std::uint64_t edition_ = 0;
};

} // namespace pyforcalc::calc
