#include "chat/tools/formula_json.hpp"

#include "formula/formula_display.hpp"
#include "office/strings.hpp"

namespace pyforcalc::chat {

Json formula_json(const calc::Document& document, const calc::Formula& formula, TextWindow window) {
    Json entry{{"cell", document.name_of({.first = formula.block.first})},
               {"formula", text_json(calc::as_written(formula.text), window)}};
    if (formula.is_array) {
        entry[calc::is_spill(formula) ? "spill" : "array"] = document.name_of(formula.block);
    }
    return entry;
}

} // namespace pyforcalc::chat
