#include "office/stand_in.hpp"

#include <com/sun/star/container/XContentEnumerationAccess.hpp>
#include <com/sun/star/container/XSet.hpp>
#include <com/sun/star/lang/XServiceInfo.hpp>
#include <com/sun/star/lang/XSingleComponentFactory.hpp>
#include <cppuhelper/implbase2.hxx>

namespace pyforcalc::calc {
namespace {

class StandInFactory : public cppu::WeakImplHelper2<css::lang::XSingleComponentFactory, css::lang::XServiceInfo> {
public:
    StandInFactory(const Reference<XComponentContext>& context, const OUString& service, const OUString& implementation,
                   StandIn::Wrap wrap)
        : name_(implementation), wrap_(std::move(wrap)) {
        const auto factories = as<css::container::XContentEnumerationAccess>(context->getServiceManager())
                                   ->createContentEnumeration(service);
        while (!original_.is()) {
            if (const auto factory = as<css::lang::XServiceInfo>(factories->nextElement());
                factory->getImplementationName() == name_) {
                original_ = as<css::lang::XSingleComponentFactory>(factory);
            }
        }
    }

    Reference<XInterface> SAL_CALL createInstanceWithContext(const Reference<XComponentContext>& context) override {
        return wrap_(original_->createInstanceWithContext(context));
    }
    Reference<XInterface>
        SAL_CALL createInstanceWithArgumentsAndContext(const Sequence<Any>& arguments,
                                                       const Reference<XComponentContext>& context) override {
        return wrap_(original_->createInstanceWithArgumentsAndContext(arguments, context));
    }

    OUString SAL_CALL getImplementationName() override { return "org.pyforcalc.StandInFor." + name_; }
    sal_Bool SAL_CALL supportsService(const OUString& name) override { return static_cast<sal_Bool>(name == name_); }
    Sequence<OUString> SAL_CALL getSupportedServiceNames() override { return {&name_, 1}; }

private:
    OUString name_;
    StandIn::Wrap wrap_;
    Reference<css::lang::XSingleComponentFactory> original_;
};

} // namespace

StandIn::StandIn(const Reference<XComponentContext>& context, const OUString& service, const OUString& implementation,
                 Wrap wrap)
    : context_(context), factory_(Reference<css::lang::XServiceInfo>(
                             new StandInFactory(context, service, implementation, std::move(wrap)))) {
    as<css::container::XSet>(context_->getServiceManager())->insert(factory_);
}

StandIn::~StandIn() {
    contain([&] { as<css::container::XSet>(context_->getServiceManager())->remove(factory_); });
}

} // namespace pyforcalc::calc
