#include "script/operations.hpp"

#include "office/cell_ranges.hpp"
#include "script/looks.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/container/XNameContainer.hpp>
#include <com/sun/star/sheet/ConditionEntryType.hpp>
#include <com/sun/star/sheet/ConditionOperator2.hpp>
#include <com/sun/star/sheet/XConditionEntry.hpp>
#include <com/sun/star/sheet/XConditionalFormats.hpp>
#include <com/sun/star/sheet/XSheetCellRangeContainer.hpp>
#include <com/sun/star/sheet/XSheetCondition2.hpp>
#include <com/sun/star/sheet/XSheetConditionalEntries.hpp>
#include <com/sun/star/sheet/XSheetConditionalEntry.hpp>
#include <com/sun/star/style/XStyle.hpp>
#include <com/sun/star/style/XStyleFamiliesSupplier.hpp>

#include <algorithm>

namespace pyforcalc::script {
namespace {

using Entries = Reference<css::sheet::XSheetConditionalEntries>;

// Cells that have the same conditional format, or none.
using Part = std::vector<Block>;

Reference<css::sheet::XSheetCellRangeContainer> cells_of(const Document& document, const Part& part) {
    const auto cells = document.create<css::sheet::XSheetCellRangeContainer>("com.sun.star.sheet.SheetCellRanges");
    for (const auto& block : part) {
        cells->addRangeAddress(address_of(block), 0);
    }
    return cells;
}

// A copy, which Calc takes back as a whole.
Entries entries_of(const Document& document, const Part& part) {
    return as<css::sheet::XSheetConditionalEntries>(
        property_of(document.cell(part.front().first), "ConditionalFormat"));
}

bool has_only_conditions(const Reference<css::sheet::XConditionalFormat>& format) {
    const auto entries = as<css::container::XIndexAccess>(format);
    for (sal_Int32 index = 0, count = entries->getCount(); index < count; ++index) {
        const Reference<css::sheet::XConditionEntry> entry(entries->getByIndex(index), css::uno::UNO_QUERY);
        if (!entry.is() || entry->getType() != css::sheet::ConditionEntryType::CONDITION) {
            return false;
        }
    }
    return true;
}

struct FormattedPart {
    Part blocks;
    bool has_only_conditions;
};

std::vector<FormattedPart> formatted_parts(const Document& document, const Block& block) {
    std::vector<FormattedPart> parts;
    const auto formats =
        as<css::sheet::XConditionalFormats>(property_of(document.sheet(block.first.sheet), "ConditionalFormats"))
            ->getConditionalFormats();
    for (const auto& format : items(formats)) {
        Part part;
        const auto addresses = as<css::sheet::XSheetCellRanges>(property_of(format, "Range"))->getRangeAddresses();
        for (const auto& address : items(addresses)) {
            if (const auto shared = block_of(address).overlap(block)) {
                part.push_back(*shared);
            }
        }
        if (!part.empty()) {
            parts.push_back({.blocks = std::move(part), .has_only_conditions = has_only_conditions(format)});
        }
    }
    return parts;
}

// The one call that applies a conditional format replaces those that are there, and can't be given all kinds again.
std::vector<Part> parts_to_rewrite(const Document& document, const Block& block) {
    std::vector<Part> parts;
    Part seen;
    const auto rest = cells_of(document, {block});
    for (auto& [part, is_plain] : formatted_parts(document, block)) {
        for (const auto& area : part) {
            if (!is_plain || std::ranges::any_of(seen, [&](const Block& other) { return other.meets(area); })) {
                throw std::runtime_error(document.name_of(area) +
                                         " has a colour scale, bar, icon or date rule, or rules that overlap, which "
                                         "would be lost. clear_formats() removes them");
            }
            rest->removeRangeAddress(address_of(area));
            seen.push_back(area);
        }
        parts.push_back(std::move(part));
    }
    if (const auto addresses = rest->getRangeAddresses(); addresses.hasElements()) {
        std::ranges::transform(items(addresses), std::back_inserter(parts.emplace_back()), block_of);
    }
    return parts;
}

void rewrite_entries(const Operation& operation, const std::vector<Part>& parts,
                     const std::function<void(const Entries&)>& change) {
    for (const auto& part : parts) {
        const auto setting = [part](const Entries& entries) {
            return [part, entries](const Document& document) {
                document.without_undo(
                    [&] { set_property(cells_of(document, part), "ConditionalFormat", Any(entries)); });
            };
        };
        const auto changed = entries_of(operation.document(), part);
        change(changed);
        operation.step.change_undoably(setting(changed), setting(entries_of(operation.document(), part)));
    }
}

Reference<css::container::XNameContainer> cell_styles(const Document& document) {
    return as<css::container::XNameContainer>(
        as<css::style::XStyleFamiliesSupplier>(document.model())->getStyleFamilies()->getByName("CellStyles"));
}

OUString add_style(const Operation& operation, const PropertyValues& properties) {
    OUString name;
    for (sal_Int32 number = 1; name.isEmpty() || cell_styles(operation.document())->hasByName(name) != 0; ++number) {
        name = "Condition " + OUString::number(number);
    }
    operation.step.change_undoably(
        [=](const Document& document) {
            const auto style = document.create<css::style::XStyle>("com.sun.star.style.CellStyle");
            cell_styles(document)->insertByName(name, Any(style));
            for (const auto& [property, value] : properties) {
                set_property(style, property, value);
            }
        },
        [=](const Document& document) { cell_styles(document)->removeByName(name); });
    return name;
}

Json add_condition(const Operation& operation) {
    const auto block = operation.block();
    const auto look = properties_for(operation.document(), operation.request.at("look"));
    std::vector<css::beans::PropertyValue> fields;
    const auto add = [&](const OUString& name, const Any& value) {
        fields.emplace_back(name, 0, value, css::beans::PropertyState_DIRECT_VALUE);
    };
    add("Operator", Any(operation.number("operator", css::sheet::ConditionOperator2::EQUAL,
                                         css::sheet::ConditionOperator2::NOT_DUPLICATE)));
    add("SourcePosition", Any(address_of(block.first)));
    for (const auto& [key, name] : {std::pair("first", "Formula1"), {"second", "Formula2"}}) {
        if (operation.has(key)) {
            add(from_utf8(name), Any(operation.step.parse(view_of(operation.text(key)), block.first).tokens));
        }
    }
    const auto parts = parts_to_rewrite(operation.document(), block);
    operation.begin_change("conditional formats", block);
    add("StyleName", Any(add_style(operation, look)));
    rewrite_entries(operation, parts, [&](const Entries& entries) {
        entries->addNew({fields.data(), static_cast<sal_Int32>(fields.size())});
    });
    return {};
}

Json clear_conditions(const Operation& operation) {
    const auto parts = parts_to_rewrite(operation.document(), operation.block());
    operation.begin_change("conditional formats removed", operation.block());
    rewrite_entries(operation, parts, [](const Entries& entries) { entries->clear(); });
    return {};
}

Json read_conditions(const Operation& operation) {
    const auto& document = operation.document();
    auto found = Json::array();
    for (const auto& [part, is_plain] : formatted_parts(document, operation.block())) {
        auto places = Json::array();
        std::ranges::transform(part, std::back_inserter(places),
                               [&](const Block& one) { return document.name_of(one); });
        if (!is_plain) {
            found.push_back({{"ranges", places}});
        }
        const auto entries = entries_of(document, part);
        for (sal_Int32 index = 0; index < entries->getCount(); ++index) {
            const auto entry = as<css::sheet::XSheetCondition2>(entries->getByIndex(index));
            const auto style = as<css::sheet::XSheetConditionalEntry>(entry)->getStyleName();
            found.push_back({{"ranges", places},
                             {"operator", entry->getConditionOperator()},
                             {"first", to_utf8(entry->getFormula1())},
                             {"second", to_utf8(entry->getFormula2())},
                             {"style", to_utf8(style)}});
        }
    }
    return found;
}

} // namespace

Operations condition_operations() {
    return {{"add_condition", add_condition}, {"clear_conditions", clear_conditions}, {"conditions", read_conditions}};
}

} // namespace pyforcalc::script
