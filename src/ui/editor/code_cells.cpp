#include "ui/editor/code_cells.hpp"

#include "office/from_calc.hpp"
#include "office/typed_range.hpp"
#include "ui/uno.hpp"

#include <com/sun/star/sheet/XCellRangeData.hpp>

#include <algorithm>

namespace pyforcalc::ui::editor {

std::optional<std::u16string> code_in(const calc::Document& document, const calc::Block& block) {
    if (block.columns != 1 || !document.formulas_in(block).empty()) {
        return std::nullopt;
    }
    return calc::code_from(
        block.rows == 1
            ? document.value_at(block.first)
            : Any(as<css::sheet::XCellRangeData>(document.range(calc::used_part(document, block)))->getDataArray()));
}

calc::BlockEntry code_entry(const calc::Document& document, const calc::Block& block, std::u16string_view code) {
    const auto lines = static_cast<std::int32_t>(std::ranges::count(code, u'\n')) + 1;
    const auto rows = std::min(block.rows, std::max(lines, calc::used_part(document, block).rows));
    calc::BlockEntry entry{.block = {.first = block.first, .rows = rows}, .contents = calc::AnyRows(rows)};
    calc::check_editable(document, entry.block);
    for (std::int32_t row = 0; row < rows; ++row) {
        const auto line = row + 1 < rows ? code.substr(0, code.find(u'\n')) : code;
        code.remove_prefix(std::min(line.size() + 1, code.size()));
        const Any text(from_utf16(line));
        entry.contents.getArray()[row] = Sequence<Any>(&text, 1);
        entry.kinds.push_back(line.empty() ? calc::EntryKind::blank : calc::EntryKind::text);
    }
    return entry;
}

} // namespace pyforcalc::ui::editor
