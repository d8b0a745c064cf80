#pragma once

#include "calc/uno.hpp"

#include <com/sun/star/awt/XCallback.hpp>
#include <com/sun/star/lang/XEventListener.hpp>

#include <functional>

namespace pyforcalc::calc {

// UNO listeners that call a function, and let no exception out.
Reference<css::lang::XEventListener> on_disposing(std::function<void()> react);
Reference<css::awt::XCallback> on_callback(std::function<void()> react);

} // namespace pyforcalc::calc
