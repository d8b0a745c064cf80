#include "calc/settle/call_arguments.hpp"

#include "calc/strings.hpp"

#include <com/sun/star/lang/XMultiServiceFactory.hpp>
#include <com/sun/star/sheet/ComplexReference.hpp>
#include <com/sun/star/sheet/FormulaResult.hpp>
#include <com/sun/star/sheet/FormulaToken.hpp>
#include <com/sun/star/sheet/ReferenceFlags.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XFormulaParser.hpp>
#include <com/sun/star/sheet/XFormulaTokens.hpp>
#include <com/sun/star/sheet/XNamedRanges.hpp>

#include <algorithm>
#include <map>
#include <ranges>

namespace pyforcalc::calc {
namespace {

constexpr std::u16string_view typed_start = u"ORG.PYFORCALC.ADDIN.RANGE(";

std::u16string_view without_spaces(std::u16string_view text) {
    constexpr std::u16string_view blanks = u" \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// A sheet's own names hide the workbook's.
Reference<css::sheet::XFormulaTokens> named(const Document& document, std::int32_t sheet, const OUString& name) {
    for (const auto& owner : {as<css::beans::XPropertySet>(document.sheet(sheet)), document.model()}) {
        const auto names = as<css::sheet::XNamedRanges>(owner->getPropertyValue("NamedRanges"));
        if (names->hasByName(name) != 0) {
            return as<css::sheet::XFormulaTokens>(names->getByName(name));
        }
    }
    return {};
}

// Relative parts count from A1 of `sheet`.
std::optional<Position> position_of(const css::sheet::SingleReference& reference, std::int32_t sheet,
                                    bool must_be_fixed) {
    namespace flags = css::sheet::ReferenceFlags;
    const auto has = [&](sal_Int32 wanted) { return (reference.Flags & wanted) != 0; };
    if (has(flags::COLUMN_DELETED | flags::ROW_DELETED | flags::SHEET_DELETED) ||
        (must_be_fixed && has(flags::COLUMN_RELATIVE | flags::ROW_RELATIVE | flags::SHEET_RELATIVE))) {
        return std::nullopt;
    }
    return Position{.sheet = has(flags::SHEET_RELATIVE) ? sheet + reference.RelativeSheet : reference.Sheet,
                    .row = has(flags::ROW_RELATIVE) ? reference.RelativeRow : reference.Row,
                    .column = has(flags::COLUMN_RELATIVE) ? reference.RelativeColumn : reference.Column};
}

Sequence<css::sheet::FormulaToken> tokens_in(const Document& document, std::int32_t sheet, const OUString& text) {
    const auto parser = as<css::sheet::XFormulaParser>(
        as<css::lang::XMultiServiceFactory>(document.model())->createInstance("com.sun.star.sheet.FormulaParser"));
    as<css::beans::XPropertySet>(parser)->setPropertyValue("CompileEnglish", Any(true));
    as<css::beans::XPropertySet>(parser)->setPropertyValue("FormulaConvention", Any(sal_Int16{0}));
    return parser->parseFormula(text, {static_cast<sal_Int16>(sheet), 0, 0});
}

} // namespace

std::vector<std::u16string_view> arguments_of(std::u16string_view formula, const CallSite& call) {
    auto inside = formula.substr(call.begin, call.end - 1 - call.begin);
    inside.remove_prefix(inside.find(u'(') + 1);
    std::vector<std::u16string_view> arguments;
    std::size_t start = 0;
    int depth = 0;
    char16_t quote = 0;
    for (std::size_t index = 0; index < inside.size(); ++index) {
        const auto letter = inside[index];
        if (quote != 0) {
            quote = letter == quote ? u'\0' : quote;
        } else if (letter == u'"' || letter == u'\'') {
            quote = letter;
        } else if (letter == u'(' || letter == u'{') {
            ++depth;
        } else if (letter == u')' || letter == u'}') {
            --depth;
        } else if (letter == u';' && depth == 0) {
            arguments.push_back(without_spaces(inside.substr(start, index - start)));
            start = index + 1;
        }
    }
    arguments.push_back(without_spaces(inside.substr(start)));
    return arguments;
}

std::optional<CellReference> reference_in(const Document& document, std::int32_t sheet, std::u16string_view argument) {
    if (argument.empty() || argument.starts_with(u'"') || argument.ends_with(u')')) {
        return std::nullopt;
    }
    const auto name = named(document, sheet, from_utf16(argument));
    const auto tokens = name.is() ? name->getTokens() : tokens_in(document, sheet, from_utf16(argument));
    if (tokens.getLength() != 1) {
        return std::nullopt;
    }
    css::sheet::ComplexReference ends;
    const bool is_range = tokens[0].Data >>= ends;
    if (!is_range && !(tokens[0].Data >>= ends.Reference1)) {
        return std::nullopt;
    }
    const auto first = position_of(ends.Reference1, sheet, name.is());
    const auto last = is_range ? position_of(ends.Reference2, first ? first->sheet : sheet, false) : first;
    const bool is_end_fixed = (ends.Reference2.Flags & (css::sheet::ReferenceFlags::COLUMN_RELATIVE |
                                                        css::sheet::ReferenceFlags::ROW_RELATIVE)) == 0;
    if (!first || !last || (name.is() && !is_end_fixed) || last->row < first->row || last->column < first->column ||
        ((ends.Reference2.Flags & css::sheet::ReferenceFlags::SHEET_3D) != 0 && last->sheet != first->sheet)) {
        return std::nullopt;
    }
    return CellReference{
        .block = {.first = *first, .rows = last->row - first->row + 1, .columns = last->column - first->column + 1},
        .is_range = is_range};
}

std::optional<CellReference> typed_reference_in(const Document& document, std::int32_t sheet,
                                                std::u16string_view argument) {
    if (!argument.starts_with(typed_start) || !argument.ends_with(u')')) {
        return std::nullopt;
    }
    return reference_in(document, sheet,
                        without_spaces(argument.substr(typed_start.size(), argument.size() - typed_start.size() - 1)));
}

std::optional<Position> first_error_in(const Document& document, const Block& block) {
    const auto areas = as<css::sheet::XCellRangesQuery>(document.range(block))
                           ->queryFormulaCells(css::sheet::FormulaResult::ERROR)
                           ->getRangeAddresses();
    if (!areas.hasElements()) {
        return std::nullopt;
    }
    return std::ranges::min(items(areas) |
                            std::views::transform([](const auto& area) { return Block::of(area).first; }));
}

Formula with_errors_typed(const Document& document, Formula formula) {
    const auto text = view_of(formula.text);
    std::map<std::size_t, std::size_t, std::greater<>> lengths; // by where each starts, last first
    for (const auto& call : FormulaText::parse(text).calls) {
        for (const auto arguments = arguments_of(text, call); const auto argument : std::span(arguments).subspan(1)) {
            const auto reference = reference_in(document, formula.block.first.sheet, argument);
            if (reference && first_error_in(document, reference->block)) {
                lengths[static_cast<std::size_t>(argument.data() - text.data())] = argument.size();
            }
        }
    }
    std::u16string typed(text);
    for (const auto& [start, length] : lengths) {
        typed.insert(start + length, u")").insert(start, typed_start);
    }
    formula.text = from_utf16(typed);
    return formula;
}

} // namespace pyforcalc::calc
