#include "ui/spills/line_edit.hpp"

#include "formula/formula_text.hpp"
#include "office/scoped.hpp"
#include "office/sheets/undo.hpp"
#include "ui/spills/folded_spills.hpp"
#include "ui/spills/references.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/XModel.hpp>

#include <algorithm>
#include <list>

namespace pyforcalc::ui {
namespace {

struct SplitSpill {
    Block block;
    SpillReferences references;
};

// Calc computes formulas to paint them and to fit their rows, and they would read the folded spills.
class Stillness {
public:
    explicit Stillness(const calc::Document& document)
        : restore_([model = document.model(), before = document.model()->getPropertyValue("IsAdjustHeightEnabled")] {
              model->setPropertyValue("IsAdjustHeightEnabled", before);
              as<css::frame::XModel>(model)->unlockControllers();
          }) {
        as<css::frame::XModel>(document.model())->lockControllers();
        document.model()->setPropertyValue("IsAdjustHeightEnabled", Any(false));
    }

private:
    calc::AtExit restore_;
};

// Calc doesn't say whether it refused, but a range around the lines changes if it didn't.
bool moves_lines(const calc::Document& document, const Lines& lines, const std::function<void()>& command) {
    const auto limit = document.whole_sheet(lines.sheet).*lines.size();
    Block around{.first = {.sheet = lines.sheet}};
    around.first.*lines.place() = std::max(lines.start - 1, 0);
    around.*lines.size() = std::min(lines.start + lines.count + 1, limit) - around.first.*lines.place();
    const auto witness = document.range(around);
    command();
    return calc::block_of_cells(witness) != around;
}

bool keeps_its_size(calc::Workbook& workbook, const Lines& lines, const Block& block) {
    const auto answer = workbook.engine().enter_again(block.first);
    // A Python cell or a function that has failed keeps the size of its last result.
    if (const auto formula = workbook.document().formula_at(block.first);
        formula && formula->block == block && (!answer || answer->failure() != nullptr)) {
        const auto calls = calc::FormulaText::parse(formula->text).calls;
        return !calls.empty() && !calls.back().takes_data();
    }
    return answer && std::cmp_equal(lines.are_rows ? answer->demand.shape.rows : answer->demand.shape.columns,
                                    block.*lines.size());
}

// Inserted lines push some of a spill's formats out of it.
void clear_pushed_formats(const calc::Document& document, const Lines& lines, const Block& block) {
    auto pushed = block;
    pushed.first.*lines.place() += block.*lines.size();
    pushed.*lines.size() = lines.count;
    if (lines.are_deleted || !document.whole_sheet(lines.sheet).covers(pushed)) {
        return;
    }
    calc::Formats formats(document);
    std::vector<calc::Change> changes;
    for (const auto& [part, key] : document.number_formats(pushed)) {
        if (!calc::is_general(key) && formats.format_of(key) != engine::Format::users) {
            calc::make_change(document, changes.emplace_back(calc::FormatChange{.blocks = {part}, .before = key}));
        }
    }
    calc::join_last_undo_step(document, std::move(changes));
}

// A spill that reads another waits until its references to that one are right.
void restore_references(calc::Workbook& workbook, const Lines& lines, std::list<SplitSpill> waiting) {
    const auto is_ready = [&](const SplitSpill& spill) {
        return std::ranges::none_of(
            waiting, [&](const auto& other) { return other.references.has_reader_at(spill.block.first); });
    };
    while (!waiting.empty()) {
        const auto ready = std::ranges::find_if(waiting, is_ready);
        const auto next = ready != waiting.end() ? ready : waiting.begin();
        if (keeps_its_size(workbook, lines, next->block)) {
            next->references.restore();
            clear_pushed_formats(workbook.document(), lines, next->block);
        }
        waiting.erase(next);
    }
}

} // namespace

void edit_lines(const View& view, const Lines& lines, const std::vector<Formula>& spills,
                const std::function<void()>& command) {
    const auto workbook = view.workbook();
    const auto& document = workbook->document();
    std::list<SplitSpill> split;
    for (const auto& spill : spills) {
        if (lines.split(spill.block)) {
            split.push_back({.block = spill.block, .references = SpillReferences(document, lines, spill.block)});
        }
    }
    // Where references end up depends on the size of each result.
    if (!split.empty() && workbook->is_calculating()) {
        throw std::runtime_error("Python is still calculating, so the size of the spill in " +
                                 document.name_of(split.front().block) +
                                 " may change.\n\nTry again when it is done, or choose Python > Stop first.");
    }
    std::optional<Stillness> still(std::in_place, document);
    const OUString title =
        OUString(lines.are_deleted ? "Delete " : "Insert ") + (lines.are_rows ? OUString("Rows") : OUString("Columns"));
    const auto awaiting = calc::Office::get(view.context)->await_python(!split.empty());
    FoldedSpills folded(view, title, spills, {.keeps_readers = true});
    workbook->engine().keeping_results([&] {
        std::vector<Position> moved;
        if (moves_lines(document, lines, command)) {
            folded.note_edit();
            for (auto spill : spills) {
                if (const auto first = lines.moved(spill.block.first)) {
                    spill.block.first = *first;
                    folded.unfold(spill.block);
                    moved.push_back(*first);
                }
            }
            restore_references(*workbook, lines, std::move(split));
        }
        folded.finish();
        still.reset();
        workbook->engine().compute_entered(moved);
        workbook->engine().compute_outdated();
    });
    workbook->settle_unless_slow();
}

} // namespace pyforcalc::ui
