#include "edit/python_entry.hpp"

#include "formula/argument_text.hpp"
#include "formula/functions.hpp"
#include "office/cell_ranges.hpp"
#include "office/strings.hpp"

#include <algorithm>

namespace pyforcalc::calc {
namespace {

// Parsing divides the string.
std::u16string python_formula(const Document& document, std::u16string_view code, const std::vector<Block>& ranges) {
    auto formula = u'=' + std::u16string(own::py.api_name) + u'(' + as_string(code);
    for (const auto& range : ranges) {
        formula += u';' + with_typing(view_of(absolute_name_of(document.range(range))), true);
    }
    return formula + u')';
}

} // namespace

BlockEntry python_entry(const Document& document, const Position& position, std::u16string_view code,
                        const std::vector<Block>& ranges) {
    for (const auto& range : ranges) {
        if (range.contains(position)) {
            throw EntryRefused("the formula would lie inside its own argument " + document.name_of(range));
        }
    }
    return formula_entry(document, position, python_formula(document, code, ranges), Reach::workbook);
}

BlockEntry python_cell_entry(const Document& document, const Position& position, std::u16string_view code,
                             bool is_object) {
    const auto formula =
        u'=' + std::u16string(own::cell.api_name) + u'(' + as_string(code) + (is_object ? u";1)" : u")");
    return formula_entry(document, position, formula, Reach::workbook);
}

BlockEntry formula_entry(const Document& document, const Position& position, std::u16string_view formula, Reach reach) {
    BlockEntry entry{.block = {.first = position}};
    if (const auto present = document.formula_at(position); present && present->block.first == position) {
        entry.block = present->block;
    }
    check_editable(document, entry.block);

    Sequence<Any> row(entry.block.columns);
    std::fill_n(row.getArray(), row.getLength(), Any(OUString()));
    entry.contents.realloc(entry.block.rows);
    std::fill_n(entry.contents.getArray(), entry.block.rows, row);
    try {
        entry.contents.getArray()[0].getArray()[0] <<= FormulaParser(document, reach).parse(formula, position).tokens;
    } catch (const std::invalid_argument& error) {
        throw EntryRefused(std::string("the code doesn't fit in a formula: ") + error.what());
    }
    entry.kinds.resize(static_cast<std::size_t>(entry.block.rows) * entry.block.columns, EntryKind::blank);
    entry.kinds.front() = EntryKind::formula;
    return entry;
}

} // namespace pyforcalc::calc
