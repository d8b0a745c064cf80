#include "ui/spills/references.hpp"

#include "office/references.hpp"
#include "office/sheets/undo.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/sheet/XArrayFormulaTokens.hpp>
#include <com/sun/star/sheet/XFormulaQuery.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

using css::sheet::SingleReference;

// The same cell, for a formula that has moved.
SingleReference seen_from(SingleReference end, const Position& before, const Position& after) {
    end.RelativeRow += before.row - after.row;
    end.RelativeColumn += before.column - after.column;
    return end;
}

} // namespace

SpillReferences::SpillReferences(const calc::Document& document, const Lines& lines, const Block& spill)
    : document_(&document), lines_(lines), spill_(spill) {
    // Calc looks for these on the spill's own sheet only.
    const auto near = as<css::sheet::XFormulaQuery>(document.range(spill))->queryDependents(0)->getRangeAddresses();
    for (const auto& address : items(near)) {
        add_cells(calc::block_of(address), "");
    }
    const auto name = as<css::container::XNamed>(document.sheet(lines.sheet))->getName();
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        if (sheet != lines.sheet) {
            add_cells(document.whole_sheet(sheet), name.getToken(0, '\''));
        }
        add_names(as<css::beans::XPropertySet>(document.sheet(sheet)));
    }
    add_names(document.model());
}

void SpillReferences::add(Reader reader) {
    if (restored(reader, reader.position, reader.tokens)) {
        readers_.push_back(std::move(reader));
    }
}

void SpillReferences::add_cells(const Block& block, const OUString& with_text) {
    for (const auto& formula : document_->formulas_in(block)) {
        if (formula.block != spill_ && formula.text.find(view_of(with_text)) != std::u16string::npos) {
            const auto cell = as<css::sheet::XFormulaTokens>(document_->cell(formula.block.first));
            add({.position = formula.block.first, .tokens = cell->getTokens(), .name = {}});
        }
    }
}

void SpillReferences::add_names(const Reference<css::beans::XPropertySet>& owner) {
    const auto names = as<css::container::XIndexAccess>(owner->getPropertyValue("NamedRanges"));
    for (sal_Int32 index = 0, count = names->getCount(); index < count; ++index) {
        const auto name = as<css::sheet::XFormulaTokens>(names->getByIndex(index));
        const auto base = as<css::sheet::XNamedRange>(name)->getReferencePosition();
        add({.position = calc::position_of(base), .tokens = name->getTokens(), .name = name});
    }
}

bool SpillReferences::has_reader_at(const Position& former_position) const {
    return std::ranges::any_of(
        readers_, [&](const Reader& reader) { return !reader.name.is() && reader.position == former_position; });
}

std::optional<SpillReferences::Tokens> SpillReferences::restored(const Reader& reader, const Position& position,
                                                                 Tokens tokens) const {
    // A name's relative reference means another cell wherever it is used.
    const auto excluded = calc::any_part_deleted | (reader.name.is() ? calc::row_or_column_relative : 0);
    const auto is_in_line = [&](const SingleReference& end) {
        auto target = calc::target_of(end, reader.position);
        target.*lines_.place() = spill_.first.*lines_.place();
        return (end.Flags & excluded) == 0 && spill_.contains(target);
    };
    bool has_any = false;
    const auto restore_end = [&](const SingleReference& before, SingleReference& after) {
        const auto target = calc::target_of(before, reader.position);
        if (spill_.contains(target)) {
            after = seen_from(before, reader.position, position);
            has_any = has_any || lines_.moved(target) != target;
        }
    };
    for (sal_Int32 index = 0; tokens.getLength() == reader.tokens.getLength() && index < tokens.getLength(); ++index) {
        auto& token = tokens.getArray()[index];
        const auto before = calc::ends_of(reader.tokens[index]);
        auto after = calc::ends_of(token);
        // A range that also holds cells beside the spill moves with those.
        if (before && after && is_in_line(before->Reference1) && is_in_line(before->Reference2)) {
            restore_end(before->Reference1, after->Reference1);
            restore_end(before->Reference2, after->Reference2);
            token.Data = token.Data.has<SingleReference>() ? Any(after->Reference1) : Any(*after);
        }
    }
    return has_any ? std::optional(tokens) : std::nullopt;
}

void SpillReferences::restore() const {
    for (const auto& reader : readers_) {
        if (reader.name.is()) {
            if (const auto tokens = restored(reader, reader.position, reader.name->getTokens())) {
                reader.name->setTokens(*tokens);
            }
        } else if (const auto position = lines_.moved(reader.position)) {
            restore_cell(reader, *position);
        }
    }
}

void SpillReferences::restore_cell(const Reader& reader, const Position& position) const {
    const auto before = document_->formula_at(position);
    if (!before) {
        return;
    }
    const auto cell = as<css::sheet::XFormulaTokens>(document_->cell(position));
    const auto tokens = restored(reader, position, cell->getTokens());
    if (!tokens) {
        return;
    }
    if (!before->is_array) {
        cell->setTokens(*tokens);
        return;
    }
    document_->without_undo(
        [&] { as<css::sheet::XArrayFormulaTokens>(document_->range(before->block))->setArrayTokens(*tokens); });
    if (const auto after = document_->formula_at(position)) {
        calc::join_last_undo_step(*document_, {calc::FormulaChange{.before = *before, .after = *after}});
    }
}

} // namespace pyforcalc::ui
