#pragma once

#include "kernel/settings.hpp"
#include "office/uno.hpp"

#include <com/sun/star/container/XHierarchicalNameAccess.hpp>

#include <atomic>
#include <memory>

namespace pyforcalc::calc {

enum class SettingsUse : std::uint8_t { read, change };

// A node of LibreOffice's configuration, such as "/org.pyforcalc.Settings".
Reference<XInterface> open_settings(const Reference<XComponentContext>& context, const OUString& node,
                                    SettingsUse use = SettingsUse::read);

// The setting Spill/Enabled.
bool are_spills_enabled(const Reference<XComponentContext>& context);

// Our settings in LibreOffice's configuration, read again only after they change.
class Configuration {
public:
    explicit Configuration(const Reference<XComponentContext>& context);

    // Throws kernel::Refusal, naming a setting whose value makes no sense.
    const kernel::Settings& settings();
    // The same, for a thread without the office's lock.
    [[nodiscard]] kernel::Settings read() const;

private:
    [[nodiscard]] std::uint64_t read_count(const char* path, std::uint64_t unit) const;
    [[nodiscard]] codec::BinaryMode read_binary_mode() const;

    Reference<css::container::XHierarchicalNameAccess> root_;
    std::shared_ptr<std::atomic<bool>> stale_; // set by whichever thread changes a setting
    kernel::Settings settings_;
};

} // namespace pyforcalc::calc
