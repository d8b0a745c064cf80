#include "office/trust/mark.hpp"

#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "office/user_properties.hpp"

#include <com/sun/star/beans/PropertyAttribute.hpp>
#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/frame/XStorable.hpp>
#include <com/sun/star/io/XInputStream.hpp>

namespace pyforcalc::calc {
namespace {

constexpr const char* assistant_mark = "PyForCalc.Assistant";

bool archive_holds_mark(const Reference<XComponentContext>& context, const Any& url) {
    constexpr sal_Int32 most_bytes = 1 << 24;
    const OUString part("docProps/custom.xml");
    const auto archive = create<css::container::XNameAccess>(context, "com.sun.star.packages.zip.ZipFileAccess", url);
    if (archive->hasByName(part) == 0) {
        return false;
    }
    Sequence<sal_Int8> bytes;
    const auto count = as<css::io::XInputStream>(archive->getByName(part))->readBytes(bytes, most_bytes);
    const std::string_view text(reinterpret_cast<const char*>(bytes.getConstArray()), count);
    return count == most_bytes || text.find(assistant_mark) != std::string_view::npos;
}

} // namespace

bool has_assistant_mark(const Reference<XInterface>& document) {
    const auto names = as<css::beans::XPropertySet>(user_properties_of(document))->getPropertySetInfo();
    return names->hasPropertyByName(from_utf8(assistant_mark)) != 0;
}

void add_assistant_mark(const Reference<XInterface>& document) {
    if (!has_assistant_mark(document)) {
        user_properties_of(document)->addProperty(from_utf8(assistant_mark), css::beans::PropertyAttribute::REMOVABLE,
                                                  Any(OUString("version=1")));
    }
}

bool may_load_assistant_mark(const Reference<XComponentContext>& context, const Reference<XInterface>& document) {
    bool is_marked = false;
    const auto error = error_of(
        [&] { is_marked = archive_holds_mark(context, Any(as<css::frame::XStorable>(document)->getLocation())); });
    if (!error) {
        return is_marked;
    }
    // An .xlsx file with a password is no archive, and can't be searched.
    OUString filter;
    load_argument(document, "FilterName") >>= filter;
    return filter.indexOf("2007") >= 0 || filter.indexOf("Office Open XML") >= 0;
}

} // namespace pyforcalc::calc
