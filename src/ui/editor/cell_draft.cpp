#include "ui/editor/cell_draft.hpp"

#include "formula/argument_text.hpp"
#include "formula/formula_display.hpp"
#include "kernel/handle_text.hpp"
#include "office/scoped.hpp"
#include "office/scripts.hpp"
#include "ui/editor/argument_values.hpp"
#include "ui/editor/code_cells.hpp"
#include "ui/editor/formula_writing.hpp"
#include "workbook/office.hpp"

namespace pyforcalc::ui::editor {
namespace {

constexpr const char* waiting_note =
    "Python is still calculating, and the preview sees an error in each cell that waits.\n";

calc::Block first_cell_at(const calc::Document& document, const calc::Position& position) {
    const auto formula = document.formula_at(position);
    return {.first = formula ? formula->block.first : position};
}

// Without the marks of a spill, which the next result gets anew.
std::vector<CallText> calls_at(const calc::Document& document, const calc::Position& position) {
    const auto formula = document.formula_at(position);
    if (!formula || formula->block.first != position || is_empty_call(formula->text)) {
        return {};
    }
    const std::u16string_view text = formula->text;
    if (const auto parsed = calc::FormulaText::parse(text); parsed.is_one_call && !is_fixed_array(*formula)) {
        return CallText::all_in(calc::restyled(text, parsed.calls.back(), false, false));
    }
    return CallText::all_in(text);
}

OUString label_from(std::u16string_view text) {
    constexpr std::size_t longest = 80;
    return from_utf16(calc::without_spaces(text).substr(0, longest)).replace('\n', ' ');
}

Kind kind_of(const CallText& call) {
    return !call.cell ? Kind::arguments : call.cell->is_object ? Kind::object : Kind::values;
}

} // namespace

CellDraft::CellDraft(View view, const calc::Position& position, std::size_t call)
    : view_(std::move(view)), document_(view_.document()), cell_(document_, first_cell_at(document_, position)),
      call_number_(call) {
    const auto calls = calls_at(document_, place());
    if (call >= calls.size()) {
        return;
    }
    is_new_ = false;
    call_ = calls[call];
    kind_ = kind_of(call_);
    if (call_.cell) {
        code_ = call_.cell->written_code();
        return;
    }
    for (std::size_t index = 0; index < call_.arguments.size(); ++index) {
        arguments_.push_back({.source = index, .is_typed = calc::inside_typed(call_.arguments[index]).has_value()});
    }
    auto code = calc::without_spaces(call_.code).empty() ? u"" : calc::literal_of(call_.code);
    is_code_literal_ = code.has_value();
    if (const auto block = code ? std::nullopt : block_meant_by(document_, call_.code, place())) {
        code = code_in(document_, *block);
        if (code) {
            code_cells_.emplace(document_, *block);
        }
    }
    code_ = code ? *code : calc::as_written(call_.code);
}

calc::Position CellDraft::place() const {
    if (const auto found = position()) {
        return *found;
    }
    throw std::runtime_error("the cell was deleted. Copy the code, and paste it into another cell's editor");
}

std::string CellDraft::title() const {
    return "Python in " + (position() ? document_.name_of({.first = place()}) : "a deleted cell");
}

bool CellDraft::catch_up() {
    if (!position()) {
        return false;
    }
    if (is_new_) {
        const auto formula = document_.formula_at(place());
        return formula ? is_empty_call(formula->text)
                       : document_.cell(place())->getType() == css::table::CellContentType_EMPTY;
    }
    const auto calls = calls_at(document_, place());
    if (call_number_ >= calls.size()) {
        return false;
    }
    const auto& present = calls[call_number_];
    if (present.cell || call_.cell) {
        const bool is_same = kind_of(present) == kind_of(call_) && present.cell->written_code() == code_;
        call_ = is_same ? present : call_;
        return is_same;
    }
    const bool has_same_code = code_cells_ ? block_meant_by(document_, present.code, place()) == code_cells()
                                           : calc::literal_of(present.code) == calc::literal_of(call_.code);
    const auto is_typed = [](const auto& argument) { return calc::inside_typed(argument).has_value(); };
    if (!has_same_code || !std::ranges::equal(present.arguments, call_.arguments, {}, is_typed, is_typed)) {
        return false;
    }
    call_ = present;
    return true;
}

bool CellDraft::has_changes() const {
    return are_arguments_changed_ || (!is_new_ && kind_ != kind_of(call_));
}

void CellDraft::set_kind(Kind kind) {
    if (kind != Kind::arguments && !arguments_.empty()) {
        throw std::runtime_error("a Python cell has no arguments. Remove them, and read their cells with xl");
    }
    kind_ = kind;
}

std::u16string CellDraft::with_addresses_followed(const std::u16string& code) {
    auto followed = kind_ == Kind::arguments ? code : addresses_.updated(code);
    code_ = call_.cell ? addresses_.updated(code_) : code_;
    if (const auto cell = position()) {
        addresses_.watch(*view_.workbook(), cell->sheet, {code_, followed});
    }
    return followed;
}

std::u16string CellDraft::xl_call_for(const calc::Block& block) const {
    return editor::xl_call_for(document_, picked(block).now().value(), place());
}

std::vector<OUString> CellDraft::call_labels() const {
    std::vector<OUString> labels;
    for (const auto& call : calls_at(document_, place())) {
        labels.push_back(OUString::number(static_cast<sal_Int64>(labels.size() + 1)) + ": " +
                         label_from(call.cell ? call.cell->written_code()
                                              : calc::literal_of(call.code).value_or(calc::as_written(call.code))));
    }
    return labels;
}

std::u16string CellDraft::text_of(const Argument& argument) const {
    if (const auto* index = std::get_if<std::size_t>(&argument.source)) {
        return calc::with_typing(call_.arguments.at(*index), argument.is_typed);
    }
    if (const auto* written = std::get_if<WrittenArgument>(&argument.source)) {
        return calc::with_typing(written->now(), argument.is_typed);
    }
    const auto block = std::get<LiveBlock>(argument.source).now();
    return block ? calc::with_typing(reference_to(document_, *block, position().value_or(block->first)),
                                     argument.is_typed)
                 : u"#REF!";
}

std::vector<OUString> CellDraft::argument_labels() const {
    std::vector<OUString> labels;
    for (const auto& argument : arguments_) {
        const auto name = arguments_.size() == 1 ? "data" : "data[" + std::to_string(labels.size()) + "]";
        labels.push_back(from_utf8(name + " = ") + label_from(calc::as_written(text_of(argument))));
    }
    return labels;
}

bool CellDraft::can_be_typed(std::size_t index) const {
    auto argument = arguments_.at(index);
    const bool was_typed = argument.is_typed;
    argument.is_typed = false;
    const auto* original = std::get_if<std::size_t>(&argument.source);
    return was_typed || (original != nullptr && calc::inside_typed(call_.arguments.at(*original))) ||
           block_meant_by(document_, text_of(argument), place());
}

std::u16string CellDraft::argument_text(std::size_t index) const {
    return calc::as_written(text_of(arguments_.at(index)));
}

void CellDraft::write_argument(std::size_t index, std::u16string_view text) {
    WrittenArgument written(document_, text, place());
    const bool is_typed = calc::inside_typed(written.now()).has_value();
    Argument argument{.source = std::move(written), .is_typed = is_typed};
    if (index < arguments_.size()) {
        arguments_[index] = std::move(argument);
    } else {
        arguments_.push_back(std::move(argument));
    }
    are_arguments_changed_ = true;
}

void CellDraft::set_typed(std::size_t index, bool is_typed) {
    arguments_.at(index).is_typed = is_typed;
    are_arguments_changed_ = true;
}

LiveBlock CellDraft::picked(const calc::Block& block) const {
    if (block.contains(place())) {
        throw std::runtime_error("the selection holds the formula's own cell. Select other cells in the sheet first");
    }
    return {document_, block};
}

void CellDraft::add_argument(const calc::Block& block) {
    // A handle in a cell passes only as a plain argument.
    const auto formula = block == calc::Block{.first = block.first} ? document_.formula_at(block.first) : std::nullopt;
    OUString text;
    const bool is_handle = formula && (document_.value_at(block.first) >>= text) && kernel::handle_id_in(view_of(text));
    arguments_.push_back({.source = picked(block), .is_typed = !is_handle});
    are_arguments_changed_ = true;
}

void CellDraft::replace_argument(std::size_t index, const calc::Block& block) {
    arguments_.at(index).source = picked(block);
    are_arguments_changed_ = true;
}

void CellDraft::remove_argument(std::size_t index) {
    arguments_.erase(arguments_.begin() + static_cast<std::ptrdiff_t>(index));
    are_arguments_changed_ = true;
}

CallText CellDraft::edited_call(const std::u16string& code) const {
    auto call = call_;
    if (kind_ != Kind::arguments || call_.cell) {
        call.function = kind_ == Kind::arguments ? calc::own::py.api_name : calc::own::cell.api_name;
    }
    if (call_.cell || (is_code_literal_ && code != code_)) {
        call.code = calc::literal_for(code);
    }
    call.arguments.assign(kind_ == Kind::object ? 1 : 0, u"1");
    for (const auto& argument : arguments_) {
        call.arguments.push_back(text_of(argument));
        if (call.arguments.back().ends_with(u"#REF!") || call.arguments.back().ends_with(u"#REF!)")) {
            throw std::runtime_error("the cells of argument " + std::to_string(call.arguments.size()) +
                                     " were deleted. Replace or remove it");
        }
        const auto* written = std::get_if<WrittenArgument>(&argument.source);
        if (const auto fault = written != nullptr ? written->fault(document_, place()) : std::nullopt) {
            throw std::runtime_error("argument " + std::to_string(call.arguments.size()) + ": " + *fault);
        }
    }
    return call;
}

Rehearsal CellDraft::rehearse_python_cell(const std::u16string& code) const {
    const auto bind = [view = view_, cell = place()](calc::Trial& trial) {
        const auto office = calc::Office::get(view.context);
        const auto workbook = view.workbook();
        ArgumentValues values(*workbook, cell, false, office->settings().limits);
        return trial.bind(*office, *workbook, [&](std::u16string_view argument) { return values.plain(argument); });
    };
    return {.request = {.code = code, .cell = calc::TrialCell{.position = place(), .is_object = kind_ == Kind::object}},
            .notes = view_.workbook()->is_calculating() ? waiting_note : "",
            .bind = bind};
}

Rehearsal CellDraft::rehearse(const std::u16string& code) {
    catch_up();
    if (kind_ != Kind::arguments) {
        return rehearse_python_cell(code);
    }
    auto call = edited_call(code);
    while (!call.arguments.empty() && calc::without_spaces(call.arguments.back()).empty()) {
        call.arguments.pop_back();
    }
    const auto present = document_.formula_at(place());
    ArgumentValues values(*view_.workbook(), place(), present && present->is_array,
                          calc::Office::get(view_.context)->settings().limits);
    Rehearsal rehearsal{.request = {.code = is_code_computed() ? calc::code_from(values.plain(call.code)) : code}};
    auto& arguments = rehearsal.request.arguments;
    for (const auto& argument : call.arguments) {
        if (const auto error = error_of([&] { arguments.push_back(values.of(argument)); })) {
            throw std::runtime_error("argument " + std::to_string(arguments.size() + 1) + ": " + *error);
        }
    }
    if (values.has_used_spare_cells()) {
        rehearsal.notes +=
            "Expressions were computed in another column, so one that depends on its own column may differ.\n";
    }
    if (!arguments.empty() && view_.workbook()->is_calculating()) {
        rehearsal.notes += waiting_note;
    }
    if (calc::read_scripts(document_.model()).shared_namespace) {
        rehearsal.notes += "A preview has the initialization script's names, but not those of other cells.\n";
    }
    return rehearsal;
}

std::optional<std::string> CellDraft::question_before_writing(bool writes_formula, bool writes_code_cells) {
    const auto name = document_.name_of({.first = place()});
    const bool is_as_opened = catch_up();
    if (writes_code_cells && code_in(document_, *code_cells()) != code_) {
        return "The code in " + document_.name_of(*code_cells()) +
               (writes_formula && !is_as_opened ? " and the formula in " + name + " have" : " has") +
               " changed since the editor opened. Replace it?";
    }
    if (writes_formula && !is_as_opened) {
        return name + (is_new_ ? " holds something else." : " has changed since the editor opened.") + " Replace it?";
    }
    return std::nullopt;
}

bool CellDraft::save(const std::u16string& code, const Confirm& confirm) {
    if (!is_code_computed() && calc::without_spaces(code).empty()) {
        throw std::runtime_error("there is no code");
    }
    if (code_cells_ && !code_cells()) {
        throw std::runtime_error("the cells that held the code were deleted. Copy it, and open the editor again");
    }
    // Unedited code is written too if the sheet no longer has it, as after Undo there.
    const bool writes_code_cells = code_cells_ && (code != code_ || code_in(document_, *code_cells()) != code_);
    const bool is_edited = writes_code_cells || has_changes() || code != code_;
    const bool writes_formula = has_changes() || (is_code_literal_ && code != code_) || (!is_edited && !catch_up());
    if (const auto question = question_before_writing(writes_formula, writes_code_cells);
        question && !confirm(*question)) {
        return false;
    }
    if (!writes_code_cells) {
        if (writes_formula) {
            write_formula(view_, place(), edited_call(code).formula(), !is_new_);
        }
        return true;
    }
    const auto entry = code_entry(document_, code_cells().value(), code);
    const auto enter_code = [&] {
        calc::enter_as_one_step(view_.context, *view_.workbook(), entry, from_utf8(cell_undo_title),
                                [] { return false; });
    };
    if (!writes_formula) {
        enter_code();
        return true;
    }
    const auto undo = document_.undo_manager();
    undo->enterUndoContext(from_utf8(cell_undo_title));
    const calc::AtExit leave([&] { undo->leaveUndoContext(); });
    write_formula(view_, place(), edited_call(code).formula(), !is_new_);
    enter_code();
    return true;
}

} // namespace pyforcalc::ui::editor
