#include "office/sheets/formats.hpp"

#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/table/XColumnRowRange.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::calc {
namespace {

struct TypedFormat {
    engine::Format format;
    const char* code;
};

constexpr std::array<TypedFormat, 5> typed_formats{{
    {.format = engine::Format::logical, .code = "BOOLEAN;@"},
    {.format = engine::Format::date, .code = "YYYY-MM-DD;@"},
    {.format = engine::Format::datetime, .code = "YYYY-MM-DD HH:MM:SS;@"},
    {.format = engine::Format::time, .code = "HH:MM:SS;@"},
    {.format = engine::Format::duration, .code = "[HH]:MM:SS;@"},
}};

Reference<css::util::XNumberFormats> formats_of(const Document& document) {
    return as<css::util::XNumberFormatsSupplier>(document.model())->getNumberFormats();
}

} // namespace

std::int32_t add_format(const Document& document, const char* code) {
    return formats_of(document)->addNewConverted(from_utf8(code), css::lang::Locale("en", "US", ""),
                                                 css::lang::Locale());
}

std::optional<WidthChange> widening_for_datetime(const Document& document, const Position& column) {
    constexpr std::int32_t datetime_width = 3800; // in 1/100 mm
    constexpr std::int32_t usual_width = 2258;
    constexpr std::int32_t rounding = 40;
    const auto columns = as<css::table::XColumnRowRange>(document.cell(column))->getColumns();
    const auto properties = as<css::beans::XPropertySet>(columns->getByIndex(0));
    const auto width = properties->getPropertyValue("Width").get<sal_Int32>();
    if (std::abs(width - usual_width) > rounding || !properties->getPropertyValue("IsVisible").get<bool>()) {
        return std::nullopt;
    }
    return WidthChange{.column = column, .before = width, .after = datetime_width};
}

std::int32_t Formats::key_for(engine::Format format) {
    const auto* typed = std::ranges::find(typed_formats, format, &TypedFormat::format);
    if (typed == typed_formats.end()) {
        return 0;
    }
    if (!keys_.contains(format)) {
        keys_[format] = add_format(document_, typed->code);
    }
    return keys_[format];
}

engine::Format Formats::format_of(std::int32_t key) {
    if (is_general(key)) {
        return engine::Format::general;
    }
    const auto code_of = [&](std::int32_t format) {
        return formats_of(document_)->getByKey(format)->getPropertyValue("FormatString").get<OUString>();
    };
    const auto [known, is_new] = formats_.try_emplace(key, engine::Format::users);
    if (const auto code = is_new ? code_of(key) : OUString(); code.endsWith(";@")) {
        for (const auto& typed : typed_formats) {
            if (code == from_utf8(typed.code) || code == code_of(key_for(typed.format))) {
                return known->second = typed.format;
            }
        }
    }
    return known->second;
}

std::vector<engine::FormatPart> Formats::parts_of(const Block& block) {
    std::vector<engine::FormatPart> parts;
    for (const auto& [part, key] : document_.number_formats(block)) {
        parts.push_back({.block = part, .format = format_of(key)});
    }
    return parts;
}

} // namespace pyforcalc::calc
