#include "office/configuration.hpp"

#include "office/listeners.hpp"
#include "office/strings.hpp"

#include <com/sun/star/beans/NamedValue.hpp>
#include <com/sun/star/configuration/theDefaultProvider.hpp>
#include <com/sun/star/util/XChangesNotifier.hpp>

namespace pyforcalc::calc {

Reference<XInterface> open_settings(const Reference<XComponentContext>& context, const OUString& node,
                                    SettingsUse use) {
    const Any path(css::beans::NamedValue("nodepath", Any(node)));
    return css::configuration::theDefaultProvider::get(context)->createInstanceWithArguments(
        use == SettingsUse::read ? OUString("com.sun.star.configuration.ConfigurationAccess")
                                 : OUString("com.sun.star.configuration.ConfigurationUpdateAccess"),
        Sequence<Any>(&path, 1));
}

bool are_spills_enabled(const Reference<XComponentContext>& context) {
    return as<css::container::XHierarchicalNameAccess>(open_settings(context, "/org.pyforcalc.Settings/Spill"))
        ->getByHierarchicalName("Enabled")
        .get<bool>();
}

Configuration::Configuration(const Reference<XComponentContext>& context)
    : root_(as<css::container::XHierarchicalNameAccess>(open_settings(context, "/org.pyforcalc.Settings"))),
      stale_(std::make_shared<std::atomic<bool>>(true)) {
    as<css::util::XChangesNotifier>(root_)->addChangesListener(on_changes([stale = stale_] { *stale = true; }));
}

const kernel::Settings& Configuration::settings() {
    if (stale_->exchange(false)) {
        try {
            settings_ = read();
        } catch (...) {
            *stale_ = true;
            throw;
        }
    }
    return settings_;
}

kernel::Settings Configuration::read() const {
    return {.interpreter = to_utf8(root_->getByHierarchicalName("Python/Interpreter").get<OUString>()),
            .limits = {.timeout_seconds = root_->getByHierarchicalName("Limits/TimeoutSeconds").get<double>(),
                       .cells_in = read_count("Limits/CellsIn", 1),
                       .cells_out = read_count("Limits/CellsOut", 1),
                       .memory_bytes = read_count("Limits/MemoryMegabytes", kernel::megabyte),
                       .picture_bytes = read_count("Limits/PictureMegabytes", kernel::megabyte),
                       .output_bytes = read_count("Limits/OutputKilobytes", kernel::kilobyte),
                       .scratch_bytes = read_count("Limits/ScratchMegabytes", kernel::megabyte)},
            .wire = {.mode = read_binary_mode(), .threshold = read_count("Wire/BinaryThreshold", 1)}};
}

std::uint64_t Configuration::read_count(const char* path, std::uint64_t unit) const {
    const auto count = root_->getByHierarchicalName(from_utf8(path)).get<sal_Int64>();
    if (count < 0) {
        throw kernel::Refusal(std::string("The setting ") + path + " must not be negative");
    }
    return std::min(static_cast<std::uint64_t>(count), INT64_MAX / unit) * unit;
}

codec::BinaryMode Configuration::read_binary_mode() const {
    const auto mode = to_utf8(root_->getByHierarchicalName("Wire/BinaryMode").get<OUString>());
    if (mode == "auto") {
        return codec::BinaryMode::automatic;
    }
    if (mode == "always" || mode == "never") {
        return mode == "always" ? codec::BinaryMode::always : codec::BinaryMode::never;
    }
    throw kernel::Refusal("The setting Wire/BinaryMode must be auto, always or never, not \"" + mode + "\"");
}

} // namespace pyforcalc::calc
