#include "ui/spills/edits.hpp"

#include "formula/formula_text.hpp"
#include "ui/spills/copy.hpp"
#include "ui/spills/dialog_end.hpp"
#include "ui/spills/folded_spills.hpp"
#include "ui/spills/line_edit.hpp"
#include "ui/spills/replace_all.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::ui {
namespace {

enum class Axis : std::uint8_t { rows, columns, as_selected };
enum class Action : std::uint8_t { insert_before, insert_after, remove };

SpillEdit plan_lines(const View& view, const Block& selection, Axis axis, Action action) {
    const auto document = view.document();
    auto band = document.whole_sheet(selection.first.sheet);
    const bool has_whole_rows = selection.columns == band.columns;
    if (axis == Axis::as_selected && !has_whole_rows && selection.rows != band.rows) {
        return {};
    }
    Lines lines{.sheet = selection.first.sheet,
                .are_rows = axis == Axis::as_selected ? has_whole_rows : axis == Axis::rows,
                .are_deleted = action == Action::remove};
    lines.count = selection.*lines.size();
    lines.start = selection.first.*lines.place() + (action == Action::insert_after ? lines.count : 0);
    // Calc refuses to insert lines if those that are in their place now cut an array, even one that would move whole.
    band.first.*lines.place() = lines.start;
    band.*lines.size() = std::min(lines.count, band.*lines.size() - lines.start);
    if (band.*lines.size() == 0) {
        return {};
    }

    // Calc also refuses while the selection holds part of an array, wherever the lines go.
    auto spills = arrays_across(document, selection);
    if (!std::ranges::all_of(spills, is_spill)) {
        return {};
    }
    for (auto& array : arrays_across(document, band)) {
        if (is_spill(array) && std::ranges::find(spills, array) == spills.end()) {
            spills.push_back(std::move(array));
        }
    }
    if (spills.empty()) {
        return {};
    }
    return [=](const auto& command) { edit_lines(view, lines, spills, command); };
}

template <Axis axis, Action action>
SpillEdit plan_lines(const View& view, const Block& selection) {
    return plan_lines(view, selection, axis, action);
}

SpillEdit plan_clearing(const View& view, const Block& selection) {
    const auto spills = arrays_across(view.document(), selection);
    const auto goes = [&](const Formula& array) { return is_spill(array) && selection.contains(array.block.first); };
    if (spills.empty() || !std::ranges::all_of(spills, goes)) {
        return {};
    }
    return [=](const auto& command) {
        const auto folded = std::make_shared<FoldedSpills>(view, "Delete", spills, FoldedSpills::Options{});
        run_through_dialog(view, command, [folded] { folded->finish(); });
    };
}

// All of it goes, so that references to it follow it to where it is pasted.
SpillEdit plan_cut(const View& view, const Block& selection) {
    const auto spill = spill_at(view.document(), selection.first);
    if (!spill || spill->block.first != selection.first || !spill->block.covers(selection)) {
        return {};
    }
    return [view, block = spill->block](const auto& command) {
        view.select(block);
        command();
    };
}

// Calc can't edit part of a spill, and would show a Python cell's stored form. A formula that merely has PY somewhere
// inside is left to Calc, because the editor doesn't show the rest of it.
bool is_for_the_editor(const Formula& formula) {
    const auto text = calc::FormulaText::parse(formula.text);
    if (is_spill(formula) || text.python_cell() != nullptr) {
        return true;
    }
    const auto* last = text.calls.empty() ? nullptr : &text.calls.back();
    return last != nullptr && last->takes_data() &&
           (text.is_one_call || (last->begin == 1 && last->end == formula.text.size()));
}

SpillEdit plan_editor(const View& view, const Block& /*selection*/) {
    const auto formula = view.document().formula_at(view.active_cell());
    if (!formula || !is_for_the_editor(*formula)) {
        return {};
    }
    return [view](const auto& /*command*/) { view.dispatch("org.pyforcalc:EditCell"); };
}

struct Planner {
    const char* command;
    SpillEdit (*plan)(const View&, const Block& selection);
};

constexpr std::array planners{
    Planner{.command = "SetInputMode", .plan = plan_editor},
    Planner{.command = "ClearContents", .plan = plan_clearing},
    Planner{.command = "Delete", .plan = plan_clearing},
    Planner{.command = "Cut", .plan = plan_cut},
    Planner{.command = "InsertRows", .plan = plan_lines<Axis::rows, Action::insert_before>},
    Planner{.command = "InsertRowsBefore", .plan = plan_lines<Axis::rows, Action::insert_before>},
    Planner{.command = "InsertRowsAfter", .plan = plan_lines<Axis::rows, Action::insert_after>},
    Planner{.command = "DeleteRows", .plan = plan_lines<Axis::rows, Action::remove>},
    Planner{.command = "InsertColumns", .plan = plan_lines<Axis::columns, Action::insert_before>},
    Planner{.command = "InsertColumnsBefore", .plan = plan_lines<Axis::columns, Action::insert_before>},
    Planner{.command = "InsertColumnsAfter", .plan = plan_lines<Axis::columns, Action::insert_after>},
    Planner{.command = "DeleteColumns", .plan = plan_lines<Axis::columns, Action::remove>},
    Planner{.command = "InsertCell", .plan = plan_lines<Axis::as_selected, Action::insert_before>},
    Planner{.command = "DeleteCell", .plan = plan_lines<Axis::as_selected, Action::remove>},
};

const Planner* planner_for(const OUString& command) {
    const auto* found =
        std::ranges::find_if(planners, [&](const Planner& planner) { return command.equalsAscii(planner.command); });
    return found != planners.end() ? found : nullptr;
}

} // namespace

bool may_meet_a_spill(const OUString& command) {
    return command == "Copy" || command == "ExecuteSearch" || planner_for(command) != nullptr;
}

SpillEdit spill_edit_for(const View& view, const OUString& command, const CommandArguments& arguments) {
    // These two don't edit the selection, so it needn't be editable.
    if (command == "Copy") {
        return plan_copy(view);
    }
    if (command == "ExecuteSearch") {
        return plan_replace_all(view, arguments);
    }
    const auto* planner = planner_for(command);
    const auto selection = planner != nullptr ? editable_selection(view) : std::nullopt;
    return selection ? planner->plan(view, *selection) : SpillEdit();
}

} // namespace pyforcalc::ui
