#include "ui/editor/cell_menu.hpp"

#include <com/sun/star/lang/XMultiServiceFactory.hpp>
#include <com/sun/star/lang/XServiceInfo.hpp>
#include <com/sun/star/ui/XContextMenuInterception.hpp>
#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::ui {
namespace {

// The office doesn't say which menu it is about to show. No other has entries for comments or for cell styles.
bool is_cell_menu(const Reference<css::container::XIndexContainer>& menu) {
    for (sal_Int32 index = 0; index < menu->getCount(); ++index) {
        const auto item = as<css::beans::XPropertySet>(menu->getByIndex(index));
        if (as<css::lang::XServiceInfo>(item)->supportsService("com.sun.star.ui.ActionTrigger") == 0) {
            continue;
        }
        const auto command = item->getPropertyValue("CommandURL").get<OUString>();
        if (command == ".uno:InsertAnnotation" || command == ".uno:EditAnnotation" ||
            command == ".uno:FormatStylesMenu") {
            return true;
        }
    }
    return false;
}

class CellMenu : public cppu::WeakImplHelper1<css::ui::XContextMenuInterceptor> {
public:
    css::ui::ContextMenuInterceptorAction SAL_CALL
    notifyContextMenuExecute(const css::ui::ContextMenuExecuteEvent& event) override {
        auto action = css::ui::ContextMenuInterceptorAction_IGNORED;
        contain([&] {
            const auto& menu = event.ActionTriggerContainer;
            if (!is_cell_menu(menu)) {
                return;
            }
            const auto make = [&](const OUString& service) {
                return as<css::beans::XPropertySet>(as<css::lang::XMultiServiceFactory>(menu)->createInstance(service));
            };
            const auto item = make("com.sun.star.ui.ActionTrigger");
            item->setPropertyValue("Text", Any(OUString("Edit Python in Cell...")));
            item->setPropertyValue("CommandURL", Any(OUString("org.pyforcalc:EditCell")));
            menu->insertByIndex(menu->getCount(), Any(make("com.sun.star.ui.ActionTriggerSeparator")));
            menu->insertByIndex(menu->getCount(), Any(item));
            action = css::ui::ContextMenuInterceptorAction_CONTINUE_MODIFIED;
        });
        return action;
    }
};

} // namespace

void extend_cell_menu(const View& view) {
    as<css::ui::XContextMenuInterception>(view.frame->getController())->registerContextMenuInterceptor(new CellMenu);
}

} // namespace pyforcalc::ui
