#pragma once

#include <com/sun/star/uno/Any.hxx>
#include <com/sun/star/uno/Reference.hxx>
#include <com/sun/star/uno/Sequence.hxx>
#include <com/sun/star/uno/XComponentContext.hpp>
#include <rtl/ustring.hxx>

#include <exception>
#include <optional>
#include <span>
#include <string>

namespace pyforcalc::formula {}

// The folders whose code runs inside Calc share this namespace: office, workbook, files, edit, inspect and addin.
namespace pyforcalc::calc {

using namespace formula;

namespace css = ::com::sun::star;
using css::uno::Any;
using css::uno::Reference;
using css::uno::Sequence;
using css::uno::XComponentContext;
using css::uno::XInterface;
using rtl::OUString;

using AnyRows = Sequence<Sequence<Any>>;

// Throws if the object lacks the interface.
template <typename Interface, typename Source>
Reference<Interface> as(const Source& object) {
    return Reference<Interface>(object, css::uno::UNO_QUERY_THROW);
}

template <typename Interface>
Reference<Interface> create(const Reference<XComponentContext>& context, const OUString& service) {
    return as<Interface>(context->getServiceManager()->createInstanceWithContext(service, context));
}

template <typename Interface>
Reference<Interface> create(const Reference<XComponentContext>& context, const OUString& service, const Any& argument) {
    return as<Interface>(
        context->getServiceManager()->createInstanceWithArgumentsAndContext(service, {&argument, 1}, context));
}

template <typename Item>
std::span<const Item> items(const Sequence<Item>& sequence) {
    return {sequence.getConstArray(), static_cast<std::size_t>(sequence.getLength())};
}

// The message of the exception being handled.
std::string current_error();

// Wraps every way in from the office: runs `work`, and returns the message of whatever it throws.
template <typename Work>
std::optional<std::string> error_of(Work&& work) noexcept {
    try {
        std::forward<Work>(work)();
        return std::nullopt;
    } catch (...) {
        try {
            return current_error();
        } catch (...) {
            return std::string();
        }
    }
}

void log_error(const std::string& message) noexcept;

// For callbacks, which have nobody to tell: an exception goes to standard error.
template <typename Work>
void contain(Work&& work) noexcept {
    if (const auto error = error_of(std::forward<Work>(work))) {
        log_error(*error);
    }
}

} // namespace pyforcalc::calc
