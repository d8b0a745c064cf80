#include "office/settle/spill_setting.hpp"

#include "office/configuration.hpp"

#include <com/sun/star/container/XNameAccess.hpp>

namespace pyforcalc::calc {

bool are_spills_enabled(const Reference<XComponentContext>& context) {
    return as<css::container::XNameAccess>(open_settings(context, "/org.pyforcalc.Settings/Spill"))
        ->getByName("Enabled")
        .get<bool>();
}

} // namespace pyforcalc::calc
