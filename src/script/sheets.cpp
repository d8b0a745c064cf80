#include "script/operations.hpp"

#include "edit/address.hpp"
#include "office/cell_ranges.hpp"
#include "office/drawings.hpp"
#include "office/scoped.hpp"
#include "script/summaries.hpp"
#include "ui/selection.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/frame/XTitle.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>
#include <com/sun/star/sheet/XSpreadsheetView.hpp>
#include <com/sun/star/sheet/XViewFreezable.hpp>
#include <com/sun/star/sheet/XViewPane.hpp>
#include <com/sun/star/sheet/XViewSplitable.hpp>
#include <com/sun/star/table/XTableChart.hpp>
#include <com/sun/star/util/XProtectable.hpp>

#include <algorithm>

namespace pyforcalc::script {
namespace {

Reference<css::sheet::XSpreadsheets> all_sheets(const Document& document) {
    return as<css::sheet::XSpreadsheetDocument>(document.model())->getSheets();
}

bool is_shown(const Document& document, std::int32_t sheet) {
    return property_of(document.sheet(sheet), "IsVisible").get<bool>();
}

void check_another_is_shown(const Document& document, std::int32_t sheet) {
    for (std::int32_t other = 0; other < document.sheet_count(); ++other) {
        if (other != sheet && is_shown(document, other)) {
            return;
        }
    }
    throw std::runtime_error("A workbook needs one visible sheet. Add another first");
}

// `renamed` may keep its name in another case.
OUString new_sheet_name(const Operation& operation, std::optional<std::int32_t> renamed = {}) {
    const auto name = operation.text("name");
    if (name.isEmpty() || view_of(name).find_first_of(u"[]*?:/\\\r\n\t") != std::u16string_view::npos ||
        name.startsWith("'") || name.endsWith("'")) {
        throw std::invalid_argument("A sheet's name can't be empty, hold any of []*?:/\\, or have ' at an end");
    }
    if (all_sheets(operation.document())->hasByName(name) != 0 &&
        sheet_named(operation.document(), to_utf8(name)) != renamed) {
        throw std::invalid_argument("There is a sheet called " + to_utf8(name) + " already");
    }
    return name;
}

// The order of the sheets decides which Python cell gives which its variables.
void begin_sheet_change(const Operation& operation, const std::string& what, const OUString& name,
                        std::optional<std::int32_t> moved = {}) {
    if (as<css::util::XProtectable>(operation.document().model())->isProtected() != 0) {
        throw std::runtime_error("The workbook's structure is protected");
    }
    operation.step.catch_up();
    if (moved) {
        operation.step.begin_change_of(operation.document().used_block(*moved));
    } else {
        operation.step.begin_change();
    }
    operation.step.journal().note(what, to_utf8(name));
    operation.step.journal().note_move();
}

Json describe_book(const Operation& operation) {
    const auto& document = operation.document();
    auto sheets = Json::array();
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        sheets.push_back({{"name", sheet_name(document, sheet)}, {"visible", is_shown(document, sheet)}});
    }
    const auto edges = document.whole_sheet(0);
    return {{"name", to_utf8(as<css::frame::XTitle>(document.model())->getTitle())},
            {"sheets", sheets},
            {"active", active_sheet(document)},
            {"edges", {edges.rows, edges.columns}}};
}

Json add_sheet(const Operation& operation) {
    const auto name = new_sheet_name(operation);
    const auto index = operation.number("index", 0, operation.document().sheet_count());
    begin_sheet_change(operation, "sheet added", name);
    all_sheets(operation.document())->insertNewByName(name, static_cast<sal_Int16>(index));
    operation.step.journal().note_own_sheet(to_utf8(name), true);
    return {};
}

Json copy_sheet(const Operation& operation) {
    const auto name = new_sheet_name(operation);
    const auto index = operation.number("index", 0, operation.document().sheet_count());
    begin_sheet_change(operation, "sheet copied from " + to_utf8(operation.text("sheet")), name, operation.sheet());
    all_sheets(operation.document())->copyByName(operation.text("sheet"), name, static_cast<sal_Int16>(index));
    operation.step.journal().note_own_sheet(to_utf8(name), true);
    return {};
}

Json move_sheet(const Operation& operation) {
    const auto index = operation.number("index", 0, operation.document().sheet_count());
    if (const auto sheet = operation.sheet(); index != sheet && index != sheet + 1) {
        begin_sheet_change(operation, "sheet moved", operation.text("sheet"), sheet);
        all_sheets(operation.document())->moveByName(operation.text("sheet"), static_cast<sal_Int16>(index));
    }
    return {};
}

Json rename_sheet(const Operation& operation) {
    const auto sheet = operation.sheet();
    const auto name = new_sheet_name(operation, sheet);
    const auto old_name = sheet_name(operation.document(), sheet);
    begin_sheet_change(operation, "sheet renamed from " + old_name, name);
    as<css::container::XNamed>(operation.document().sheet(sheet))->setName(name);
    if (sheet_name(operation.document(), sheet) != to_utf8(name)) {
        throw std::runtime_error("Calc refused the sheet's name " + to_utf8(name));
    }
    auto& journal = operation.step.journal();
    const bool is_own = journal.is_own_sheet(old_name);
    journal.note_own_sheet(old_name, false);
    journal.note_own_sheet(to_utf8(name), is_own);
    return {};
}

// Calc can't save a workbook with a pivot table whose source has gone.
void check_feeds_no_pivot_table(const Document& document, std::int32_t sheet) {
    for (const auto& pivot : pivot_sources(document)) {
        if (pivot.sheet != sheet && pivot.source.first.sheet == sheet) {
            throw std::runtime_error("The pivot table " + to_utf8(pivot.name) + " on " +
                                     sheet_name(document, pivot.sheet) + " reads this sheet. Delete it first");
        }
    }
}

// Undo would bring the sheet back, and leave the chart reading another.
void check_feeds_no_chart(const Document& document, std::int32_t sheet) {
    for (std::int32_t other = 0; other < document.sheet_count(); ++other) {
        const auto charts = table_charts(document, other);
        const auto names = other != sheet ? charts->getElementNames() : Sequence<OUString>();
        for (const auto& name : items(names)) {
            const auto sources = as<css::table::XTableChart>(charts->getByName(name))->getRanges();
            if (std::ranges::any_of(items(sources), [&](const auto& source) { return source.Sheet == sheet; })) {
                throw std::runtime_error("A chart on " + sheet_name(document, other) +
                                         " reads this sheet. Delete it first");
            }
        }
    }
}

Json delete_sheet(const Operation& operation) {
    const auto& document = operation.document();
    const auto sheet = operation.sheet();
    check_another_is_shown(document, sheet);
    check_feeds_no_pivot_table(document, sheet);
    check_feeds_no_chart(document, sheet);
    begin_sheet_change(operation, "sheet deleted", operation.text("sheet"), sheet);
    operation.step.expect_broken_references();
    operation.step.journal().note_overwriting(document, document.used_block(sheet));
    operation.step.journal().note_move();
    operation.step.journal().note_own_sheet(sheet_name(document, sheet), false);
    // Undo brings a sheet back without its pivot tables, and with charts that read another.
    const auto tables = pivots_on(document, sheet);
    const auto names = tables->getElementNames();
    for (const auto& name : items(names)) {
        tables->removeByName(name);
    }
    const auto charts = table_charts(document, sheet);
    const auto chart_names = charts->getElementNames();
    for (const auto& name : items(chart_names)) {
        charts->removeByName(name);
    }
    all_sheets(document)->removeByName(operation.text("sheet"));
    return {};
}

Json show_sheet(const Operation& operation) {
    const auto sheet = operation.sheet();
    const bool shows = operation.flag("visible");
    if (!shows) {
        check_another_is_shown(operation.document(), sheet);
    }
    begin_sheet_change(operation, shows ? "sheet shown" : "sheet hidden", operation.text("sheet"));
    set_property(operation.document().sheet(sheet), "IsVisible", Any(shows));
    return {};
}

// Frozen panes belong to the view, which deals with them only on the sheet that it shows.
void in_view_of(const Document& document, std::int32_t sheet, const std::function<void(const Any& view)>& work) {
    const auto view =
        as<css::sheet::XSpreadsheetView>(as<css::frame::XModel>(document.model())->getCurrentController());
    const AtExit go_back([&, before = view->getActiveSheet()] { view->setActiveSheet(before); });
    view->setActiveSheet(document.sheet(sheet));
    work(Any(view));
}

// The first cell that scrolls. Calc's own calls work it out from pixels, and in a window can be one too far. The view's
// saved state has, for each sheet, the cursor, two splits' modes, and their places (see View::active_cell).
Position frozen_at(const Operation& operation) {
    const auto sheet = operation.sheet();
    const auto state = operation.step.view()
                           .frame->getController()
                           ->getViewData()
                           .get<OUString>()
                           .getToken(3 + sheet, ';')
                           .replace('+', '/');
    const auto frozen = [&](sal_Int32 mode) {
        return state.getToken(mode, '/') == "2" ? state.getToken(mode + 2, '/').toInt32() : 0;
    };
    return {.sheet = sheet, .row = frozen(3), .column = frozen(2)};
}

// The interface for splits is deprecated, but has no successor.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
std::function<void(const Document&)> freezing_at(const Position& corner) {
    return [corner](const Document& document) {
        in_view_of(document, corner.sheet, [&](const Any& view) {
            as<css::sheet::XViewSplitable>(view)->splitAtPosition(0, 0);
            as<css::sheet::XViewPane>(view)->setFirstVisibleRow(0);
            as<css::sheet::XViewPane>(view)->setFirstVisibleColumn(0);
            if (corner.row > 0 || corner.column > 0) {
                as<css::sheet::XViewFreezable>(view)->freezeAtPosition(corner.column, corner.row);
            }
        });
    };
}
#pragma GCC diagnostic pop

Json read_frozen(const Operation& operation) {
    const auto corner = frozen_at(operation);
    return {corner.row, corner.column};
}

Json freeze(const Operation& operation) {
    const auto corner = operation.block().first;
    if (!is_shown(operation.document(), corner.sheet)) {
        throw std::runtime_error("Calc can't freeze panes on a hidden sheet. Show it first");
    }
    const auto before = frozen_at(operation);
    operation.step.begin_change();
    operation.step.journal().note("frozen panes", operation.document().name_of({.first = corner}));
    operation.step.change_undoably(freezing_at(corner), freezing_at(before));
    if (frozen_at(operation) != corner) {
        throw std::runtime_error("Calc can't freeze so many rows or columns: they don't fit in the window");
    }
    return {};
}

Json read_selection(const Operation& operation) {
    auto blocks = ui::selected_blocks(operation.step.view());
    if (blocks.size() > 1) {
        throw std::runtime_error("The selection has several parts, or filtered rows. Select one block of cells");
    }
    return operation.place_of(blocks.empty() ? Block{.first = operation.step.view().active_cell()} : blocks.front());
}

Json select_cells(const Operation& operation) {
    operation.step.view().select(operation.block());
    return {};
}

} // namespace

Operations sheet_operations() {
    return {{"book", describe_book},       {"add_sheet", add_sheet},       {"copy_sheet", copy_sheet},
            {"move_sheet", move_sheet},    {"rename_sheet", rename_sheet}, {"delete_sheet", delete_sheet},
            {"show_sheet", show_sheet},    {"frozen", read_frozen},        {"freeze", freeze},
            {"selection", read_selection}, {"select", select_cells}};
}

} // namespace pyforcalc::script
