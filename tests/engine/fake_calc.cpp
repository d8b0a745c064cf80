#include "engine/fake_calc.hpp"

#include "codec/grid_builder.hpp"
#include "engine/error_codes.hpp"
#include "engine/override.hpp"
#include "formula/argument_text.hpp"

#include <sstream>

namespace pyforcalc::engine::fake {
namespace {

constexpr std::int32_t circular_reference = 522;

Shown not_available() {
    return {.error = calc_code_of(codec::CellError::na)};
}

std::u16string widened(std::string_view text) {
    return {text.begin(), text.end()};
}

template <typename Visit>
void for_each_in(const Block& block, Visit visit) {
    for (auto row = 0; row < block.rows; ++row) {
        for (auto column = 0; column < block.columns; ++column) {
            visit(Position{.row = block.first.row + row, .column = block.first.column + column});
        }
    }
}

// Rows and columns never move on this sheet.
class TrackedCell : public Tracked {
public:
    TrackedCell(const Calc& calc, const Block& block) : calc_(calc), block_(block), text_(text()) {}

    [[nodiscard]] Position position() const override { return block_.first; }
    [[nodiscard]] std::string name() const override { return calc_.name_of(block_); }
    [[nodiscard]] bool is_edited() const override { return text() != text_; }
    [[nodiscard]] std::int32_t error() const override { return calc_.shown(block_.first).error; }

private:
    [[nodiscard]] std::u16string text() const { return calc_.formula_at(block_.first).value_or(Formula{}).text; }

    const Calc& calc_;
    Block block_;
    std::u16string text_;
};

} // namespace

Block block_named(std::u16string_view name) {
    return block_named(std::string(name.begin(), name.end()));
}

Block block_named(std::string_view name) {
    const auto position = [](std::string_view cell) {
        return Position{.row = std::stoi(std::string(cell.substr(1))) - 1, .column = cell[0] - 'A'};
    };
    const auto first = position(name);
    const auto last = position(name.substr(name.find(':') + 1));
    return {.first = first, .rows = last.row - first.row + 1, .columns = last.column - first.column + 1};
}

std::string name_for(const Block& block) {
    const auto name = [](const Position& cell) {
        return static_cast<char>('A' + cell.column) + std::to_string(cell.row + 1);
    };
    return name(block.first) + (block.last() == block.first ? "" : ":" + name(block.last()));
}

void Calc::type(const Position& position, std::string_view text) {
    if (const auto* old = cell_at(position)) {
        const auto block = old->formula.block;
        cells_.erase(block.first);
        outdate_readers(block);
    }
    constants_.erase(position);
    if (text.starts_with("=PY")) {
        const bool is_error = text.starts_with("=PY.");
        enter(
            {.block = {.first = position}, .text = u"=ORG.PYFORCALC.ADDIN." + widened(text.substr(is_error ? 4 : 1))});
    } else if (text.starts_with('=')) {
        enter({.block = {.first = position}, .text = widened(text)});
    } else if (const auto number = number_of(widened(text))) {
        constants_[position] = {.number = *number};
    } else if (!text.empty()) {
        constants_[position] = {.text = widened(text)};
    }
    outdate_readers({.first = position});
    outdate_volatile();
    engine.note_edit();
}

void Calc::enter(const Formula& formula) {
    Cell cell{.formula = formula};
    const auto text = FormulaText::parse(formula.text);
    const auto site =
        text.calls.empty() ? CallSite{.begin = 1, .end = formula.text.size(), .code_argument = {}} : text.calls.back();
    for (const auto argument : arguments_of(formula.text, site)) {
        cell.arguments.emplace_back(argument);
        if (const auto block = block_in(0, argument.substr(0, argument.find(u'*')))) {
            cell.inputs.push_back(*block);
        }
    }
    cells_.insert_or_assign(formula.block.first, std::move(cell));
    outdate_readers(formula.block);
}

void Calc::outdate(Cell& cell) {
    if (!std::exchange(cell.is_outdated, true)) {
        outdate_readers(cell.formula.block);
    }
}

void Calc::outdate_readers(const Block& block) {
    for (auto& [position, cell] : cells_) {
        if (std::ranges::any_of(cell.inputs, [&](const Block& input) { return input.meets(block); })) {
            outdate(cell);
        }
    }
}

void Calc::outdate_volatile() {
    for (auto& [position, cell] : cells_) {
        if (std::ranges::count(cell.arguments, u"RAND()") > 0) {
            outdate(cell);
        }
    }
}

void Calc::press_f9() {
    const Override calculating(is_automatic, true);
    outdate_volatile();
    compute(used_blocks()[0]);
}

void Calc::wait(int most_turns) {
    for (auto turn = 0; turn < most_turns; ++turn) {
        engine.note_main_loop_turn();
        if (engine.has_waiting_cells()) {
            engine.poll();
        }
        engine.settle();
        if (!engine.has_waiting_cells()) {
            return;
        }
        python.now += engine.time_to_next_poll();
    }
}

std::string Calc::read(const Block& block) const {
    std::ostringstream words;
    for_each_in(block, [&](const Position& position) {
        const auto cell = shown(position);
        words << (position == block.first ? "" : " ");
        if (cell.error != 0) {
            const auto error = error_of_calc_code(cell.error);
            words << (calc_code_of(error) == cell.error ? std::string(codec::error_name(error))
                                                        : "Err:" + std::to_string(cell.error));
        } else if (!is_filled(position) || cell.text == u"") {
            words << '_';
        } else if (cell.text) {
            words << std::string(cell.text->begin(), cell.text->end());
        } else {
            words << cell.number;
        }
    });
    return words.str();
}

Calc::Cell* Calc::cell_at(const Position& position) const {
    if (const auto first = cells_.find(position); first != cells_.end()) {
        return &first->second;
    }
    const auto found =
        std::ranges::find_if(cells_, [&](auto& item) { return item.second.formula.block.contains(position); });
    return found == cells_.end() ? nullptr : &found->second;
}

bool Calc::is_filled(const Position& position) const {
    return constants_.contains(position) || cell_at(position) != nullptr;
}

std::vector<Formula> Calc::formulas_in(const Block& block) const {
    std::vector<Formula> formulas;
    for (const auto& [position, cell] : cells_) {
        if (cell.formula.block.meets(block)) {
            formulas.push_back(cell.formula);
        }
    }
    return formulas;
}

std::optional<Formula> Calc::formula_at(const Position& position) const {
    const auto* cell = cell_at(position);
    return cell != nullptr ? std::optional(cell->formula) : std::nullopt;
}

std::unique_ptr<Tracked> Calc::track(const Block& block) const {
    return std::make_unique<TrackedCell>(*this, block);
}

Shown Calc::shown(const Position& position) const {
    auto* cell = cell_at(position);
    if (cell == nullptr) {
        return constants_.contains(position) ? constants_.at(position) : Shown{};
    }
    if (cell->is_running) {
        return {.error = circular_reference};
    }
    if (cell->is_outdated && (is_automatic || cell->formula.is_array)) {
        evaluate(*cell);
    }
    // A single row or column is repeated to fill the array.
    const auto& rows = cell->rows;
    const std::size_t row = rows.size() == 1 ? 0 : position.row - cell->formula.block.first.row;
    const std::size_t column = rows[0].size() == 1 ? 0 : position.column - cell->formula.block.first.column;
    return row < rows.size() && column < rows[0].size() ? rows[row][column] : not_available();
}

void Calc::evaluate(Cell& cell) const {
    const Override running(cell.is_running, true);
    ++times_computed[cell.formula.block.first];
    auto& changing_engine = const_cast<Engine&>(engine); // reading a cell calls the add-in, as in Calc
    cell.is_waiting = false;
    Shown value;
    if (cell.formula.text.starts_with(u"=SUM(")) {
        for_each_in(cell.inputs[0], [&](const Position& position) {
            const auto input = shown(position);
            value = value.error != 0 ? value : Shown{.error = input.error, .number = value.number + input.number};
        });
        cell.rows = {{value}};
    } else if (cell.formula.text.starts_with(u"=ORG.PYFORCALC.ADDIN.ERROR(")) {
        const auto message = changing_engine.error_message(cell.inputs[0].first);
        cell.is_waiting = !message;
        cell.rows = {{message ? Shown{.text = widened(*message)} : not_available()}};
    } else {
        cell.rows = python_rows(cell);
    }
    cell.is_outdated = false;
}

std::vector<std::vector<Shown>> Calc::python_rows(Cell& cell) const {
    auto [call, error_cell] = call_of({cell.arguments.begin(), cell.arguments.end()}, true);
    if (error_cell) {
        const auto error = shown(*error_cell).error;
        const bool is_in_range = std::ranges::any_of(cell.inputs, [&, &at = *error_cell](const Block& input) {
            return input.contains(at) && input.first != input.last();
        });
        return {{{.error = is_in_range && error != circular_reference ? parameter_list_error : error}}};
    }
    const auto outcome = const_cast<Engine&>(engine).answer(call.value());
    cell.is_waiting = !outcome;
    if (!outcome) {
        return {{not_available()}};
    }
    std::vector<std::vector<Shown>> rows(codec::shown_shape(outcome->result).rows);
    codec::for_each_shown(outcome->result, [&](std::uint32_t row, std::uint32_t, const codec::Cell& value) {
        rows[row].push_back(
            {.error = value.type == codec::CellType::error ? calc_code_of(value.error) : 0,
             .text = codec::is_shown_as_text(value) ? std::optional(std::u16string(value.text)) : std::nullopt,
             .number = value.number});
    });
    return rows;
}

std::optional<Block> Calc::block_in(std::int32_t /*sheet*/, std::u16string_view argument) const {
    const bool is_address = !argument.empty() && argument[0] >= u'A' && argument[0] <= u'Z' &&
                            argument.find_first_of(u"(*") == std::u16string_view::npos;
    return is_address ? std::optional(block_named(argument)) : std::nullopt;
}

RebuiltCall Calc::call_of(const std::vector<std::u16string_view>& arguments, bool knows_expressions) const {
    RebuiltCall made{.call = codec::Call{.code = literal_of(arguments[0]).value()}};
    for (const auto argument : std::span(arguments).subspan(1)) {
        const auto block = block_in(0, knows_expressions ? argument.substr(0, argument.find(u'*')) : argument);
        const auto number = argument == u"RAND()" && knows_expressions ? random_ += 1e-6 : number_of(argument);
        if (!block && !number) {
            return {};
        }
        const auto cells = block.value_or(Block{});
        codec::GridBuilder builder({static_cast<std::uint32_t>(cells.rows), static_cast<std::uint32_t>(cells.columns)});
        for_each_in(cells, [&](const Position& position) {
            const auto value = block ? shown(position) : Shown{.number = *number};
            made.error_cell = value.error != 0 && !made.error_cell ? position : made.error_cell;
            const bool is_blank = block && cells.first != cells.last() && !is_filled(position);
            builder.add(value.text ? codec::Cell::of_text(*value.text)
                                   : (is_blank ? codec::Cell{} : codec::Cell::of_number(value.number)));
        });
        made.call->arguments.emplace_back(codec::CalcRange{.address = {}, .grid = std::move(builder).finish()});
    }
    return made.error_cell ? RebuiltCall{.error_cell = made.error_cell} : made;
}

RebuiltCall Calc::rebuild(const CallText& text) const {
    return call_of(text.arguments, false);
}

std::optional<std::string> Calc::obstacle(const Block& present, const Block& wanted) const {
    std::optional<Position> first;
    for_each_in(wanted, [&](const Position& position) {
        first = !first && !present.contains(position) && is_filled(position) ? position : first;
    });
    return first ? std::optional(name_of({.first = *first}) + " is not empty") : std::nullopt;
}

std::vector<FormatPart> Calc::formats(const Block& block) const {
    std::vector<FormatPart> parts;
    if (block == used_blocks()[0]) {
        for (const auto& [position, format] : cell_formats) {
            parts.push_back({.block = {.first = position}, .format = format});
        }
        return parts;
    }
    for_each_in(block, [&](const Position& position) {
        const auto found = cell_formats.find(position);
        parts.push_back(
            {.block = {.first = position}, .format = found != cell_formats.end() ? found->second : Format::general});
    });
    return parts;
}

std::vector<Block> Calc::compute(const Block& block) {
    std::vector<Block> errors;
    for (const auto& formula : formulas_in(block)) {
        if (shown(formula.block.first).error != 0) {
            errors.push_back(formula.block);
        }
    }
    return errors;
}

void Calc::compute_inputs(const Position& position) {
    for (const auto& input : cell_at(position)->inputs) {
        for (const auto& part : input.without(position)) {
            compute(part);
        }
    }
}

void Calc::compute_everything() {
    for (auto& [position, cell] : cells_) {
        cell.is_outdated = true;
    }
    press_f9();
}

void Calc::with_autocalculate(const std::function<void()>& work) {
    outdate_volatile();
    {
        const Override calculating(is_automatic, true);
        work();
    }
    outdate_volatile();
}

void Calc::apply(const Edit& edit) {
    if (const auto* entry = std::get_if<SetFormula>(&edit)) {
        if (formula_at(entry->before.block.first) != entry->before ||
            obstacle(entry->before.block, entry->after.block)) {
            throw std::logic_error("the edit would overwrite a cell in " + name_for(entry->after.block));
        }
        ++entries;
        enter(entry->after);
        outdate_readers(entry->before.block);
    } else if (const auto* format = std::get_if<SetFormat>(&edit)) {
        for (const auto& block : format->blocks) {
            for_each_in(block, [&](const Position& position) { cell_formats[position] = format->after; });
        }
    }
    has_edits_ = true;
    outdate_volatile();
}

void Calc::finish_edits() {
    if (std::exchange(has_edits_, false)) {
        outdate_volatile();
    }
}

void Calc::recall_waiting_cells() {
    for (auto& [position, cell] : cells_) {
        if (std::exchange(cell.is_waiting, false)) {
            outdate(cell);
        }
    }
}

} // namespace pyforcalc::engine::fake
