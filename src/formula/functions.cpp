#include "formula/functions.hpp"

#include "formula/lexer.hpp"

#include <algorithm>
#include <initializer_list>
#include <limits>

namespace pyforcalc::formula {
namespace {

constexpr unsigned every_argument = ~0U;

bool is_among(std::u16string_view name, std::initializer_list<std::u16string_view> names) {
    return std::ranges::any_of(names, [&](std::u16string_view other) { return is_same_name(name, other); });
}

const OwnFunction* find_own(std::u16string_view name, std::u16string_view OwnFunction::* spelling) {
    const auto found = std::ranges::find_if(
        own::all, [&](const OwnFunction* function) { return is_same_name(name, function->*spelling); });
    return found == own::all.end() ? nullptr : *found;
}

bool is_aggregate(std::u16string_view name) {
    return is_among(name, {u"SUM", u"AVERAGE", u"COUNT", u"COUNTA", u"MIN", u"MAX", u"ROWS", u"COLUMNS", u"MEDIAN",
                           u"PRODUCT", u"STDEV", u"VAR"});
}

unsigned whole_range_arguments_of(std::u16string_view name) {
    if (is_aggregate(name) || is_among(name, {u"SUMPRODUCT", u"SUMSQ", u"COUNTBLANK", u"STDEVP", u"VARP", u"STDEV.S",
                                              u"STDEV.P", u"VAR.S", u"VAR.P", u"AND", u"OR", u"CORREL"})) {
        return every_argument;
    }
    if (is_among(name, {u"INDEX", u"OFFSET", u"COUNTIF", u"LARGE", u"SMALL", u"PERCENTILE", u"QUARTILE"})) {
        return 0b1;
    }
    if (is_among(name, {u"VLOOKUP", u"HLOOKUP", u"MATCH"})) {
        return 0b10;
    }
    return is_among(name, {u"SUMIF", u"AVERAGEIF"}) ? 0b101 : 0;
}

} // namespace

const OwnFunction* own_function(std::u16string_view api_name) {
    return find_own(api_name, &OwnFunction::api_name);
}

const OwnFunction* own_function_typed_as(std::u16string_view short_name) {
    return find_own(short_name, &OwnFunction::short_name);
}

std::u16string_view short_name_of(std::u16string_view api_name) {
    if (const auto* function = own_function(api_name)) {
        return function->short_name;
    }
    constexpr std::u16string_view analysis = u"COM.SUN.STAR.SHEET.ADDIN.ANALYSIS.GET";
    if (!starts_with_name(api_name, analysis)) {
        return api_name;
    }
    // Calc has built-in functions of these names too, which are not the Analysis add-in's.
    const auto name = api_name.substr(analysis.size());
    const bool is_taken = is_among(name, {u"CONVERT", u"CUMIPMT", u"CUMPRINC", u"DURATION", u"EFFECT", u"GCD",
                                          u"ISEVEN", u"ISODD", u"LCM", u"NETWORKDAYS", u"NOMINAL", u"WEEKNUM"});
    return is_taken ? api_name : name;
}

bool FunctionTraits::takes_whole_range(std::size_t argument) const {
    return ((whole_range_arguments >> std::min<std::size_t>(argument, std::numeric_limits<unsigned>::digits - 1)) &
            1U) != 0;
}

FunctionTraits traits_of(std::u16string_view api_name) {
    if (const auto* function = own_function(api_name)) {
        return {.whole_range_arguments = every_argument,
                .may_give_range = function->runs_code && !function->gives_handle,
                .compares_no_text = function->runs_code};
    }
    const auto name = short_name_of(api_name);
    const bool changes_by_itself = is_among(name, {u"NOW", u"RAND", u"RANDBETWEEN"});
    const bool reads_unnamed_cells = is_among(name, {u"OFFSET", u"INDIRECT", u"CELL"});
    return {.whole_range_arguments = whole_range_arguments_of(name),
            .may_give_range = is_among(name, {u"INDEX", u"OFFSET", u"INDIRECT", u"MUNIT", u"SEQUENCE", u"RANDARRAY"}),
            .compares_no_text = is_aggregate(name),
            .skips_arguments = is_among(name, {u"IF", u"IFS", u"CHOOSE", u"SWITCH", u"IFERROR", u"IFNA", u"LET"}),
            .is_volatile = changes_by_itself || reads_unnamed_cells ||
                           is_among(name, {u"TODAY", u"INFO", u"RANDARRAY", u"FORMULA"}),
            .changes_by_itself = changes_by_itself,
            .reads_unnamed_cells = reads_unnamed_cells};
}

} // namespace pyforcalc::formula
