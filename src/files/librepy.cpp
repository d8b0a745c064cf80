#include "files/librepy.hpp"

#include "codec/egress.hpp"
#include "office/cell_ranges.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/user_properties.hpp"

#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <com/sun/star/util/XMergeable.hpp>

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

// Not a container if the property is missing or damaged.
nlohmann::json json_property(const Document& document, const OUString& name) {
    const auto properties = as<css::beans::XPropertySet>(user_properties_of(document.model()));
    OUString text;
    if (properties->getPropertySetInfo()->hasPropertyByName(name) != 0) {
        properties->getPropertyValue(name) >>= text;
    }
    return nlohmann::json::parse(to_utf8(text), nullptr, false);
}

// The scripts are the object itself, or one of its members.
std::string initialization_in(const nlohmann::json& stored, int depth) {
    if (!stored.is_object()) {
        return {};
    }
    if (const auto script = stored.find("INIT"); script != stored.end() && script->is_string()) {
        return script->get<std::string>();
    }
    for (const auto& member : stored) {
        if (auto script = depth > 0 ? initialization_in(member, depth - 1) : ""; !script.empty()) {
            return script;
        }
    }
    return {};
}

bool is_empty_or_equal(const Any& found, const codec::Cell& result) {
    // It stores a NaN, which comes back from a file as one of these.
    if (result == codec::Cell::of_error(codec::CellError::num) &&
        (found == Any(0.0) || found == Any(OUString("nan")) ||
         (found.has<double>() && std::isnan(found.get<double>())))) {
        return true;
    }
    if (OUString text; found >>= text) {
        return text.isEmpty() || (result.type == codec::CellType::text && view_of(text) == result.text);
    }
    // A file keeps 15 digits.
    constexpr double rounding = 1e-14;
    double number = 0;
    return (found >>= number) && result.is_numeric() &&
           std::abs(number - result.number) <= rounding * std::abs(result.number);
}

bool holds_only(const Document& document, const Block& block, const codec::Result& result) {
    const auto cells = document.range(block);
    if (formula_areas(cells) != std::vector{Block{.first = block.first}} ||
        as<css::util::XMergeable>(cells)->getIsMerged() != 0) {
        return false;
    }
    const auto found = as<css::sheet::XCellRangeData>(cells)->getDataArray();
    bool is_same = true;
    codec::for_each_shown(result, [&](std::uint32_t row, std::uint32_t column, const codec::Cell& cell) {
        is_same =
            is_same && (row + column == 0 ||
                        is_empty_or_equal(found[static_cast<sal_Int32>(row)][static_cast<sal_Int32>(column)], cell));
    });
    return is_same;
}

std::optional<Block> unchanged_spill(Workbook& workbook, const Formula& origin) {
    const auto& document = workbook.document();
    const auto answer = workbook.engine().enter_again(origin.block.first);
    if (!answer) {
        return std::nullopt;
    }
    const auto& result = answer->outcome->result;
    const auto shape = codec::shown_shape(result);
    const Block block{.first = origin.block.first,
                      .rows = static_cast<std::int32_t>(shape.rows),
                      .columns = static_cast<std::int32_t>(shape.columns)};
    return shape.cells() > 1 && holds_only(document, block, result) ? std::optional(block) : std::nullopt;
}

} // namespace

void adopt_librepy_script(const Document& document) {
    const auto script = from_utf8(initialization_in(json_property(document, "WriterAgentDocumentPythonScripts"), 1));
    auto scripts = read_scripts(document.model());
    if (!script.isEmpty() && scripts.initialization.empty()) {
        scripts.initialization = view_of(script);
        write_scripts(document.model(), scripts);
    }
}

bool has_librepy_spills(const Document& document) {
    const auto registry = json_property(document, "WriterAgentSpillRegistry");
    return registry.is_structured() && !registry.empty();
}

void clear_librepy_spills(Workbook& workbook, const std::vector<Formula>& origins) {
    // Nothing is cleared until all are computed: one formula may read what another spilled.
    std::vector<Block> spills;
    for (const auto& origin : origins) {
        contain([&] {
            if (const auto spill = unchanged_spill(workbook, origin)) {
                spills.push_back(*spill);
            }
        });
    }
    namespace flags = css::sheet::CellFlags;
    for (const auto& spill : spills) {
        const auto cells = as<css::sheet::XSheetOperation>(workbook.document().range(spill));
        workbook.document().without_undo([&] { cells->clearContents(flags::VALUE | flags::DATETIME | flags::STRING); });
    }
}

void mark_librepy_spills(const Document& document, const std::vector<Formula>& origins) {
    for (auto origin : origins) {
        if (const auto text = FormulaText::parse(origin.text); text.is_one_call && !origin.is_array) {
            origin.text = restyled(origin.text, text.calls.back(), true, false);
            contain([&] { document.enter(origin); });
        }
    }
}

} // namespace pyforcalc::calc
