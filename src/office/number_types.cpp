#include "office/number_types.hpp"

#include "office/cell_ranges.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/util/NumberFormat.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

// The next place of a sign that is neither quoted nor escaped.
std::size_t find_format_sign(std::u16string_view code, char16_t sign, std::size_t index = 0) {
    for (; index < code.size() && code[index] != sign; ++index) {
        if (code[index] == u'\\') {
            ++index;
        } else if (code[index] == u'"') {
            index = std::min(code.find(u'"', index + 1), code.size());
        }
    }
    return std::min(index, code.size());
}

// As in [HH]:MM. The letter depends on the format's language, and a colour has several different ones.
bool counts_elapsed_time(std::u16string_view code) {
    for (auto start = find_format_sign(code, u'[') + 1; start < code.size();
         start = find_format_sign(code, u'[', start) + 1) {
        const auto end = code.find_first_not_of(code[start], start);
        if (end != std::u16string_view::npos && code[end] == u']') {
            return true;
        }
    }
    return false;
}

// Calc gives no type to a format whose sections differ, such as `DD.MM.YY;;"none"`. The first section is tried in a
// table of our own, because adding it to the workbook's would change the workbook.
sal_Int16 kinds_of_first_section(const Reference<XComponentContext>& context,
                                 const Reference<css::beans::XPropertySet>& format) {
    const auto code = format->getPropertyValue("FormatString").get<OUString>();
    const auto section = from_utf16(view_of(code).substr(0, find_format_sign(view_of(code), u';')));
    if (section.isEmpty() || section == code) {
        return css::util::NumberFormat::DEFINED;
    }
    const auto locale = format->getPropertyValue("Locale").get<css::lang::Locale>();
    const auto supplier = create<css::util::XNumberFormatsSupplier>(context, "com.sun.star.util.NumberFormatsSupplier");
    const auto formats = supplier->getNumberFormats();
    try {
        const auto key = formats->queryKey(section, locale, 0);
        return formats->getByKey(key >= 0 ? key : formats->addNew(section, locale))
            ->getPropertyValue("Type")
            .get<sal_Int16>();
    } catch (const css::uno::Exception&) {
        return css::util::NumberFormat::DEFINED;
    }
}

} // namespace

NumberTypes::NumberTypes(const Reference<XComponentContext>& context,
                         const Reference<css::beans::XPropertySet>& document)
    : context_(context), document_(document) {}

std::vector<codec::CellType> NumberTypes::of_cells(const Reference<css::table::XCellRange>& range) {
    const auto whole = as<css::sheet::XCellRangeAddressable>(range)->getRangeAddress();
    const std::size_t columns = whole.EndColumn - whole.StartColumn + 1;
    std::vector<codec::CellType> types;
    for_each_number_format(range, [&](std::int32_t key, std::span<const css::table::CellRangeAddress> areas) {
        const auto type = of_format(key);
        if (type == codec::CellType::number) {
            return;
        }
        types.resize(columns * (whole.EndRow - whole.StartRow + 1), codec::CellType::number);
        for (const auto& area : areas) {
            for (auto row = area.StartRow; row <= area.EndRow; ++row) {
                for (auto column = area.StartColumn; column <= area.EndColumn; ++column) {
                    types.at(columns * (row - whole.StartRow) + (column - whole.StartColumn)) = type;
                }
            }
        }
    });
    return types;
}

codec::CellType NumberTypes::of_format(std::int32_t key) {
    namespace flags = css::util::NumberFormat;
    const auto [known, is_new] = known_.try_emplace(key, codec::CellType::number);
    if (is_new) {
        const auto format = as<css::util::XNumberFormatsSupplier>(document_)->getNumberFormats()->getByKey(key);
        auto kinds = format->getPropertyValue("Type").get<sal_Int16>();
        if (kinds == flags::DEFINED) {
            kinds = kinds_of_first_section(context_, format);
        }
        if ((kinds & flags::LOGICAL) != 0) {
            known->second = codec::CellType::logical;
        } else if ((kinds & flags::DATE) != 0) {
            known->second = codec::CellType::date;
        } else if ((kinds & flags::TIME) != 0) {
            const auto code = format->getPropertyValue("FormatString").get<OUString>();
            known->second = counts_elapsed_time(view_of(code)) ? codec::CellType::duration : codec::CellType::time;
        }
    }
    return known->second;
}

} // namespace pyforcalc::calc
