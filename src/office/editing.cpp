#include "office/editing.hpp"

#include <com/sun/star/frame/XDispatchProvider.hpp>
#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::calc {
namespace {

class StatusProbe : public cppu::WeakImplHelper1<css::frame::XStatusListener> {
public:
    void SAL_CALL statusChanged(const css::frame::FeatureStateEvent& state) override {
        is_enabled_ = state.IsEnabled != 0;
    }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}
    [[nodiscard]] bool is_enabled() const { return is_enabled_; }

private:
    bool is_enabled_ = false;
};

bool is_command_enabled(const Reference<css::frame::XController>& view, const OUString& command) {
    css::util::URL url;
    url.Protocol = ".uno:";
    url.Path = command;
    url.Complete = url.Main = url.Protocol + command;
    const auto dispatch = as<css::frame::XDispatchProvider>(view)->queryDispatch(url, "", 0);
    if (!dispatch.is()) {
        return false;
    }
    auto* probe = new StatusProbe;
    const Reference<css::frame::XStatusListener> listener(probe);
    dispatch->addStatusListener(listener, url);
    dispatch->removeStatusListener(listener, url);
    return probe->is_enabled();
}

} // namespace

// Nothing asks this directly. The first command exists only in a cell's text, and such a dialog locks all commands.
bool is_editing(const Reference<css::frame::XController>& view) {
    return is_command_enabled(view, "InsertZWSP") || !is_command_enabled(view, "SelectAll");
}

} // namespace pyforcalc::calc
