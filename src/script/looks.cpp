#include "script/looks.hpp"

#include "office/cell_ranges.hpp"
#include "office/sheets/formats.hpp"
#include "office/sheets/obstacles.hpp"

#include <com/sun/star/beans/XPropertyState.hpp>
#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/XUniqueCellFormatRangesSupplier.hpp>
#include <com/sun/star/table/BorderLine2.hpp>
#include <com/sun/star/table/XColumnRowRange.hpp>
#include <com/sun/star/util/MalformedNumberFormatException.hpp>
#include <com/sun/star/util/XMergeable.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::script {
namespace {

enum class Holds : std::uint8_t { flag, integer, real, text, number_format };

struct Trait {
    const char* name;
    const char* property;
    Holds holds;
    std::int32_t least = 0;
    std::int32_t most = 0;
    bool is_for_each_script = false; // Calc has one for Western, Asian and complex text
};

constexpr std::int32_t white = 0xFFFFFF;
constexpr std::array traits{
    Trait{"weight", "CharWeight", Holds::real, 100, 150, true},
    Trait{"slant", "CharPosture", Holds::integer, 0, 2, true},
    Trait{"size", "CharHeight", Holds::real, 1, 409, true},
    Trait{"font", "CharFontName", Holds::text},
    Trait{"underline", "CharUnderline", Holds::integer, 0, 2},
    Trait{"strikethrough", "CharStrikeout", Holds::integer, 0, 1},
    Trait{"font_color", "CharColor", Holds::integer, -1, white},
    Trait{"color", "CellBackColor", Holds::integer, -1, white},
    Trait{"horizontal", "HoriJustify", Holds::integer, 0, 5},
    Trait{"vertical", "VertJustify", Holds::integer, 0, 4},
    Trait{"wrap", "IsTextWrapped", Holds::flag},
    Trait{"indent", "ParaIndent", Holds::integer, 0, 10'000},
    Trait{"rotation", "RotateAngle", Holds::integer, 0, 35'999},
    Trait{"number_format", "NumberFormat", Holds::number_format},
};

const Trait& trait_named(const std::string& name) {
    const auto* found = std::ranges::find_if(traits, [&](const Trait& trait) { return name == trait.name; });
    if (found == traits.end()) {
        throw std::invalid_argument("Expected the name of a format");
    }
    return *found;
}

std::int32_t key_of_format(const Document& document, const std::string& code) {
    try {
        return from_utf8(code).equalsIgnoreAsciiCase("General") ? 0 : add_format(document, code.c_str());
    } catch (const css::util::MalformedNumberFormatException&) {
        throw std::invalid_argument("Calc can't read the number format " + code + ". Write it as in English: #,##0.00");
    }
}

Any trait_value(const Document& document, const Trait& trait, const Json& value) {
    switch (trait.holds) {
    case Holds::flag:
        return Any(value.get<bool>());
    case Holds::text:
        return Any(from_utf8(value.get<std::string>()));
    case Holds::number_format:
        return Any(key_of_format(document, value.get<std::string>()));
    case Holds::real:
        if (value.get<double>() < trait.least || value.get<double>() > trait.most) {
            throw std::invalid_argument("The " + std::string(trait.name) + " must be from " +
                                        std::to_string(trait.least) + " to " + std::to_string(trait.most));
        }
        return Any(value.get<float>());
    default:
        // Some properties take only a short, and all take one.
        const auto number = whole_number(value, trait.least, trait.most);
        return trait.most <= SAL_MAX_INT16 ? Any(static_cast<sal_Int16>(number)) : Any(number);
    }
}

Json set_look(const Operation& operation) {
    const auto block = operation.block();
    const auto properties = properties_for(operation.document(), operation.request.at("look"));
    operation.begin_change("formats", block);
    for (const auto& [name, value] : properties) {
        set_property(operation.document().range(block), name, value);
    }
    return {};
}

// Null where the cells differ.
Json read_trait(const Operation& operation) {
    operation.step.catch_up();
    const auto& document = operation.document();
    const auto& trait = trait_named(operation.request.at("name").get<std::string>());
    const auto block = operation.block();
    const auto property = from_utf8(trait.property);
    if (as<css::beans::XPropertyState>(document.range(block))->getPropertyState(property) ==
        css::beans::PropertyState_AMBIGUOUS_VALUE) {
        return {};
    }
    const auto value = property_of(document.cell(block.first), property);
    switch (trait.holds) {
    case Holds::flag:
        return value.get<bool>();
    case Holds::text:
        return to_utf8(value.get<OUString>());
    case Holds::real:
        return value.get<double>();
    case Holds::integer:
        return enum_number(value);
    default:
        const auto key = value.get<sal_Int32>();
        const auto format = as<css::util::XNumberFormatsSupplier>(document.model())->getNumberFormats()->getByKey(key);
        return is_general(key) ? "General" : to_utf8(property_of(format, "FormatString").get<OUString>());
    }
}

OUString border_property(const Operation& operation) {
    constexpr std::array sides{"TopBorder2", "BottomBorder2", "LeftBorder2", "RightBorder2"};
    return from_utf8(sides.at(operation.number("side", 0, sides.size() - 1)));
}

// Calc keeps a cell's four borders as one value, and would give all cells the other three of one of them.
Json set_border(const Operation& operation) {
    const auto block = operation.block();
    const auto property = border_property(operation);
    css::table::BorderLine2 line;
    line.LineWidth = operation.number("width", 0, 500);
    line.LineStyle = static_cast<sal_Int16>(operation.number("style", 0, 3));
    line.Color = operation.number("color", 0, white);
    operation.begin_change("borders", block);
    const auto groups =
        as<css::sheet::XUniqueCellFormatRangesSupplier>(operation.document().range(block))->getUniqueCellFormatRanges();
    for (sal_Int32 index = 0, count = groups->getCount(); index < count; ++index) {
        set_property(as<XInterface>(groups->getByIndex(index)), property, Any(line));
    }
    return {};
}

Json read_border(const Operation& operation) {
    const auto line = property_of(operation.document().cell(operation.block().first), border_property(operation))
                          .get<css::table::BorderLine2>();
    return {{"width", line.LineWidth}, {"style", line.LineStyle}, {"color", line.Color}};
}

Reference<XInterface> lines_of(const Document& document, const Block& block, bool are_rows) {
    const auto cells = as<css::table::XColumnRowRange>(document.range(block));
    return are_rows ? as<XInterface>(cells->getRows()) : as<XInterface>(cells->getColumns());
}

Json set_lines(const Operation& operation) {
    const auto block = operation.block();
    const bool are_rows = operation.flag("rows");
    OUString property = are_rows ? OUString("OptimalHeight") : OUString("OptimalWidth");
    Any value(true);
    if (operation.has("hidden")) {
        property = "IsVisible";
        value <<= !operation.flag("hidden");
    } else if (operation.has("size")) {
        property = are_rows ? OUString("Height") : OUString("Width");
        value <<= operation.number("size", 1, 50'000);
    }
    operation.step.catch_up();
    operation.begin_change(operation.has("hidden") ? "hidden or shown"
                           : are_rows              ? "row heights"
                                                   : "column widths",
                           block);
    set_property(lines_of(operation.document(), block, are_rows), property, value);
    if (property == "Height") {
        // Calc's Redo leaves the height out.
        operation.step.change_undoably(
            [=](const Document& document) {
                document.without_undo([&] { set_property(lines_of(document, block, true), property, value); });
            },
            [](const Document&) {});
    }
    return {};
}

// Pairs of size and whether it is hidden.
Json read_lines(const Operation& operation) {
    operation.step.catch_up();
    const bool are_rows = operation.flag("rows");
    const auto lines = as<css::container::XIndexAccess>(lines_of(operation.document(), operation.block(), are_rows));
    auto found = Json::array();
    for (sal_Int32 index = 0, count = lines->getCount(); index < count; ++index) {
        const auto line = as<XInterface>(lines->getByIndex(index));
        found.push_back({property_of(line, are_rows ? OUString("Height") : OUString("Width")).get<sal_Int32>(),
                         !property_of(line, "IsVisible").get<bool>()});
    }
    return found;
}

Json merge_cells(const Operation& operation) {
    const auto& document = operation.document();
    const auto block = operation.block();
    const bool merges = operation.flag("merges");
    operation.step.catch_up();
    if (const auto merged = merges ? first_merged(document, block) : std::nullopt) {
        throw std::runtime_error(document.name_of({.first = *merged}) + " is merged already. Call unmerge() first");
    }
    if (const auto filled = merges ? first_filled(document, block.without(block.first)) : std::nullopt) {
        throw std::runtime_error("Merging would hide what " + document.name_of({.first = *filled}) +
                                 " holds. Clear it first");
    }
    operation.begin_change(merges ? "merged" : "unmerged", block);
    as<css::util::XMergeable>(document.range(block))->merge(static_cast<sal_Bool>(merges));
    return {};
}

Json read_is_merged(const Operation& operation) {
    return first_merged(operation.document(), operation.block()).has_value();
}

} // namespace

PropertyValues properties_for(const Document& document, const Json& look) {
    PropertyValues properties;
    for (const auto& [name, given] : look.items()) {
        const auto& trait = trait_named(name);
        const auto property = from_utf8(trait.property);
        const auto value = trait_value(document, trait, given);
        properties.emplace_back(property, value);
        if (trait.is_for_each_script) {
            properties.emplace_back(property + "Asian", value);
            properties.emplace_back(property + "Complex", value);
        }
    }
    return properties;
}

Operations format_operations() {
    return {{"set_look", set_look},   {"look", read_trait},  {"set_border", set_border}, {"border", read_border},
            {"set_lines", set_lines}, {"lines", read_lines}, {"merge", merge_cells},     {"is_merged", read_is_merged}};
}

} // namespace pyforcalc::script
