#include "office/sheets/uno_sheets.hpp"

#include "formula/python_cell.hpp"
#include "office/cell_ranges.hpp"
#include "office/place_text.hpp"
#include "office/references.hpp"
#include "office/scoped.hpp"
#include "office/sheets/new_rows.hpp"
#include "office/sheets/obstacles.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>
#include <com/sun/star/util/XModifiable.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

class TrackedCells final : public engine::Tracked {
public:
    TrackedCells(const Document& document, const Block& block)
        : first_(document.cell(block.first)),
          cells_(block == Block{.first = block.first} ? as<css::sheet::XCellRangeAddressable>(first_)
                                                      : as<css::sheet::XCellRangeAddressable>(document.range(block))),
          formula_(first_->getFormula()) {}

    [[nodiscard]] bool is_in_array() const { return formula_.startsWith("{"); }
    [[nodiscard]] Position position() const override { return block_of(cells_->getRangeAddress()).first; }
    [[nodiscard]] std::string name() const override {
        std::string name;
        // Calc throws once all of the cells are deleted.
        error_of([&] { name = to_utf8(from_utf16(relative_name_of(cells_))); });
        return name;
    }
    [[nodiscard]] bool is_edited() const override { return first_->getFormula() != formula_; }
    [[nodiscard]] std::int32_t error() const override { return first_->getError(); }

private:
    Reference<css::table::XCell> first_;
    Reference<css::sheet::XCellRangeAddressable> cells_;
    OUString formula_;
};

std::vector<std::u16string> names_of_elements(const Reference<css::container::XNameAccess>& container) {
    const auto elements = container->getElementNames();
    std::vector<std::u16string> names;
    std::ranges::transform(items(elements), std::back_inserter(names), to_utf16);
    return names;
}

} // namespace

// A call from the FunctionAccess service has no document.
bool UnoSheets::calculates_automatically() const {
    return !document_.model().is() || document_.calculates_automatically();
}

std::vector<Block> UnoSheets::used_blocks() const {
    std::vector<Block> blocks(static_cast<std::size_t>(document_.sheet_count()));
    std::ranges::generate(blocks, [&, sheet = 0]() mutable { return document_.used_block(sheet++); });
    return blocks;
}

std::vector<Formula> UnoSheets::formulas_in(const Block& block) const {
    return document_.formulas_in(block);
}

std::optional<Formula> UnoSheets::formula_at(const Position& position) const {
    return position.sheet < document_.sheet_count() ? document_.formula_at(position) : std::nullopt;
}

std::vector<engine::NamedExpression> UnoSheets::names() const {
    std::vector<engine::NamedExpression> found;
    for (std::int32_t sheet = -1, sheets = document_.sheet_count(); sheet < sheets; ++sheet) {
        const auto owner = sheet < 0 ? document_.model() : as<css::beans::XPropertySet>(document_.sheet(sheet));
        const auto list = as<css::container::XIndexAccess>(owner->getPropertyValue("NamedRanges"));
        for (sal_Int32 index = 0, count = list->getCount(); index < count; ++index) {
            const auto name = as<css::sheet::XNamedRange>(list->getByIndex(index));
            found.push_back(
                {.name = to_utf16(name->getName()), .content = to_utf16(name->getContent()), .sheet = sheet});
        }
    }
    return found;
}

std::vector<std::u16string> UnoSheets::sheet_names() const {
    return names_of_elements(
        as<css::container::XNameAccess>(as<css::sheet::XSpreadsheetDocument>(document_.model())->getSheets()));
}

std::vector<std::u16string> UnoSheets::table_names() const {
    return names_of_elements(as<css::container::XNameAccess>(document_.model()->getPropertyValue("DatabaseRanges")));
}

std::unique_ptr<engine::Tracked> UnoSheets::track(const Block& block) const {
    auto tracked = std::make_unique<TrackedCells>(document_, block);
    // The engine tracks the first cell of each spill, so this sees a table before any kind of edit takes it away.
    if (block == Block{.first = block.first} && tracked->is_in_array()) {
        last_tables_->note(document_, document_.formula_at(block.first).value().block);
    }
    return tracked;
}

engine::Shown UnoSheets::shown(const Position& position) const {
    const auto cell = document_.cell(position);
    engine::Shown found{.error = cell->getError()};
    if (found.error == 0) {
        const auto rows = as<css::sheet::XCellRangeData>(cell)->getDataArray();
        if (OUString text; rows[0][0] >>= text) {
            found.text = to_utf16(text);
        }
        rows[0][0] >>= found.number;
    }
    return found;
}

std::optional<Block> UnoSheets::block_in(std::int32_t sheet, std::u16string_view argument) const {
    const auto cells = arguments_.reference_in(sheet, argument);
    return cells ? std::optional(cells->block) : std::nullopt;
}

std::optional<std::u16string> UnoSheets::code_in(std::int32_t sheet, std::u16string_view argument) const {
    std::optional<std::u16string> code;
    // Cells that hold no code leave it unknown.
    error_of([&] {
        if (const auto cells = arguments_.reference_in(sheet, argument)) {
            code = code_from(arguments_.value_of(*cells));
        }
    });
    return code;
}

std::optional<Any> UnoSheets::value_of(const engine::CallText& text, std::u16string_view argument) const {
    if (argument.empty()) {
        return Any();
    }
    if (const auto literal = literal_of(argument)) {
        return Any(from_utf16(*literal));
    }
    if (const auto number = number_of(argument)) {
        return Any(*number);
    }
    if (const auto handle = text.handles.find(argument); handle != text.handles.end()) {
        return Any(from_utf16(handle->second));
    }
    if (const auto address = address_in(argument); text.is_function && is_place(argument)) {
        const auto block = block_in(text.sheet, address);
        return block ? std::optional(Any(Place{.block = *block, .detail = detail_in(argument)}.text())) : std::nullopt;
    }
    const auto typed = inside_typed(argument);
    const auto cells = arguments_.reference_in(text.sheet, typed ? without_spaces(*typed) : argument);
    // With precision as shown, Calc passes other numbers than the cells hold.
    if (!cells || std::cmp_greater(std::int64_t{cells->block.rows} * cells->block.columns, text.most_cells) ||
        (!typed && rounds_values())) {
        return std::nullopt;
    }
    return typed ? Any(calls_.hold_range(document_.range(cells->block))) : arguments_.value_of(*cells);
}

engine::RebuiltCall UnoSheets::rebuild(const engine::CallText& text) const {
    engine::RebuiltCall rebuilt;
    // A call that would be refused is simply unknown.
    error_of([&] {
        for (const auto argument : text.arguments) {
            const auto block = block_in(text.sheet, argument);
            if (rebuilt.error_cell = block ? first_error_in(document_, *block) : std::nullopt; rebuilt.error_cell) {
                return;
            }
        }
        std::vector<Any> values;
        for (const auto argument : text.arguments) {
            auto value = value_of(text, argument);
            if (!value) {
                return;
            }
            values.push_back(std::move(*value));
        }
        while (values.size() > 1 && !values.back().hasValue()) {
            values.pop_back();
        }
        const Arguments data(values.begin() + 1, values.end());
        rebuilt.call = text.is_function ? calls_.function_call_from(values.at(0), data)
                                        : calls_.call_from(values.at(0), data, text.gives_handle);
    });
    return rebuilt;
}

std::optional<std::string> UnoSheets::obstacle(const Block& present, const Block& wanted) const {
    return find_obstacle(document_, present, wanted);
}

bool UnoSheets::calls_unknown(const Position& position, std::u16string_view function) const {
    return unknown_functions_.include(function, document_.cell(position));
}

bool UnoSheets::is_frozen(const Formula& formula) const {
    return calc::is_frozen(document_, formula);
}

std::vector<engine::FormatPart> UnoSheets::formats(const Block& block) const {
    return (formats_ ? *formats_ : formats_.emplace(document_)).parts_of(block);
}

std::vector<Block> UnoSheets::take_changed() {
    formats_.reset();
    auto changed = changed_.take();
    if (torn_.mend(changed)) {
        std::ranges::copy_if(changed_.take(), std::back_inserter(changed),
                             [&](const Block& block) { return std::ranges::count(changed, block) == 0; });
    }
    return changed;
}

// The cell itself must stay out of date. Asked about columns past the last one in use, Calc would compute that last
// one.
void UnoSheets::compute_inputs(const Position& position) {
    for (const auto& input : inputs_of(document_, position)) {
        const auto used = input.overlap(document_.used_block(input.first.sheet));
        for (const auto& part : used ? used->without(position) : std::vector<Block>()) {
            document_.compute_outdated(part);
        }
    }
}

void UnoSheets::compute_everything() {
    begin_edits();
    document_.calculate_all();
}

// Switching it is an edit.
void UnoSheets::with_autocalculate(const std::function<void()>& work) {
    const auto switch_to = [&](bool is_on) {
        const QuietEdit quiet(document_);
        document_.set_autocalculate(is_on);
    };
    switch_to(true);
    const AtExit restore([&] { switch_to(false); });
    work();
}

void UnoSheets::begin_edits() {
    if (!quiet_) {
        was_unmodified_ = as<css::util::XModifiable>(document_.model())->isModified() == 0;
        quiet_.emplace(document_);
    }
}

void UnoSheets::apply(const engine::Edit& edit) {
    begin_edits();
    std::visit([&](const auto& one) { carry_out(one); }, edit);
}

void UnoSheets::make(const Change& change) {
    make_change(document_, change);
    changes_.push_back(change);
}

// A chart reads its cells as it changes, so it waits until every spill is in place.
void UnoSheets::finish_edits() {
    if (was_unmodified_ && charts_.has_met_charts()) {
        unmodified_charts_.mark_soon();
    }
    for (const auto& change : charts_.take_changes()) {
        contain([&] { make(change); });
    }
    last_tables_->expect_moves();
    quiet_.reset();
}

// Returns the rows that have yet to take conditional formats. A first row may be a header, and is never copied.
std::vector<Block> UnoSheets::format_new_rows(const Block& before, const Block& after) {
    if (before.rows == 1 || after.rows <= before.rows) {
        return {};
    }
    Block rows{
        .first = after.first, .rows = after.rows - before.rows, .columns = std::min(before.columns, after.columns)};
    rows.first.row += before.rows;
    for (const auto& change : looks_for_new_rows(document_, formats_ ? *formats_ : formats_.emplace(document_), rows)) {
        make(change);
    }
    return rows_lacking_conditions(document_, rows);
}

void UnoSheets::carry_out(const engine::SetFormula& edit) {
    FormulaChange change{.before = edit.before, .after = edit.after};
    const auto& wanted = edit.after.block;
    const bool is_new_table = wanted.rows > 1 && wanted.rows != edit.before.block.rows;
    const auto last_table = is_new_table && edit.before.block.rows == 1 ? last_tables_->at(wanted.first) : std::nullopt;
    const auto table = last_table.value_or(edit.before.block);
    if (is_new_table) {
        contain([&] { change.conditional_rows = format_new_rows(table, wanted); });
    }
    change.after = change_formula(document_, change);
    if (change.after != change.before) {
        changes_.emplace_back(std::move(change));
    }
    if (is_new_table && table.rows > 1) {
        make(LastTableChange{.tables = last_tables_, .before = table, .after = wanted});
    }
    if (is_new_table) {
        contain([&] { charts_.follow(table, wanted); });
    }
}

void UnoSheets::carry_out(const engine::SetFormat& edit) {
    auto& formats = formats_ ? *formats_ : formats_.emplace(document_);
    make(FormatChange{
        .blocks = edit.blocks, .before = formats.key_for(edit.before), .after = formats.key_for(edit.after)});
}

void UnoSheets::carry_out(const engine::WidenColumn& edit) {
    if (const auto widening = widening_for_datetime(document_, edit.cell)) {
        make(*widening);
    }
}

void UnoSheets::carry_out(const engine::PlacePicture& edit) {
    new_pictures_[edit.cell] = edit.outcome;
}

void UnoSheets::update_pictures(const std::vector<Formula>& formulas) {
    const auto outcomes = std::exchange(new_pictures_, {});
    std::map<Position, const codec::Image*> images;
    for (const auto& [cell, outcome] : outcomes) {
        images[cell] = outcome ? &std::get<codec::Image>(outcome->result) : nullptr;
    }
    begin_edits();
    calc::update_pictures(context_, document_, formulas, images, picture_trail_);
}

std::vector<Position> UnoSheets::picture_owners(const std::vector<Formula>& formulas) const {
    auto owners = calc::picture_owners(document_, formulas, picture_trail_);
    std::ranges::sort(owners);
    return owners;
}

void UnoSheets::join_undo_step() {
    general_cells_.clear();
    std::map<Position, Block> resized;
    for (const auto& change : changes_) {
        if (const auto* formulas = std::get_if<FormulaChange>(&change)) {
            resized[formulas->after.block.first] = formulas->after.block;
        }
    }
    const bool is_in_undo_step =
        join_last_undo_step(document_, std::exchange(changes_, {}), [flag = has_undone_formats_] { *flag = true; });
    torn_.note_resized(resized, is_in_undo_step);
}

void UnoSheets::note_formats_of(const Position& spill) {
    if (auto cells = general_cells_.contains(spill) ? std::nullopt : GeneralCells::of(document_, spill)) {
        general_cells_.emplace(spill, std::move(*cells));
    }
}

std::vector<Block> UnoSheets::mend_formats() {
    std::vector<Block> changed;
    for (const auto& [first, cells] : general_cells_) {
        // Rows may have moved since.
        if (const auto spill = formula_at(first); spill && spill->is_array && spill->block.first == first) {
            std::ranges::copy(restore_general_cells(document_, cells, SpreadBy::calculation),
                              std::back_inserter(changed));
        }
    }
    return changed;
}

} // namespace pyforcalc::calc
