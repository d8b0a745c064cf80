#include "calc/quiet_edit.hpp"

#include <com/sun/star/document/XUndoManagerSupplier.hpp>
#include <com/sun/star/sheet/XCalculatable.hpp>
#include <com/sun/star/util/XModifiable2.hpp>

namespace pyforcalc::calc {

QuietEdit::QuietEdit(const Document& document)
    : model_(document.model()), undo_(as<css::document::XUndoManagerSupplier>(model_)->getUndoManager()),
      could_change_read_only_(model_->getPropertyValue("IsChangeReadOnlyEnabled")),
      could_set_modified_(as<css::util::XModifiable2>(model_)->isSetModifiedEnabled() != 0),
      was_automatic_(as<css::sheet::XCalculatable>(model_)->isAutomaticCalculationEnabled() != 0) {
    // A read-only document says no here, and must not be left with the flag held once the user makes it editable.
    if (could_set_modified_) {
        as<css::util::XModifiable2>(model_)->disableSetModified();
    }
    model_->setPropertyValue("IsChangeReadOnlyEnabled", Any(true));
    as<css::sheet::XCalculatable>(model_)->enableAutomaticCalculation(1);
    undo_->lock();
}

QuietEdit::~QuietEdit() {
    contain([&] {
        undo_->unlock();
        as<css::sheet::XCalculatable>(model_)->enableAutomaticCalculation(static_cast<sal_Bool>(was_automatic_));
        model_->setPropertyValue("IsChangeReadOnlyEnabled", could_change_read_only_);
        if (could_set_modified_) {
            as<css::util::XModifiable2>(model_)->enableSetModified();
        }
    });
}

} // namespace pyforcalc::calc
