#include "office/settle/formats.hpp"

#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/table/XColumnRowRange.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::calc {
namespace {

struct TypedFormat {
    codec::Kind kind;
    const char* code;
};

constexpr std::array<TypedFormat, 5> typed_formats{{
    {.kind = codec::Kind::logical, .code = "BOOLEAN;@"},
    {.kind = codec::Kind::date, .code = "YYYY-MM-DD;@"},
    {.kind = codec::Kind::datetime, .code = "YYYY-MM-DD HH:MM:SS;@"},
    {.kind = codec::Kind::time, .code = "HH:MM:SS;@"},
    {.kind = codec::Kind::duration, .code = "[HH]:MM:SS;@"},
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

std::vector<Change> Formats::plan(const Block& block, const codec::Result* typed_result) {
    std::vector<Change> changes;
    for (const auto& [part, key] : document_.number_formats(block)) {
        if (!is_general(key) && !is_ours(key)) {
            continue;
        }
        const auto present = is_general(key) ? 0 : key;
        if (typed_result == nullptr) {
            if (present != 0) {
                changes.emplace_back(FormatChange{.block = part, .before = present, .after = 0});
            }
            continue;
        }
        for (Block column{.first = part.first, .rows = part.rows}; part.contains(column.first); ++column.first.column) {
            plan_column(column, present, block.first, *typed_result, changes);
        }
    }
    return changes;
}

// Text, blanks and errors look the same in any of the formats, so they join the run that they stand in.
void Formats::plan_column(const Block& part, std::int32_t present, const Position& origin, const codec::Result& result,
                          std::vector<Change>& changes) {
    const auto shape = codec::shown_shape(result);
    const auto column = static_cast<std::uint32_t>(part.first.column - origin.column);
    std::vector<FormatChange> runs;
    for (auto position = part.first; part.contains(position); ++position.row) {
        const auto row = static_cast<std::uint32_t>(position.row - origin.row);
        const auto kind =
            row < shape.rows && column < shape.columns ? codec::shown_kind(result, row, column) : codec::Kind::none;
        if (kind == codec::Kind::none) {
            continue;
        }
        if (const auto key = key_for(kind); runs.empty() || runs.back().after != key) {
            runs.push_back({.block = {.first = position}, .before = present, .after = key});
        }
        runs.back().block.rows = position.row - runs.back().block.first.row + 1;
    }
    for (const auto& run : runs) {
        if (run.after != present) {
            changes.emplace_back(run);
            plan_width(run.block.first, run.after, changes);
        }
    }
}

void Formats::plan_width(const Position& column, std::int32_t key, std::vector<Change>& changes) {
    if (const auto datetime = keys_.find(codec::Kind::datetime); datetime == keys_.end() || datetime->second != key) {
        return;
    }
    if (const auto widening = widening_for_datetime(document_, column)) {
        changes.emplace_back(*widening);
    }
}

std::int32_t Formats::key_for(codec::Kind kind) {
    const auto* format = std::ranges::find(typed_formats, kind, &TypedFormat::kind);
    if (format == typed_formats.end()) {
        return 0;
    }
    if (!keys_.contains(kind)) {
        keys_[kind] = add_format(document_, format->code);
    }
    return keys_[kind];
}

bool Formats::is_ours(std::int32_t key) {
    const auto code_of = [&](std::int32_t format) {
        return formats_of(document_)->getByKey(format)->getPropertyValue("FormatString").get<OUString>();
    };
    if (!ours_.contains(key)) {
        const auto code = code_of(key);
        ours_[key] = code.endsWith(";@") && std::ranges::any_of(typed_formats, [&](const TypedFormat& format) {
                         return code == from_utf8(format.code) || code == code_of(key_for(format.kind));
                     });
    }
    return ours_[key];
}

} // namespace pyforcalc::calc
