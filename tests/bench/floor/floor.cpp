// An add-in that does nothing, to measure what Calc itself costs. =NOTHING("text"; ...) counts the calls;
// =NOTHING(n; ...) is a ready-made n × 5 matrix of ones.

#include <com/sun/star/uno/XComponentContext.hpp>
#include <cppuhelper/implbase1.hxx>
#include <org/pyforcalc/bench/XFloor.hpp>

#include <algorithm>
#include <array>

namespace {

using css::uno::Any;
using css::uno::Sequence;

class Floor : public cppu::WeakImplHelper1<org::pyforcalc::bench::XFloor> {
public:
    Any SAL_CALL nothing(const css::uno::Reference<css::beans::XPropertySet>& /*document*/, const Any& code,
                         const Sequence<Any>& /*data*/) override {
        double rows = 0;
        if (!(code >>= rows)) {
            return Any(++calls_);
        }
        if (matrix_.getLength() != static_cast<sal_Int32>(rows)) {
            constexpr std::array ones{1.0, 1.0, 1.0, 1.0, 1.0};
            matrix_.realloc(static_cast<sal_Int32>(rows));
            std::generate_n(matrix_.getArray(), matrix_.getLength(),
                            [&] { return Sequence<double>(ones.data(), ones.size()); });
        }
        return Any(matrix_);
    }

private:
    Sequence<Sequence<double>> matrix_;
    double calls_ = 0;
};

} // namespace

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_floor(css::uno::XComponentContext* /*context*/,
                                                                      const Sequence<Any>& /*arguments*/) {
    cppu::OWeakObject* object = new Floor;
    object->acquire();
    return object;
}
