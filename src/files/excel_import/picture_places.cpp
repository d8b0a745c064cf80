#include "files/excel_import/picture_places.hpp"

#include "codec/utf.hpp"
#include "excel/read/py_call.hpp"
#include "office/drawings.hpp"
#include "office/pictures/graphic.hpp"
#include "office/pictures/shape.hpp"
#include "office/references.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/lang/XServiceInfo.hpp>
#include <com/sun/star/sheet/XCellAddressable.hpp>
#include <com/sun/star/sheet/XSheetCellCursor.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>

namespace pyforcalc::calc {
namespace {

constexpr const char* picture_service = "com.sun.star.drawing.GraphicObjectShape";

using ShapesByName = std::map<std::u16string, std::vector<Reference<css::drawing::XShape>>>;

// In the file's order, also those in groups.
void collect_pictures(const Reference<css::drawing::XShapes>& shapes, ShapesByName& found) {
    for (sal_Int32 index = 0, count = shapes->getCount(); index < count; ++index) {
        const auto shape = as<css::drawing::XShape>(shapes->getByIndex(index));
        if (const Reference<css::drawing::XShapes> group(shape, css::uno::UNO_QUERY); group.is()) {
            collect_pictures(group, found);
        } else if (as<css::lang::XServiceInfo>(shape)->supportsService(from_utf8(picture_service)) != 0) {
            found[to_utf16(as<css::container::XNamed>(shape)->getName())].push_back(shape);
        }
    }
}

// With the cells that it is merged with, and clear of their edges.
css::awt::Size room_in_cell(const Document& document, const Position& cell) {
    constexpr sal_Int32 margins = 40;
    const auto cursor =
        document.sheet(cell.sheet)->createCursorByRange(as<css::sheet::XSheetCellRange>(document.cell(cell)));
    cursor->collapseToMergedArea();
    const auto size = as<css::beans::XPropertySet>(cursor)->getPropertyValue("Size").get<css::awt::Size>();
    return {std::max(size.Width - margins, margins), std::max(size.Height - margins, margins)};
}

// A size of 1 by 1 as Python's makes the drawing's own size count as the user's choice, which is kept.
void take_over_drawing(const Document& document, const Reference<css::drawing::XShape>& shape, const Formula& formula) {
    const auto& owner = formula.block.first;
    const Reference<css::sheet::XCellAddressable> anchor(
        as<css::beans::XPropertySet>(shape)->getPropertyValue("Anchor"), css::uno::UNO_QUERY);
    const PictureLabel label{.owner = owner,
                             .anchor = anchor.is() ? position_of(anchor->getCellAddress()) : owner,
                             .code = code_digest(formula.text),
                             .width = 1,
                             .height = 1};
    document.without_undo([&] { as<css::container::XNamed>(shape)->setName(label.name()); });
}

void add_frame(const Reference<XComponentContext>& context, const Document& document, const Formula& formula) {
    const auto& owner = formula.block.first;
    auto picture = PictureShape::add(document, owner);
    as<css::drawing::XShape>(picture.identity())->setSize(room_in_cell(document, owner));
    picture.hide(context);
    picture.move_to(document, owner);
    picture.label = {.owner = owner, .anchor = owner, .code = code_digest(formula.text)};
    picture.save_label(document);
}

// With no cached result to go by, a cell that has been made large enough for a picture may well get one. The engine
// takes the frame away if it doesn't.
bool may_show_picture(const Document& document, const excel::PythonBook& book, const Formula& formula) {
    constexpr sal_Int32 least_side = 2000;
    const auto& cell = formula.block.first;
    if (book.cells.formulas.at(cell).has_cached_value || formula.is_array) {
        const auto rich = book.rich_value_at(cell);
        return rich && rich->kind == excel::RichValue::Kind::picture;
    }
    const auto room = room_in_cell(document, cell);
    return std::min(room.Width, room.Height) >= least_side;
}

// Calc's own queryDependents looks at one sheet only.
std::set<Position> referred_to(const Document& document, std::set<Position> cells) {
    std::set<Position> found;
    for (std::int32_t sheet = 0, count = document.sheet_count(); sheet < count && !cells.empty(); ++sheet) {
        for (const auto& reader : document.formulas_in(document.whole_sheet(sheet))) {
            for (const auto& block : inputs_of(document, reader.block.first)) {
                for (auto cell = cells.lower_bound(block.first); cell != cells.end() && *cell <= block.last();) {
                    const auto current = cell++;
                    if (block.contains(*current)) {
                        found.insert(cells.extract(current));
                    }
                }
            }
        }
    }
    return found;
}

} // namespace

void unlink_objects_in_use(const Document& document, excel::PythonBook& book, ExcelReport& report) {
    std::set<Position> objects;
    for (const auto& drawing : book.drawings) {
        const auto found = book.cells.formulas.find(drawing.source);
        const auto call =
            found != book.cells.formulas.end() ? excel::PyCall::parse(found->second.py_call) : std::nullopt;
        if (call && call->is_object) {
            objects.insert(drawing.source);
        }
    }
    const auto in_use = referred_to(document, std::move(objects));
    for (const auto& drawing : book.drawings) {
        if (const auto& cell = drawing.source; in_use.contains(cell)) {
            report.add_remark(document.name_of({.first = cell}),
                              "\"" + codec::utf8_of(drawing.name) +
                                  "\" stays as Excel saved it, and no longer follows this cell: another formula "
                                  "needs the cell's object");
        }
    }
    std::erase_if(book.drawings, [&](const excel::LinkedDrawing& drawing) { return in_use.contains(drawing.source); });
}

void place_excel_pictures(const Reference<XComponentContext>& context, const Document& document,
                          const excel::PythonBook& book, const std::map<Position, Formula>& formulas,
                          ExcelReport& report) {
    std::map<std::int32_t, ShapesByName> shapes;
    std::set<Position> placed;
    for (const auto& [sheet, name, namesakes_before, source] : book.drawings) {
        const auto formula = formulas.find(source);
        if (formula == formulas.end() || sheet >= document.sheet_count()) {
            continue;
        }
        if (!shapes.contains(sheet)) {
            collect_pictures(draw_page(document, sheet), shapes[sheet]);
        }
        const auto& namesakes = shapes[sheet][name];
        if (namesakes_before >= namesakes.size()) {
            continue;
        }
        if (sheet == source.sheet && placed.insert(source).second) {
            take_over_drawing(document, namesakes[namesakes_before], formula->second);
        } else {
            report.add_remark(
                document.name_of({.first = source}),
                "\"" + codec::utf8_of(name) + "\" on the sheet " +
                    to_utf8(as<css::container::XNamed>(document.sheet(sheet))->getName()) +
                    " stays as Excel saved it: a cell has just one picture that follows it, on its own sheet");
        }
    }
    for (const auto& [position, formula] : formulas) {
        if (!placed.contains(position) && may_show_picture(document, book, formula)) {
            add_frame(context, document, formula);
        }
    }
}

void add_picture_over_cell(const Reference<XComponentContext>& context, const Document& document, const Position& cell,
                           std::string_view image) {
    const auto graphic = graphic_from(context, image);
    if (!graphic.is()) {
        throw archive::BadFile("the one in " + document.name_of({.first = cell}) + " is damaged");
    }
    const auto pixels = as<css::beans::XPropertySet>(graphic)->getPropertyValue("SizePixel").get<css::awt::Size>();
    auto picture = PictureShape::add(document, cell);
    const auto shape = as<css::drawing::XShape>(picture.identity());
    as<css::beans::XPropertySet>(shape)->setPropertyValue("Graphic", Any(graphic));
    shape->setSize(fitted_into(room_in_cell(document, cell), pixels));
    picture.move_to(document, cell);
}

} // namespace pyforcalc::calc
