#pragma once

#include "calc/uno.hpp"

#include <com/sun/star/beans/XPropertyContainer.hpp>
#include <com/sun/star/document/XDocumentProperties.hpp>
#include <com/sun/star/document/XDocumentPropertiesSupplier.hpp>

namespace pyforcalc::calc {

// Those under File > Properties > Custom Properties.
inline Reference<css::beans::XPropertyContainer> user_properties_of(const Reference<XInterface>& document) {
    return as<css::document::XDocumentPropertiesSupplier>(document)
        ->getDocumentProperties()
        ->getUserDefinedProperties();
}

} // namespace pyforcalc::calc
