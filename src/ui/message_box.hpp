#pragma once

#include "ui/uno.hpp"

#include <com/sun/star/awt/MessageBoxButtons.hpp>
#include <com/sun/star/awt/MessageBoxResults.hpp>
#include <com/sun/star/awt/XWindowPeer.hpp>

namespace pyforcalc::ui {

// Shows messages over one window. Each waits for the user.
struct MessageBox {
    Reference<XComponentContext> context;
    Reference<css::awt::XWindowPeer> parent;

    void warn(const std::string& message) const;
    // Takes MessageBoxButtons, and gives one of MessageBoxResults.
    [[nodiscard]] sal_Int16 ask(sal_Int32 buttons, const std::string& question) const;
};

} // namespace pyforcalc::ui
