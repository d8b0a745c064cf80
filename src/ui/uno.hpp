#pragma once

#include "office/strings.hpp"
#include "office/uno.hpp"

// Everything here runs on the main thread, under the office's lock.
namespace pyforcalc::ui {

namespace css = ::com::sun::star;
using calc::Any;
using calc::as;
using calc::contain;
using calc::create;
using calc::error_of;
using calc::from_utf16;
using calc::from_utf8;
using calc::items;
using calc::OUString;
using calc::Reference;
using calc::Sequence;
using calc::to_utf16;
using calc::to_utf8;
using calc::view_of;
using calc::XComponentContext;
using calc::XInterface;

} // namespace pyforcalc::ui
