#include "script/journal.hpp"

#include "edit/address.hpp"
#include "formula/formula_display.hpp"
#include "office/cell_ranges.hpp"
#include "office/short_text.hpp"
#include "office/strings.hpp"

#include <com/sun/star/text/XTextRange.hpp>

#include <algorithm>

namespace pyforcalc::script {
namespace {

calc::Block around(const calc::Block& one, const calc::Block& other) {
    const calc::Position first{.sheet = one.first.sheet,
                               .row = std::min(one.first.row, other.first.row),
                               .column = std::min(one.first.column, other.first.column)};
    return {.first = first,
            .rows = std::max(one.last().row, other.last().row) - first.row + 1,
            .columns = std::max(one.last().column, other.last().column) - first.column + 1};
}

std::string contents_in_words(const calc::Document& document, const calc::Position& position) {
    constexpr std::size_t longest = 80;
    const auto formula = document.formula_at(position);
    return calc::shortened(formula
                               ? calc::valid_utf8(calc::as_written(formula->text))
                               : calc::to_utf8(calc::as<css::text::XTextRange>(document.cell(position))->getString()),
                           longest);
}

} // namespace

void Journal::note(const std::string& what, const std::string& place) {
    if (changes_.empty() || changes_.back().what != what || changes_.back().place != place) {
        changes_.push_back({.what = what, .place = place});
    }
}

void Journal::note(const calc::Document& document, const std::string& what, const calc::Block& block) {
    for (auto& change : std::span(changes_).subspan(first_change_since_move_)) {
        if (change.what == what && change.block && change.block->first.sheet == block.first.sheet) {
            change.block = around(*change.block, block);
            change.place = document.name_of(*change.block);
            return;
        }
    }
    changes_.push_back({.what = what, .place = document.name_of(block), .block = block});
}

void Journal::note_overwriting(const calc::Document& document, const calc::Block& block) {
    constexpr std::size_t most_remembered = 1000;
    constexpr std::size_t most_samples = 5;
    if (is_own_sheet(calc::sheet_name(document, block.first.sheet))) {
        return;
    }
    for (const auto& found : calc::filled_areas(document.range(block))) {
        const auto area = found.overlap(block);
        if (!area || std::ranges::any_of(lately_written_, [&](const auto& own) { return own.covers(*area); })) {
            continue;
        }
        const auto recent = std::span(losses_).subspan(first_loss_since_move_);
        const auto earlier =
            std::ranges::find(recent, block.first.sheet, [](const Loss& loss) { return loss.block.first.sheet; });
        auto& loss = earlier != recent.end() ? *earlier : losses_.emplace_back(Loss{.place = {}, .block = *area});
        loss.block = around(loss.block, *area);
        loss.place = document.name_of(loss.block);
        loss.cells += static_cast<std::uint64_t>(area->rows) * area->columns;
        for (auto cell = area->first; area->contains(cell) && loss.samples.size() < most_samples; ++cell.row) {
            loss.samples.emplace_back(document.name_of({.first = cell}), contents_in_words(document, cell));
        }
    }
    if (lately_written_.size() == most_remembered) {
        lately_written_.erase(lately_written_.begin());
    }
    lately_written_.push_back(block);
}

void Journal::note_move() {
    first_change_since_move_ = changes_.size();
    first_loss_since_move_ = losses_.size();
    lately_written_.clear();
}

void Journal::note_own_sheet(const std::string& name, bool is_own) {
    if (is_own) {
        own_sheets_.insert(name);
    } else {
        own_sheets_.erase(name);
    }
}

} // namespace pyforcalc::script
