#pragma once

#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertyContainer.hpp>
#include <com/sun/star/document/XDocumentProperties.hpp>
#include <com/sun/star/document/XDocumentPropertiesSupplier.hpp>

#include <map>

namespace pyforcalc::calc {

// Those under File > Properties > Custom Properties.
inline Reference<css::beans::XPropertyContainer> user_properties_of(const Reference<XInterface>& document) {
    return as<css::document::XDocumentPropertiesSupplier>(document)
        ->getDocumentProperties()
        ->getUserDefinedProperties();
}

using StoredProperties = std::map<std::string, std::string>;

// Excel keeps no more of one.
inline constexpr std::size_t longest_property = 255;

// Those whose names start with `prefix`. One that holds no text is empty.
StoredProperties stored_properties(const Reference<XInterface>& document, std::string_view prefix);
// Afterwards just these have the prefix.
void store_properties(const Reference<XInterface>& document, std::string_view prefix, const StoredProperties& wanted);

} // namespace pyforcalc::calc
