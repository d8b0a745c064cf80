#include "engine/plan.hpp"

#include "contract/contract.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace pyforcalc::engine {
namespace {

Block block_for(const Position& first, codec::Shape shape) {
    const auto side = [](std::uint32_t length) { return static_cast<std::int32_t>(std::min(length, 1U << 30U)); };
    return {.first = first, .rows = side(shape.rows), .columns = side(shape.columns)};
}

// As a plain formula, an argument such as A1:A4*2 would be cut down to one cell. So such a one stays an array.
Formula one_cell_form(const PyFormula& cell, const Rules& rules) {
    if (!cell.formula.is_array) {
        return cell.formula;
    }
    const bool stays_array = cell.text.needs_array || rules.keeps_arrays;
    return {.block = {.first = cell.position()},
            .text =
                restyled(cell.formula.text, cell.text.calls.back(), stays_array || !rules.spills_are_enabled, false),
            .is_array = stays_array};
}

// So that a sum over the rest of the spill shows the error too, and not 0. PY shrinks, as it always has.
bool keeps_size_on_error(const PyFormula& cell) {
    return !cell.text.calls.back().is_py();
}

Format format_for(codec::Kind kind) {
    switch (kind) {
    case codec::Kind::logical:
        return Format::logical;
    case codec::Kind::date:
        return Format::date;
    case codec::Kind::datetime:
        return Format::datetime;
    case codec::Kind::time:
        return Format::time;
    case codec::Kind::duration:
        return Format::duration;
    default:
        return Format::general;
    }
}

// Gathers blocks into one edit for each pair of formats, since Calc takes long over each edit.
class FormatChanges {
public:
    void add(const Block& block, Format before, Format after) {
        if (before != after && before != Format::users) {
            blocks_[{before, after}].push_back(block);
        }
    }

    void clear_within(const std::vector<FormatPart>& formats, const Block& block) {
        for (const auto& part : formats) {
            if (const auto shared = part.block.overlap(block)) {
                add(*shared, part.format, Format::general);
            }
        }
    }

    // Text, blanks and errors look the same in any of the formats, so they join the run that they stand in.
    void fit_column(const Block& column, Format present, const Position& origin, const Answer& answer) {
        const auto& shape = answer.demand.shape;
        const auto index = static_cast<std::uint32_t>(column.first.column - origin.column);
        std::vector<FormatPart> runs;
        for (auto position = column.first; column.contains(position); ++position.row) {
            const auto row = static_cast<std::uint32_t>(position.row - origin.row);
            const auto kind = row < shape.rows && index < shape.columns
                                  ? codec::shown_kind(answer.outcome->result, row, index)
                                  : codec::Kind::none;
            if (kind == codec::Kind::none) {
                continue;
            }
            if (runs.empty() || runs.back().format != format_for(kind)) {
                runs.push_back({.block = {.first = position}, .format = format_for(kind)});
            }
            runs.back().block.rows = position.row - runs.back().block.first.row + 1;
        }
        for (const auto& run : runs) {
            add(run.block, present, run.format);
        }
    }

    void move_to(std::vector<Edit>& edits) {
        std::set<std::int32_t> widened;
        for (auto& [formats, blocks] : std::exchange(blocks_, {})) {
            for (const auto& block : blocks) {
                if (formats.second == Format::datetime && widened.insert(block.first.column).second) {
                    edits.emplace_back(WidenColumn{.cell = block.first});
                }
            }
            edits.emplace_back(
                SetFormat{.blocks = std::move(blocks), .before = formats.first, .after = formats.second});
        }
    }

private:
    std::map<std::pair<Format, Format>, std::vector<Block>> blocks_;
};

void plan_formats(const Block& block, const Answer& answer, const std::vector<FormatPart>& formats,
                  std::vector<Edit>& edits) {
    // An error or a blank passes soon, and says nothing about the cell's type.
    if (answer.demand.shape.cells() == 1 && !answer.first_cell().is_numeric()) {
        return;
    }
    FormatChanges changes;
    if (!answer.demand.needs_formats()) {
        changes.clear_within(formats, block);
    } else {
        for (const auto& part : formats) {
            const auto shared = part.format == Format::users ? std::nullopt : part.block.overlap(block);
            for (auto column = 0; shared && column < shared->columns; ++column) {
                Block strip{.first = shared->first, .rows = shared->rows};
                strip.first.column += column;
                changes.fit_column(strip, part.format, block.first, answer);
            }
        }
    }
    changes.move_to(edits);
}

std::optional<Obstacle> obstacle_to(const PyCell& cell, const Formula& wanted, const Answer& answer,
                                    const Surroundings& surroundings) {
    if (wanted.block == cell.formula.block) {
        return std::nullopt;
    }
    if (surroundings.obstacle) {
        return Obstacle{.words = *surroundings.obstacle};
    }
    // A spill over its own input fails, shrinks and grows again. It gives up on the way up.
    const bool shrinks_to_error = answer.demand.is_single_value() && answer.first_cell().type == codec::CellType::error;
    if (surroundings.rules.gives_up && !shrinks_to_error) {
        return Obstacle{.words = "its size changes with each calculation, or it would cover its own input",
                        .is_unsteady = true};
    }
    return std::nullopt;
}

} // namespace

Formula wanted_formula(const PyFormula& cell, const Demand& demand, const Rules& rules) {
    PYFORCALC_REQUIRES(cell.text.is_one_call);
    const auto& call = cell.text.calls.back();
    const bool is_passed_on = call.function == &own::spill && demand.shape.cells() == 1 && !demand.shape.is_vector;
    if ((demand.is_failure || is_passed_on) && keeps_size_on_error(cell)) {
        return cell.formula;
    }
    if (cell.may_spill() && demand.shape.cells() == 1) {
        return one_cell_form(cell, rules);
    }
    const bool is_split = call.is_split || demand.contents.is_mixed();
    if (cell.may_spill() && !rules.spills_are_enabled && !call.has_spill_mark) {
        // Even the first text of a mixed table compares wrongly unless the call is split.
        return {.block = cell.formula.block, .text = restyled(cell.formula.text, call, false, is_split)};
    }
    return {.block = cell.may_spill() ? block_for(cell.position(), demand.shape) : cell.formula.block,
            .text = restyled(cell.formula.text, call, cell.may_spill(), is_split),
            .is_array = true};
}

Plan plan(const PyCell& cell, const Answer& answer, const Surroundings& surroundings) {
    auto wanted = wanted_formula(cell, answer.demand, surroundings.rules);
    Plan planned{.obstacle = obstacle_to(cell, wanted, answer, surroundings)};
    if (planned.obstacle) {
        wanted = keeps_size_on_error(cell) ? cell.formula : one_cell_form(cell, surroundings.rules);
    } else if (!answer.outcome->stands_in_for) { // the file has the formats that go with a saved result
        // Before the formula, or a format on its first cell would spread over the others.
        plan_formats(wanted.block, answer, surroundings.formats, planned.edits);
    }
    // Only entering the formula again changes it from its result to #REF!, or back.
    const bool is_link = surroundings.rules.enters_for_formats && !planned.edits.empty() && !cell.formula.is_array &&
                         !(cell.text.typed_ranges.empty() && cell.text.places.empty());
    if (!surroundings.is_frozen && (wanted != cell.formula || planned.obstacle != cell.obstacle || is_link)) {
        planned.edits.emplace_back(SetFormula{.before = cell.formula, .after = wanted});
        FormatChanges vacated;
        for (const auto& part : cell.formula.block.beyond(wanted.block)) {
            vacated.clear_within(surroundings.formats, part);
        }
        vacated.move_to(planned.edits);
    }
    if (answer.demand.is_picture && answer.outcome != cell.picture) {
        planned.edits.emplace_back(PlacePicture{.cell = cell.position(), .outcome = answer.outcome});
    }
    PYFORCALC_ENSURES(wanted.block.first == cell.position());
    PYFORCALC_ENSURES(!surroundings.obstacle || cell.formula.block.covers(wanted.block));
    return planned;
}

std::vector<Edit> plan_no_formats(const std::vector<FormatPart>& formats) {
    FormatChanges changes;
    for (const auto& part : formats) {
        changes.add(part.block, part.format, Format::general);
    }
    std::vector<Edit> edits;
    changes.move_to(edits);
    return edits;
}

Formula with_inner_calls_split(const PyFormula& cell, const std::function<bool(std::optional<CodeId>)>& gives_mixed) {
    auto formula = cell.formula;
    auto calls = cell.text.calls;
    for (std::size_t index = 0; index + (cell.text.is_one_call ? 1 : 0) < calls.size(); ++index) {
        const auto& call = calls[index];
        if (!call.is_split && !call.text_is_moot && !call.gives_handle && gives_mixed(cell.codes[index])) {
            formula.text = with_call_split(formula.text, call);
            calls = FormulaText::parse(formula.text).calls;
        }
    }
    return formula;
}

} // namespace pyforcalc::engine
