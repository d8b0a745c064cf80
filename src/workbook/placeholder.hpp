#pragma once

#include "office/uno.hpp"

#include <com/sun/star/sheet/XVolatileResult.hpp>
#include <cppuhelper/implbase1.hxx>

#include <vector>

namespace pyforcalc::calc {

// What a function returns for a cell that must wait: #N/A, and a way to put all such cells out of date.
// A cell listens to it for good, so it serves for one recall only.
class Placeholder : public cppu::WeakImplHelper1<css::sheet::XVolatileResult> {
public:
    void SAL_CALL addResultListener(const Reference<css::sheet::XResultListener>& listener) override;
    void SAL_CALL removeResultListener(const Reference<css::sheet::XResultListener>& listener) override;

    // Calc computes the cells that are on the screen at once, and the others when something reads them.
    void recall();

private:
    std::vector<Reference<css::sheet::XResultListener>> listeners_;
};

} // namespace pyforcalc::calc
