#include "files/excel_import/upstream.hpp"

#include "formula/lexer.hpp"
#include "office/references.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>

namespace pyforcalc::calc {

void Upstream::add_inputs_of(const Position& cell) {
    for (std::vector<Position> waiting{cell}; !waiting.empty();) {
        const auto blocks = blocks_read_by(waiting.back());
        waiting.pop_back();
        for (const auto& block : blocks) {
            for (const auto& part : take_unseen(block)) {
                for (const auto& found : document_.formulas_in(part)) {
                    if (formulas_.insert(found.block.first).second) {
                        waiting.push_back(found.block.first);
                    }
                }
            }
        }
    }
}

// Any part of a table counts as all of it.
std::vector<Block> Upstream::blocks_read_by(const Position& cell) const {
    auto blocks = inputs_of(document_, cell);
    const auto tables = as<css::container::XNameAccess>(document_.model()->getPropertyValue("DatabaseRanges"));
    const auto text = to_utf16(document_.cell(cell)->getFormula());
    for (const auto& token : tokens_of(text)) {
        if (token.kind == TokenKind::name && tables->hasByName(from_utf16(token.text)) != 0) {
            const auto table = as<css::sheet::XDatabaseRange>(tables->getByName(from_utf16(token.text)));
            blocks.push_back(block_of(table->getDataArea()));
        }
    }
    return blocks;
}

std::vector<Block> Upstream::take_unseen(const Block& block) {
    const auto sheet = block.first.sheet;
    if (!used_.contains(sheet)) {
        used_[sheet] = document_.used_block(sheet);
    }
    const auto used = block.overlap(used_[sheet]);
    std::vector<Block> parts;
    if (!used) {
        return parts;
    }
    const auto rows = boost::icl::interval<std::int32_t>::closed(used->first.row, used->last().row);
    for (auto column = used->first.column; column <= used->last().column; ++column) {
        auto& seen = seen_rows_[{.sheet = sheet, .column = column}];
        boost::icl::interval_set<std::int32_t> gaps(rows);
        for (auto [next, end] = seen.equal_range(rows); next != end; ++next) {
            gaps.subtract(*next);
        }
        for (const auto& gap : gaps) {
            const auto top = boost::icl::first(gap);
            parts.push_back(
                {.first = {.sheet = sheet, .row = top, .column = column}, .rows = boost::icl::last(gap) - top + 1});
        }
        seen += rows;
    }
    return parts;
}

} // namespace pyforcalc::calc
