#include "office/user_properties.hpp"

#include "office/strings.hpp"

#include <com/sun/star/beans/PropertyAttribute.hpp>
#include <com/sun/star/beans/XPropertyAccess.hpp>

namespace pyforcalc::calc {

StoredProperties stored_properties(const Reference<XInterface>& document, std::string_view prefix) {
    StoredProperties stored;
    const auto properties = as<css::beans::XPropertyAccess>(user_properties_of(document))->getPropertyValues();
    for (const auto& property : items(properties)) {
        if (auto name = to_utf8(property.Name); name.starts_with(prefix)) {
            OUString text;
            property.Value >>= text;
            stored.emplace(std::move(name), to_utf8(text));
        }
    }
    return stored;
}

void store_properties(const Reference<XInterface>& document, std::string_view prefix, const StoredProperties& wanted) {
    const auto container = user_properties_of(document);
    for (const auto& [name, text] : stored_properties(document, prefix)) {
        container->removeProperty(from_utf8(name));
    }
    for (const auto& [name, text] : wanted) {
        container->addProperty(from_utf8(name), css::beans::PropertyAttribute::REMOVABLE, Any(from_utf8(text)));
    }
}

} // namespace pyforcalc::calc
