#pragma once

#include "office/uno.hpp"

#include <com/sun/star/beans/XExactName.hpp>
#include <com/sun/star/lang/XSingleServiceFactory.hpp>
#include <com/sun/star/script/XInvocation2.hpp>
#include <cppuhelper/implbase2.hxx>

#include <vector>

namespace pyforcalc::calc {

// Lets a script in another process use `Service`. That process doesn't know our types, and its connection ends if one
// is so much as named to it. So this lists only the office's own types, and takes calls by name, which Python and Basic
// fall back on by themselves. A client that does know our interface can still ask for it.
//
// `Service` gives the interface as `OwnInterface`, and converts results with `in_office_types`.
template <typename Service>
class CallsByName : public cppu::ImplInheritanceHelper2<Service, css::script::XInvocation2, css::beans::XExactName> {
    using Base = cppu::ImplInheritanceHelper2<Service, css::script::XInvocation2, css::beans::XExactName>;

public:
    // The office's dispatcher needs a second, plain object: given this one, it would hand each call straight back.
    explicit CallsByName(const Reference<XComponentContext>& context) : Base(context) {
        const Any plain(Reference<XInterface>(static_cast<cppu::OWeakObject*>(new Service(context))));
        const auto factory = create<css::lang::XSingleServiceFactory>(context, "com.sun.star.script.Invocation");
        // The service has no other interface.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
        dispatcher_ = as<css::script::XInvocation2>(factory->createInstanceWithArguments({&plain, 1}));
#pragma GCC diagnostic pop
    }

    Sequence<css::uno::Type> SAL_CALL getTypes() override {
        const auto all = Base::getTypes();
        std::vector<css::uno::Type> types(items(all).begin(), items(all).end());
        std::erase(types, cppu::UnoType<typename Service::OwnInterface>::get());
        return {types.data(), static_cast<sal_Int32>(types.size())};
    }

    Any SAL_CALL invoke(const OUString& name, const Sequence<Any>& arguments, Sequence<sal_Int16>& out_indexes,
                        Sequence<Any>& out_values) override {
        return presentable(dispatcher_->invoke(name, arguments, out_indexes, out_values));
    }

    Any SAL_CALL getValue(const OUString& name) override { return presentable(dispatcher_->getValue(name)); }
    void SAL_CALL setValue(const OUString& name, const Any& value) override { dispatcher_->setValue(name, value); }
    sal_Bool SAL_CALL hasMethod(const OUString& name) override { return dispatcher_->hasMethod(name); }
    sal_Bool SAL_CALL hasProperty(const OUString& name) override { return dispatcher_->hasProperty(name); }
    Sequence<OUString> SAL_CALL getMemberNames() override { return dispatcher_->getMemberNames(); }

    // Basic ignores case in names.
    OUString SAL_CALL getExactName(const OUString& name) override {
        return as<css::beans::XExactName>(dispatcher_)->getExactName(name);
    }

    // Python's bridge crashes without this, though it asks it about no member.
    Reference<css::beans::XIntrospectionAccess> SAL_CALL getIntrospection() override {
        return dispatcher_->getIntrospection();
    }

    // Descriptions of the members would name our types.
    Sequence<css::script::InvocationInfo> SAL_CALL getInfo() override { return {}; }
    css::script::InvocationInfo SAL_CALL getInfoForName(const OUString& /*name*/, sal_Bool /*exact*/) override {
        return {};
    }

private:
    Any presentable(const Any& result) {
        return result.has<Sequence<css::uno::Type>>() ? Any(getTypes()) : this->in_office_types(result);
    }

    Reference<css::script::XInvocation2> dispatcher_;
};

} // namespace pyforcalc::calc
