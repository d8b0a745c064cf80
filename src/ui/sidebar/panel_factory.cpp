// The UNO objects through which the office's sidebar makes, sizes and ends the panel.

#include "office/component.hpp"
#include "ui/sidebar/panel.hpp"

#include <com/sun/star/awt/ContainerWindowProvider.hpp>
#include <com/sun/star/ui/UIElementType.hpp>
#include <com/sun/star/ui/XSidebarPanel.hpp>
#include <com/sun/star/ui/XToolPanel.hpp>
#include <com/sun/star/ui/XUIElementFactory.hpp>
#include <cppuhelper/basemutex.hxx>
#include <cppuhelper/compbase3.hxx>

namespace pyforcalc::ui {
namespace {

class PanelElement
    : private cppu::BaseMutex,
      public cppu::WeakComponentImplHelper3<css::ui::XUIElement, css::ui::XToolPanel, css::ui::XSidebarPanel> {
public:
    PanelElement(const View& view, const OUString& url, const Reference<css::awt::XWindowPeer>& parent)
        : WeakComponentImplHelper3(m_aMutex), frame_(view.frame), url_(url),
          window_(css::awt::ContainerWindowProvider::create(view.context)
                      ->createContainerWindow(dialog_url("Sidebar"), "", parent, nullptr)),
          panel_(std::make_shared<Panel>(view, window_)) {
        panel_->listen();
        window_->setVisible(1);
    }

    Reference<css::frame::XFrame> SAL_CALL getFrame() override { return frame_; }
    OUString SAL_CALL getResourceURL() override { return url_; }
    sal_Int16 SAL_CALL getType() override { return css::ui::UIElementType::TOOLPANEL; }
    Reference<XInterface> SAL_CALL getRealInterface() override { return static_cast<css::ui::XToolPanel*>(this); }

    Reference<css::awt::XWindow> SAL_CALL getWindow() override { return window_; }
    Reference<css::accessibility::XAccessible>
        SAL_CALL createAccessible(const Reference<css::accessibility::XAccessible>& /*parent*/) override {
        return {window_, css::uno::UNO_QUERY};
    }

    // The sidebar asks this whenever it shows the deck, and gives no other sign of that.
    css::ui::LayoutSize SAL_CALL getHeightForWidth(sal_Int32 /*width*/) override {
        if (panel_) {
            contain([&] { panel_->wake(); });
        }
        constexpr sal_Int32 least = 400;
        return {least, -1, least};
    }

    sal_Int32 SAL_CALL getMinimalWidth() override { return 300; }

private:
    void SAL_CALL disposing() override {
        panel_.reset();
        contain([&] { as<css::lang::XComponent>(window_)->dispose(); });
        window_.clear();
        frame_.clear();
    }

    Reference<css::frame::XFrame> frame_;
    OUString url_;
    Reference<css::awt::XWindow> window_;
    std::shared_ptr<Panel> panel_;
};

class PanelFactory : public calc::Component<css::ui::XUIElementFactory> {
public:
    explicit PanelFactory(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.Sidebar"), context_(context) {}

    Reference<css::ui::XUIElement>
        SAL_CALL createUIElement(const OUString& url, const Sequence<css::beans::PropertyValue>& arguments) override {
        View view{.context = context_, .frame = {}};
        Reference<css::awt::XWindowPeer> parent;
        for (const auto& argument : items(arguments)) {
            if (argument.Name == "Frame") {
                argument.Value >>= view.frame;
            } else if (argument.Name == "ParentWindow") {
                argument.Value >>= parent;
            }
        }
        Reference<css::ui::XUIElement> element;
        if (view.frame.is() && parent.is()) {
            contain([&] { element = new PanelElement(view, url, parent); });
        }
        return element;
    }

private:
    Reference<XComponentContext> context_;
};

} // namespace
} // namespace pyforcalc::ui

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_sidebar(css::uno::XComponentContext* context,
                                                                        const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::ui::PanelFactory>(context);
}
