#include "ui/screen_reader.hpp"

#include <com/sun/star/accessibility/XAccessible.hpp>
#include <com/sun/star/accessibility/XAccessibleText.hpp>
#include <com/sun/star/awt/XVclWindowPeer.hpp>

namespace pyforcalc::ui {

// The interface is deprecated, but a control's model has no such property.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
void name_for_screen_readers(const Controls& controls, const OUString& id, const OUString& name) {
    as<css::awt::XVclWindowPeer>(controls.at<css::awt::XControl>(id)->getPeer())
        ->setProperty("AccessibleName", Any(name));
}

// In newer offices a window isn't accessible itself, but has what is.
Reference<css::accessibility::XAccessibleContext> accessible_context_of(const Reference<XInterface>& window) {
    Reference<css::accessibility::XAccessible> accessible(window, css::uno::UNO_QUERY);
    if (const Reference<css::awt::XVclWindowPeer> peer(window, css::uno::UNO_QUERY); !accessible.is() && peer.is()) {
        peer->getProperty("XAccessible") >>= accessible;
    }
    return accessible.is() ? accessible->getAccessibleContext() : nullptr;
}
#pragma GCC diagnostic pop

bool shows_its_text_to_screen_readers(const Controls& controls, const OUString& id) {
    const auto context = accessible_context_of(controls.at<css::awt::XControl>(id)->getPeer());
    return Reference<css::accessibility::XAccessibleText>(context, css::uno::UNO_QUERY).is();
}

void show_passage(const Controls& controls, const OUString& id, const Passage& passage) {
    controls.set(id, "Text", Any(passage.text));
    const bool is_readable = shows_its_text_to_screen_readers(controls, id);
    name_for_screen_readers(controls, id, is_readable ? passage.title : OUString(passage.title + ": " + passage.text));
}

} // namespace pyforcalc::ui
