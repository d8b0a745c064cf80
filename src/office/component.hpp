#pragma once

#include "office/uno.hpp"

#include <com/sun/star/lang/XServiceInfo.hpp>
#include <cppuhelper/implbase2.hxx>

namespace pyforcalc::calc {

// A UNO object with one interface of its own, whose implementation and service share a name.
template <typename Interface>
class Component : public cppu::WeakImplHelper2<Interface, css::lang::XServiceInfo> {
public:
    explicit Component(const OUString& name) : name_(name) {}

    OUString SAL_CALL getImplementationName() override { return name_; }
    sal_Bool SAL_CALL supportsService(const OUString& name) override { return static_cast<sal_Bool>(name == name_); }
    Sequence<OUString> SAL_CALL getSupportedServiceNames() override { return {&name_, 1}; }

private:
    OUString name_;
};

// The body of a constructor that pyforcalc.components names. The office takes over the reference.
template <typename Object>
XInterface* construct(XComponentContext* context) {
    cppu::OWeakObject* object = nullptr;
    contain([&] {
        object = new Object(context);
        object->acquire();
    });
    return object;
}

} // namespace pyforcalc::calc
