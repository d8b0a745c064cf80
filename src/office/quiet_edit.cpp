#include "office/quiet_edit.hpp"

#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/util/XModifiable2.hpp>

namespace pyforcalc::calc {

QuietEdit::QuietEdit(const Document& document)
    : model_(document.model()), could_change_read_only_(model_->getPropertyValue("IsChangeReadOnlyEnabled")),
      could_set_modified_(as<css::util::XModifiable2>(model_)->isSetModifiedEnabled() != 0) {
    // A read-only document says no here, and must not be left with the flag held once the user makes it editable.
    if (could_set_modified_) {
        as<css::util::XModifiable2>(model_)->disableSetModified();
    }
    model_->setPropertyValue("IsChangeReadOnlyEnabled", Any(true));
    as<css::frame::XModel>(model_)->lockControllers();
}

QuietEdit::~QuietEdit() {
    contain([&] {
        as<css::frame::XModel>(model_)->unlockControllers();
        model_->setPropertyValue("IsChangeReadOnlyEnabled", could_change_read_only_);
        if (could_set_modified_) {
            as<css::util::XModifiable2>(model_)->enableSetModified();
        }
    });
}

} // namespace pyforcalc::calc
