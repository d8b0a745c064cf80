#include "office/sheets/looks.hpp"

#include <com/sun/star/beans/XMultiPropertySet.hpp>
#include <com/sun/star/beans/XPropertyState.hpp>
#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XSheetCellRangeContainer.hpp>
#include <com/sun/star/sheet/XUniqueCellFormatRangesSupplier.hpp>
#include <com/sun/star/style/XStyleFamiliesSupplier.hpp>

#include <algorithm>
#include <sstream>

namespace pyforcalc::calc {
namespace {

constexpr const char* default_style = "Default";

const Sequence<OUString>& look_properties() {
    // Never destroyed: at exit the office's types are gone already.
    static const auto* const properties = [] {
        std::vector<OUString> names;
        std::istringstream words("BottomBorder2 CellBackColor CellProtection CharColor CharContoured CharEmphasis "
                                 "CharOverline CharOverlineColor CharOverlineHasColor CharRelief CharShadowed "
                                 "CharStrikeout CharUnderline CharUnderlineColor CharUnderlineHasColor CharWordMode "
                                 "DiagonalBLTR2 DiagonalTLBR2 HoriJustify HoriJustifyMethod IsTextWrapped LeftBorder2 "
                                 "ParaBottomMargin ParaIndent ParaIsHyphenation ParaLeftMargin ParaRightMargin "
                                 "ParaTopMargin RightBorder2 RotateAngle RotateReference ShadowFormat ShrinkToFit "
                                 "TopBorder2 VertJustify VertJustifyMethod WritingMode");
        for (std::string word; words >> word;) {
            names.push_back(OUString::createFromAscii(word.c_str()));
        }
        for (const std::string font : {"CharFontCharSet", "CharFontFamily", "CharFontName", "CharFontPitch",
                                       "CharFontStyleName", "CharHeight", "CharPosture", "CharWeight"}) {
            for (const char* script : {"", "Asian", "Complex"}) {
                names.push_back(OUString::createFromAscii((font + script).c_str()));
            }
        }
        return new Sequence<OUString>(names.data(), static_cast<sal_Int32>(names.size()));
    }();
    return *properties;
}

bool is_set(css::beans::PropertyState state) {
    return state != css::beans::PropertyState_DEFAULT_VALUE;
}

Reference<css::beans::XPropertySet> cell_style(const Document& document, const OUString& name) {
    const auto families = as<css::style::XStyleFamiliesSupplier>(document.model())->getStyleFamilies();
    return as<css::beans::XPropertySet>(
        as<css::container::XNameAccess>(families->getByName("CellStyles"))->getByName(name));
}

// An .xlsx file sets many properties to what the style has anyway, and nobody chose those.
Look look_at(const Document& document, const Position& position) {
    const auto cell = as<css::beans::XPropertySet>(document.cell(position));
    Look look{.style = cell->getPropertyValue("CellStyle").get<OUString>(),
              .number_format = cell->getPropertyValue("NumberFormat").get<sal_Int32>()};
    // A cell past the last column in use has none.
    look.style = look.style.isEmpty() ? OUString::createFromAscii(default_style) : look.style;
    const auto style = cell_style(document, look.style);
    const auto& names = look_properties();
    const auto states = as<css::beans::XPropertyState>(cell)->getPropertyStates(names);
    for (sal_Int32 index = 0; index < names.getLength(); ++index) {
        if (const auto& name = names[index]; is_set(states[index])) {
            const auto value = cell->getPropertyValue(name);
            if (style->getPropertySetInfo()->hasPropertyByName(name) == 0 || value != style->getPropertyValue(name)) {
                look.own[name] = value;
            }
        }
    }
    return look;
}

Reference<css::beans::XPropertySet> cells_of(const Document& document, const std::vector<Block>& blocks) {
    std::vector<css::table::CellRangeAddress> addresses;
    for (const auto& block : blocks) {
        const auto& [sheet, row, column] = block.first;
        addresses.emplace_back(static_cast<sal_Int16>(sheet), column, row, block.last().column, block.last().row);
    }
    const auto cells = document.create<css::sheet::XSheetCellRangeContainer>("com.sun.star.sheet.SheetCellRanges");
    cells->addRangeAddresses({addresses.data(), static_cast<sal_Int32>(addresses.size())}, 0);
    return as<css::beans::XPropertySet>(cells);
}

} // namespace

bool has_more_than_number_formats(const Document& document, const Block& block) {
    const auto cells = as<css::beans::XPropertyState>(document.range(block));
    const auto states = cells->getPropertyStates(look_properties());
    return std::ranges::any_of(items(states), is_set) || is_set(cells->getPropertyState("ConditionalFormat")) ||
           as<css::beans::XPropertySet>(cells)->getPropertyValue("CellStyle") !=
               Any(OUString::createFromAscii(default_style));
}

bool has_default_style(const Look& look) {
    return look.style.equalsAscii(default_style);
}

std::vector<LookAlikes> looks_in(const Document& document, const Block& block) {
    std::vector<LookAlikes> found;
    const auto groups =
        as<css::sheet::XUniqueCellFormatRangesSupplier>(document.range(block))->getUniqueCellFormatRanges();
    for (sal_Int32 index = 0, count = groups->getCount(); index < count; ++index) {
        const auto areas = as<css::sheet::XSheetCellRanges>(groups->getByIndex(index))->getRangeAddresses();
        std::vector<Block> blocks(items(areas).size());
        std::ranges::transform(items(areas), blocks.begin(), block_of);
        found.push_back({.look = look_at(document, blocks.at(0).first), .blocks = blocks});
    }
    return found;
}

void change_look(const Document& document, const LookChange& change) {
    const auto& [blocks, before, after] = change;
    const auto cells = cells_of(document, blocks);
    // A style takes the place of properties, and one property's default can reset others. So these come first.
    if (after.style != before.style) {
        document.without_undo([&] { cells->setPropertyValue("CellStyle", Any(after.style)); });
    }
    const auto reset = [&](const OUString& name) {
        document.without_undo([&] { as<css::beans::XPropertyState>(cells)->setPropertyToDefault(name); });
    };
    for (const auto& [name, value] : before.own) {
        if (!after.own.contains(name)) {
            reset(name);
        }
    }
    auto wanted = after.own;
    if (const auto present = document.number_format_at(blocks.at(0).first); present != after.number_format) {
        if (cell_style(document, after.style)->getPropertyValue("NumberFormat") == Any(after.number_format)) {
            reset("NumberFormat");
        } else {
            wanted["NumberFormat"] <<= after.number_format;
        }
    }
    std::vector<OUString> names;
    std::vector<Any> values;
    for (const auto& [name, value] : wanted) {
        names.push_back(name);
        values.push_back(value);
    }
    if (const auto count = static_cast<sal_Int32>(names.size()); count > 0) {
        document.without_undo([&] {
            as<css::beans::XMultiPropertySet>(cells)->setPropertyValues({names.data(), count}, {values.data(), count});
        });
    }
}

} // namespace pyforcalc::calc
