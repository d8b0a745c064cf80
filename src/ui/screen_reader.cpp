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
#pragma GCC diagnostic pop

bool shows_its_text_to_screen_readers(const Controls& controls, const OUString& id) {
    namespace reader = css::accessibility;
    const Reference<reader::XAccessible> peer(controls.at<css::awt::XControl>(id)->getPeer(), css::uno::UNO_QUERY);
    return peer.is() && Reference<reader::XAccessibleText>(peer->getAccessibleContext(), css::uno::UNO_QUERY).is();
}

void show_passage(const Controls& controls, const OUString& id, const Passage& passage) {
    controls.set(id, "Text", Any(passage.text));
    const bool is_readable = shows_its_text_to_screen_readers(controls, id);
    name_for_screen_readers(controls, id, is_readable ? passage.title : OUString(passage.title + ": " + passage.text));
}

} // namespace pyforcalc::ui
