#pragma once

#include "office/uno.hpp"

#include <com/sun/star/awt/XCallback.hpp>
#include <com/sun/star/document/XDocumentEventListener.hpp>
#include <com/sun/star/lang/XEventListener.hpp>
#include <com/sun/star/util/XChangesListener.hpp>
#include <com/sun/star/util/XModifyListener.hpp>

#include <functional>

namespace pyforcalc::calc {

// UNO listeners that call a function, and let no exception out.
Reference<css::lang::XEventListener> on_disposing(std::function<void()> react);
Reference<css::awt::XCallback> on_callback(std::function<void()> react);
Reference<css::util::XChangesListener> on_changes(std::function<void()> react);
Reference<css::util::XModifyListener> on_modified(std::function<void()> react);
Reference<css::document::XDocumentEventListener>
on_document_event(std::function<void(const css::document::DocumentEvent&)> react);

} // namespace pyforcalc::calc
