#include "edit/address.hpp"

#include "codec/cell_name.hpp"
#include "formula/address_text.hpp"
#include "office/cell_ranges.hpp"
#include "office/short_text.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XCellRangeReferrer.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>
#include <com/sun/star/sheet/XSpreadsheetView.hpp>

#include <algorithm>
#include <stdexcept>

namespace pyforcalc::calc {
namespace {

std::string sheet_in_address(const Document& document, std::int32_t sheet) {
    const auto cell = document.name_of({.first = {.sheet = sheet}});
    return cell.substr(0, cell.rfind('.'));
}

[[noreturn]] void refuse_address(const Document& document, std::string_view address, const std::string& reason) {
    constexpr std::int32_t most_listed = 100;
    std::string message = "The address \"" + shortened(address, 200) + "\" " + reason + ". The sheets are: ";
    const auto count = document.sheet_count();
    for (std::int32_t sheet = 0; sheet < std::min(count, most_listed); ++sheet) {
        message += (sheet > 0 ? ", " : "") + shortened(sheet_in_address(document, sheet), 100);
    }
    throw std::invalid_argument(message + (count > most_listed ? ", and more that describe_workbook lists" : ""));
}

// Calc looks up sheets and names in any case.
std::optional<std::int32_t> sheet_written_as(const Document& document, std::string_view written) {
    const auto sheets = as<css::sheet::XSpreadsheetDocument>(document.model())->getSheets();
    for (const auto& name : {from_utf8(unquoted_sheet(written)), from_utf8(written)}) {
        if (sheets->hasByName(name) != 0) {
            return block_of_cells(as<XInterface>(sheets->getByName(name))).first.sheet;
        }
    }
    return std::nullopt;
}

Any entry_in_names(const Reference<XInterface>& owner, const OUString& list, std::string_view name) {
    const auto names = as<css::container::XNameAccess>(as<css::beans::XPropertySet>(owner)->getPropertyValue(list));
    return names->hasByName(from_utf8(name)) != 0 ? names->getByName(from_utf8(name)) : Any();
}

// A sheet's own names hide the workbook's.
Any name_seen_from(const Document& document, std::int32_t sheet, std::string_view name) {
    auto named = entry_in_names(document.sheet(sheet), "NamedRanges", name);
    named = named.hasValue() ? named : entry_in_names(document.model(), "NamedRanges", name);
    return named.hasValue() ? named : entry_in_names(document.model(), "DatabaseRanges", name);
}

std::optional<Block> block_by_name(const Document& document, std::string_view address, std::int32_t home_sheet) {
    auto named = name_seen_from(document, home_sheet, address);
    if (const auto separator = address.find_last_of(".!"); !named.hasValue() && separator != std::string_view::npos) {
        if (const auto sheet = sheet_written_as(document, address.substr(0, separator))) {
            named = name_seen_from(document, *sheet, address.substr(separator + 1));
        }
    }
    if (!named.hasValue()) {
        if (const auto sheet = sheet_written_as(document, address)) {
            return document.whole_sheet(*sheet);
        }
        for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
            if (entry_in_names(document.sheet(sheet), "NamedRanges", address).hasValue()) {
                refuse_address(document, address,
                               "is a name that belongs to another sheet. Put that sheet first, as in " +
                                   sheet_in_address(document, sheet) + "." + std::string(address));
            }
        }
        return std::nullopt;
    }
    if (const auto block = block_of_name(document, named)) {
        return block;
    }
    refuse_address(document, address, "is a name, but not of one block of cells on one sheet");
}

// Nothing if it has no cells in this workbook, and then `reason` says why.
std::optional<Block> block_by_corners(const Document& document, const AddressText& text, std::int32_t home_sheet,
                                      std::string& reason) {
    const auto& [first, last] = text;
    const auto sheet = first.sheet.empty() ? home_sheet : sheet_written_as(document, first.sheet);
    const auto last_sheet = last.sheet.empty() ? sheet : sheet_written_as(document, last.sheet);
    if (!sheet || sheet != last_sheet) {
        reason = sheet && last_sheet ? "spans several sheets; give one at a time" : "names a sheet that doesn't exist";
        return std::nullopt;
    }
    const auto edges = document.whole_sheet(*sheet);
    const auto [top, bottom] = std::minmax({first.row.value_or(0), last.row.value_or(edges.rows - 1)});
    const auto [left, right] = std::minmax({first.column.value_or(0), last.column.value_or(edges.columns - 1)});
    if (bottom >= edges.rows || right >= edges.columns) {
        reason = "is no named range or sheet, and as cells it lies past the last one, " +
                 codec::column_letters(edges.columns - 1) + std::to_string(edges.rows);
        return std::nullopt;
    }
    return Block{
        .first = {.sheet = *sheet, .row = top, .column = left}, .rows = bottom - top + 1, .columns = right - left + 1};
}

} // namespace

Block block_at(const Document& document, std::string_view address, std::optional<std::int32_t> home_sheet) {
    // A sheet's name may begin or end with a space.
    if (const auto sheet = address != bare_address(address) ? sheet_written_as(document, address) : std::nullopt) {
        return document.whole_sheet(*sheet);
    }
    address = bare_address(address);
    const auto home = home_sheet ? *home_sheet : active_sheet(document);
    std::string reason = "is no named range or sheet, and not written like Sheet1.A1:B2, 'My sheet'!A1 or A:C";
    const auto text = AddressText::parse(address);
    auto block = text ? block_by_corners(document, *text, home, reason) : std::nullopt;
    // Sheets are often called Q1 or FY24.
    if (block && address.find_first_of("$.!") == std::string_view::npos && sheet_written_as(document, address)) {
        refuse_address(document, address,
                       "is both a sheet and a cell. Write '" + std::string(address) +
                           "' with the single quotes for the sheet, or " + document.name_of(*block) + " for the cell");
    }
    block = block ? block : block_by_name(document, address, home);
    if (!block) {
        refuse_address(document, address, reason);
    }
    return *block;
}

std::int32_t sheet_named(const Document& document, std::string_view name) {
    const auto sheet = sheet_written_as(document, name);
    if (!sheet) {
        refuse_address(document, name, "is no sheet's name");
    }
    return *sheet;
}

std::vector<Block> filled_areas_in_order(const Document& document, const Block& block) {
    auto areas = filled_areas(document.range(block));
    std::ranges::sort(areas, {}, &Block::first);
    return areas;
}

std::int32_t active_sheet(const Document& document) {
    const Reference<css::sheet::XSpreadsheetView> view(as<css::frame::XModel>(document.model())->getCurrentController(),
                                                       css::uno::UNO_QUERY);
    return view.is() ? block_of_cells(view->getActiveSheet()).first.sheet : 0;
}

std::string sheet_name(const Document& document, std::int32_t sheet) {
    return valid_utf8(view_of(as<css::container::XNamed>(document.sheet(sheet))->getName()));
}

std::optional<Block> block_of_name(const Document& document, const Any& named) {
    const auto cells = as<css::sheet::XCellRangeReferrer>(named)->getReferredCells();
    if (!cells.is()) {
        return std::nullopt;
    }
    const auto block = block_of_cells(cells);
    const bool is_on_one_sheet = absolute_name_of(cells) == absolute_name_of(document.range(block));
    return is_on_one_sheet ? std::optional(block) : std::nullopt;
}

} // namespace pyforcalc::calc
