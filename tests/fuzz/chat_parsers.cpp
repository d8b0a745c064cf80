// The parser of the addresses that assistants and scripts give.

#include "codec/cell_name.hpp"
#include "formula/address_text.cpp"
#include "fuzz/parser.hpp"

namespace pyforcalc::fuzz {
namespace {

const Parser address("chat_address", {"=$'It''s'.$A$1:b2", "Sheet1!A:C", "2:3"}, [](std::string_view bytes) {
    const auto text = formula::AddressText::parse(formula::bare_address(bytes));
    if (!text) {
        return;
    }
    for (const auto& corner : {text->first, text->last}) {
        expect(formula::unquoted_sheet(corner.sheet).size() <= corner.sheet.size());
        const auto row = corner.row.value_or(0);
        const auto column = corner.column.value_or(0);
        expect(row >= 0 && column >= 0);
        const auto cell = codec::column_letters(column) + std::to_string(row + 1);
        const auto again = formula::AddressText::parse(cell);
        expect(again && again->first.row == row && again->last.column == column);
    }
});

} // namespace
} // namespace pyforcalc::fuzz
