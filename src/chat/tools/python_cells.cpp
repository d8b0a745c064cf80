#include "chat/tools/python_cells.hpp"

#include "chat/tools/reply_text.hpp"
#include "codec/utf.hpp"
#include "edit/address.hpp"
#include "edit/code_in_cells.hpp"
#include "formula/python_cell.hpp"

#include <algorithm>
#include <stdexcept>

namespace pyforcalc::chat {
namespace {

constexpr std::size_t most_python_notes = 10;

bool has_python_cells(const calc::Document& document) {
    return std::ranges::any_of(document.python_formulas(), [](const calc::Formula& formula) {
        return calc::FormulaText::parse(formula.text).is_python_cell();
    });
}

} // namespace

CodeKind kind_of_code(const ToolCall& call) {
    const bool has_ranges = !call.arguments.value("ranges", Json::array()).empty();
    if (call.arguments.contains("kind")) {
        if (has_ranges) {
            throw std::invalid_argument("A Python cell takes no `ranges`: its code reads cells with xl(\"A1:C9\")");
        }
        return call.arguments.at("kind") == "object" ? CodeKind::object_cell : CodeKind::values_cell;
    }
    // Where neither the code nor the workbook knows of Python cells, the rules of PY hold.
    const auto code = codec::utf16_of(call.arguments.at("code").get<std::string>());
    const bool calls_xl = calc::mentions_name(code, u"xl") &&
                          !calc::mentions_name(call.workbook.session().initialization_script(), u"xl");
    return !has_ranges && (calls_xl || has_python_cells(call.workbook.document())) ? CodeKind::values_cell
                                                                                   : CodeKind::formula_with_data;
}

void add_python_notes(Json& reply, const ToolCall& call, const calc::Block& block) {
    for (const auto& note : call.workbook.notes()) {
        if (!block.contains(block_at(call.workbook.document(), note.address).first)) {
            continue;
        }
        if (reply["python_notes"].size() == most_python_notes) {
            add_note(reply, "More cells have notes; describe_workbook lists them all.");
            return;
        }
        reply["python_notes"].push_back({{"cell", note.address}, {"text", shortened(note.text, 2 * brief_text)}});
    }
}

kernel::Names variables_of(const ToolCall& call, const calc::Formula& formula) {
    const auto text = calc::FormulaText::parse(formula.text);
    const auto cell = text.is_python_cell() ? calc::PythonCell::of(formula.text, text.calls.back()) : std::nullopt;
    if (!cell) {
        return {};
    }
    const auto reply = call.workbook.session().ask({.service = u"names", .text = cell->code}).result;
    const auto names = kernel::CodeNames::parse(reply);
    return names ? names->defines : kernel::Names();
}

} // namespace pyforcalc::chat
