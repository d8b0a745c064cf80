#include "ui/cell_survey.hpp"

#include "office/cell_ranges.hpp"

#include <algorithm>

namespace pyforcalc::ui {
namespace {

// By the code, which filling leaves as it is. Formulas without any are alike within a column.
std::size_t likeness_of(const engine::PyFormula& cell) {
    std::u16string codes;
    for (const auto& call : cell.text.calls) {
        codes += call.code_argument;
    }
    return codes.empty() ? static_cast<std::size_t>(cell.position().column) : std::hash<std::u16string>()(codes);
}

} // namespace

CellSurvey::CellSurvey(const Reference<XComponentContext>& context, calc::Document document,
                       std::function<void()> on_done, HasNotes has_notes, OnFound on_found)
    : document_(std::move(document)), on_done_(std::move(on_done)), has_notes_(std::move(has_notes)),
      on_found_(std::move(on_found)), alarm_(context, [this] { work(); }) {}

void CellSurvey::start() {
    stop();
    is_running_ = true;
    alarm_.set(std::chrono::milliseconds(50));
}

void CellSurvey::stop() {
    findings_ = {};
    next_sheet_ = 0;
    columns_.clear();
    is_running_ = is_done_ = false;
}

std::optional<std::size_t> CellSurvey::uses_of(engine::CodeId code) const {
    const auto count = [&](std::optional<engine::CodeId> key) {
        const auto found = findings_.uses.find(key);
        return found == findings_.uses.end() ? 0 : found->second;
    };
    return is_done_ ? std::optional(count(code) + count(std::nullopt)) : std::nullopt;
}

void CellSurvey::work() {
    if (!is_running_) {
        return;
    }
    constexpr std::chrono::milliseconds slice(15);
    for (const auto pause = std::chrono::steady_clock::now() + slice; step();) {
        if (std::chrono::steady_clock::now() > pause) {
            alarm_.set(slice);
            return;
        }
    }
    std::ranges::sort(findings_.failed, {}, &Cell::position);
    std::ranges::sort(findings_.noted, {}, &Cell::position);
    std::ranges::sort(findings_.others, {}, &Cell::position);
    is_running_ = false;
    is_done_ = true;
    on_done_();
}

bool CellSurvey::step() {
    if (!columns_.empty()) {
        visit(calc::Position(columns_.back().first));
        return true;
    }
    if (next_sheet_ >= document_.sheet_count()) {
        return false;
    }
    for (const auto& block : calc::formula_areas(document_.sheet(next_sheet_++))) {
        for (auto top = block.first; block.contains(top); ++top.column) {
            columns_.push_back({.first = top, .rows = block.rows});
        }
    }
    return true;
}

// Steps over an array in one move, however tall it is.
void CellSurvey::visit(const calc::Position& position) {
    auto formula = position.sheet < document_.sheet_count() ? document_.formula_at(position) : std::nullopt;
    const auto rows = formula ? formula->block.first.row + formula->block.rows - position.row : 1;
    auto& column = columns_.back();
    column.first.row += rows;
    if (column.rows -= rows; column.rows <= 0) {
        columns_.pop_back();
    }
    if (!formula || formula->block.first != position || !calc::calls_python(formula->text)) {
        return;
    }
    auto cell = engine::PyFormula::of(std::move(*formula));
    if (cell.codes.empty() && !cell.text.makes_handles) {
        return;
    }
    for (const auto& code : cell.codes) {
        ++findings_.uses[code];
    }
    if (on_found_) {
        on_found_(cell.formula);
    }
    auto& list = document_.error_at(position) != 0 ? findings_.failed
                 : has_notes_ && has_notes_(cell)  ? findings_.noted
                                                   : findings_.others;
    list.push_back({.position = position,
                    .codes = std::move(cell.codes),
                    .lacks_references = cell.text.python_cell() != nullptr && cell.text.places.empty(),
                    .likeness = likeness_of(cell)});
}

} // namespace pyforcalc::ui
