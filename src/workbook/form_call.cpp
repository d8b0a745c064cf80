#include "workbook/form_call.hpp"

#include "codec/grid_builder.hpp"
#include "codec/utf.hpp"
#include "engine/lack.hpp"
#include "formula/python_cell.hpp"
#include "office/strings.hpp"
#include "workbook/office.hpp"
#include "workbook/session.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>

#include <algorithm>
#include <ranges>

namespace pyforcalc::calc {
namespace {

// The worker never sees these two.
constexpr std::u16string_view failing_form = u"fail\n";
constexpr std::u16string_view spill_form = u"spill";

bool is_error_mark(double value) {
    return std::isnan(value) && codec::cell_of_nan(value).type == codec::CellType::error;
}

bool is_all_errors(const codec::Grid& grid) {
    return std::ranges::all_of(grid.parts().values, is_error_mark);
}

} // namespace

bool holds_error(const codec::Grid& grid) {
    return std::ranges::any_of(grid.parts().values, is_error_mark);
}

std::optional<kernel::Outcome> FormCall::outcome_without_python(const codec::Call& call) {
    if (call.form.starts_with(failing_form)) {
        return kernel::Outcome::of_failure(codec::utf8_of(call.form.substr(failing_form.size())));
    }
    if (!call.form.starts_with(spill_form)) {
        return std::nullopt;
    }
    const auto& grid = std::get<codec::CalcRange>(call.arguments.at(0)).grid;
    if (is_all_errors(grid)) {
        return kernel::Outcome{.result = codec::Grid::of_one(grid.at(0))};
    }
    if (grid.shape().cells() > 1) {
        return kernel::Outcome{.result = grid};
    }
    // ROWS, INDEX and the like refuse a single value.
    codec::GridBuilder column({.rows = 1, .columns = 1, .is_vector = true});
    column.add(grid.at(0));
    return kernel::Outcome{.result = std::move(column).finish()};
}

std::optional<codec::Call> FormCall::build(std::u16string code, std::u16string form,
                                           const std::function<void()>& add_all) {
    call_ = {.code = std::move(code), .null_date = null_date_of(document_.model()), .form = std::move(form)};
    if (const auto error = error_of(add_all)) {
        call_.arguments.clear();
        call_.form = std::u16string(failing_form) + codec::utf16_of(*error);
    } else if (saved_source_) {
        fail_for_saved_source();
    }
    return waits_ ? std::nullopt : std::optional(std::move(call_));
}

// The arguments stay, since the cell's own saved result holds only while they are the same. Another cell's variables
// count by their checksum: each run gives them a new handle.
void FormCall::fail_for_saved_source() {
    for (auto& argument : call_.arguments) {
        const auto* id = std::get_if<codec::HandleId>(&argument);
        if (const auto* held = id != nullptr ? session_.held_for(*id) : nullptr;
            held != nullptr && !held->remarks.empty()) {
            argument = codec::CalcRange{
                .address = {}, .grid = codec::Grid::of_one(codec::Cell::of_text(codec::utf16_of(held->remarks)))};
        }
    }
    call_.form = std::u16string(failing_form) +
                 codec::utf16_of(engine::depends_on_saved_result + (", " + saved_source_.value()));
}

std::optional<codec::Call> FormCall::of_cell(const Any& code, bool is_object, std::span<const Any> arguments) {
    return build(code_from(code), is_object ? u"object" : u"values",
                 [&] { std::ranges::for_each(arguments, [&](const Any& argument) { add_argument(argument); }); });
}

std::optional<codec::Call> FormCall::of_function(const Any& name, const Arguments& arguments) {
    return build(code_from(name), u"function", [&] {
        check_range_places(arguments);
        std::ranges::for_each(arguments, [&](const Any& argument) { add_argument(argument); });
    });
}

std::optional<codec::Call> FormCall::of_spill(const Position& position) {
    return build(std::u16string(own::spill.short_name), std::u16string(spill_form),
                 [&] { add(u"range", codec::CalcRange{.address = {}, .grid = read(spill_at(position))}); });
}

void FormCall::add_argument(const Any& argument) {
    const auto place = Place::in(argument);
    if (!place) {
        kernel::check_cells_in(cells_ += count_cells(argument), office_.settings().limits);
        add_cells(argument.hasValue() ? u"value" : u"omitted", grid_from(argument));
        return;
    }
    const auto& [block, detail] = *place;
    if (detail == whole_spill) {
        add_spill(block.first);
    } else if (is_whole_table(detail)) {
        add_table(block, detail);
    } else if (is_link_detail(detail)) {
        add_link(*place);
    } else if (block.first == block.last() && detail != always_a_range) {
        add_cells(u"cell", read(block));
    } else {
        const auto edge = document_.whole_sheet(block.first.sheet).last();
        const bool is_open = block.last().row == edge.row || block.last().column == edge.column;
        add(is_open ? u"open" : u"range", codec::CalcRange{.address = {}, .grid = read(block)});
    }
}

void FormCall::add(std::u16string_view role, codec::Argument argument) {
    call_.form.append(u"\n").append(role);
    call_.arguments.push_back(std::move(argument));
}

void FormCall::add_cells(std::u16string_view role, codec::Grid grid) {
    if (const auto id = session_.handle_shown_as(grid.shape().cells() == 1 ? grid.at(0).text : u"")) {
        add(role, *id);
    } else {
        add(role, codec::CalcRange{.address = {}, .grid = std::move(grid)});
    }
}

std::string FormCall::next_mark() const {
    return codec::utf8_of(Mark{.number = call_.arguments.size() + 1}.text());
}

void FormCall::add_link(const Place& place) {
    using State = engine::VariablesOfCell::State;
    has_links_ = true;
    const auto variables = engine_ != nullptr ? engine_->variables_at(place.block.first) : engine::VariablesOfCell{};
    if (const auto id = session_.handle_shown_as(variables.handle)) {
        add(u"link\t" + place.detail, *id);
        return;
    }
    if (variables.state == State::saved) {
        saved_source_ = saved_source_.value_or(next_mark());
        add(u"link", codec::CalcRange{.address = {}, .grid = codec::Grid::of_one({})});
        return;
    }
    waits_ |= variables.state == State::waiting;
    is_circular_ |= variables.state == State::circular;
    const auto names = codec::utf8_of(place.detail);
    const auto last = names.substr(names.rfind(' ') + 1);
    throw kernel::Refusal("It takes " + (last.starts_with('<') ? "a seed or settings" : last) + " from " + next_mark() +
                          (variables.state == State::unknown ? ", which has yet to run" : ", which failed"));
}

Block FormCall::spill_at(const Position& position) const {
    const auto formula = document_.formula_at(position);
    // One value in place of the table that was there would give a wrong result.
    if (!formula) {
        throw kernel::Refusal("No spill starts at " + document_.name_of({.first = position}) + ": it holds no formula");
    }
    return formula->block;
}

void FormCall::add_spill(const Position& position) {
    auto grid = read(spill_at(position));
    if (is_all_errors(grid)) {
        throw kernel::Refusal("It reads the spill at " + next_mark() + ", which failed");
    }
    add(u"range", codec::CalcRange{.address = {}, .grid = std::move(grid)});
}

void FormCall::add_table(const Block& block, std::u16string_view detail) {
    const auto tables = as<css::container::XIndexAccess>(document_.model()->getPropertyValue("DatabaseRanges"));
    for (sal_Int32 index = 0, count = tables->getCount(); index < count; ++index) {
        const auto table = as<css::sheet::XDatabaseRange>(tables->getByIndex(index));
        const auto name = as<css::container::XNamed>(table)->getName();
        if (block_of(table->getDataArea()) == block && is_same_name(whole_table(view_of(name)), detail)) {
            session_.tables_read().insert(name);
            const auto has = [&](const OUString& row) {
                return as<css::beans::XPropertySet>(table)->getPropertyValue(row).get<bool>() ? u"\t1" : u"\t0";
            };
            add(std::u16string(u"table") + has("ContainsHeader") + has("TotalsRow"),
                codec::CalcRange{.address = {}, .grid = read(block)});
            return;
        }
    }
    // In a copy to another workbook, Calc takes the table that has the same number there.
    throw kernel::Refusal("It read the table " + codec::utf8_of(detail.substr(1, detail.size() - 2)) +
                          ", and Calc has put " + next_mark() + " in its place. Enter the code again");
}

codec::Grid FormCall::read(const Block& block) {
    const auto limits = office_.settings().limits;
    auto grid = session_.reader().read(block, limits);
    kernel::check_cells_in(cells_ += grid.shape().cells(), limits);
    if (engine_ != nullptr) {
        // By this the background knows errors that were there before any cell waited.
        std::u16string digest;
        const bool has_error = holds_error(grid);
        if (has_error) {
            const auto key = kernel::key_of({.code = {}, .arguments = {codec::CalcRange{.address = {}, .grid = grid}}});
            digest = codec::utf16_of(std::to_string(key.high) + std::to_string(key.low));
        }
        waits_ |= !engine_->accept_range(block, digest, [&] { return has_error; });
    }
    return grid;
}

} // namespace pyforcalc::calc
