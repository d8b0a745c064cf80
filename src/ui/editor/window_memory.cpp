#include "ui/editor/window_memory.hpp"

#include "office/configuration.hpp"
#include "ui/editor/layout.hpp"

#include <com/sun/star/awt/PosSize.hpp>
#include <com/sun/star/awt/XUnitConversion.hpp>
#include <com/sun/star/util/MeasureUnit.hpp>
#include <com/sun/star/util/XChangesBatch.hpp>

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

Reference<css::beans::XPropertySet> editor_settings(const View& view, calc::SettingsUse use) {
    return as<css::beans::XPropertySet>(calc::open_settings(view.context, "/org.pyforcalc.Settings/Editor", use));
}

} // namespace

void restore_window(const Reference<css::awt::XDialog>& dialog, const View& view) {
    constexpr int sidebar_tabs = 60;
    constexpr int largest = 10'000;
    const Controls controls(dialog);
    const auto settings = editor_settings(view, calc::SettingsUse::read);
    controls.set("stay", "State", Any(static_cast<sal_Int16>(settings->getPropertyValue("StaysOpen").get<bool>())));

    const auto stored = [&](const OUString& name) {
        return std::clamp(settings->getPropertyValue(name).get<sal_Int32>(), 0, largest);
    };
    const auto wanted = controls.pixels_of({stored("Width"), stored("Height")});
    const auto least = controls.pixels_of({smallest_editor.width, smallest_editor.height});
    // The screen may be smaller than it was.
    const auto outer = view.frame->getContainerWindow()->getPosSize();
    const int width = std::max(std::min(wanted.Width, outer.Width), least.Width);
    const int height = std::max(std::min(wanted.Height, outer.Height), least.Height);
    as<css::awt::XWindow>(dialog)->setPosSize(std::max(outer.Width - width - sidebar_tabs, 0),
                                              std::max((outer.Height - height) * 2 / 3, 0), width, height,
                                              css::awt::PosSize::POSSIZE);
}

void remember_window(const Reference<css::awt::XDialog>& dialog, const View& view) {
    const auto pixels = as<css::awt::XWindow>(dialog)->getPosSize();
    const auto size = as<css::awt::XUnitConversion>(dialog)->convertSizeToLogic({pixels.Width, pixels.Height},
                                                                                css::util::MeasureUnit::APPFONT);
    const auto settings = editor_settings(view, calc::SettingsUse::change);
    settings->setPropertyValue("Width", Any(size.Width));
    settings->setPropertyValue("Height", Any(size.Height));
    settings->setPropertyValue("StaysOpen", Any(Controls(dialog).get("stay", "State").get<sal_Int16>() != 0));
    as<css::util::XChangesBatch>(settings)->commitChanges();
}

} // namespace pyforcalc::ui::editor
