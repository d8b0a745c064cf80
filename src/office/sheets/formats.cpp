#include "office/sheets/formats.hpp"

#include "office/sheets/column_width.hpp"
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

std::optional<WidthChange> widening_to(const Document& document, const Position& column, std::int32_t needed) {
    constexpr std::int32_t calcs_usual_width = 2258;
    constexpr std::int32_t rounding = 40;
    const auto property = [&](const Position& cell, const OUString& name) {
        const auto columns = as<css::table::XColumnRowRange>(document.cell(cell))->getColumns();
        return as<css::beans::XPropertySet>(columns->getByIndex(0))->getPropertyValue(name);
    };
    const auto width = property(column, "Width").get<sal_Int32>();
    // A file from Excel brings a usual width of its own, which the sheet's last column has.
    const auto files_usual_width = property(document.whole_sheet(column.sheet).last(), "Width").get<sal_Int32>();
    const bool is_usual =
        std::min(std::abs(width - calcs_usual_width), std::abs(width - files_usual_width)) <= rounding;
    if (!is_usual || width >= needed || !property(column, "IsVisible").get<bool>()) {
        return std::nullopt;
    }
    return WidthChange{.column = column, .before = width, .after = needed};
}

std::optional<WidthChange> widening_for_datetime(const Document& document, const Position& column) {
    constexpr std::int32_t datetime_width = 3800;
    return widening_to(document, column, datetime_width);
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
