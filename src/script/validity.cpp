#include "script/operations.hpp"

#include "formula/literals.hpp"

#include <com/sun/star/sheet/ConditionOperator.hpp>
#include <com/sun/star/sheet/ValidationAlertStyle.hpp>
#include <com/sun/star/sheet/ValidationType.hpp>
#include <com/sun/star/sheet/XMultiFormulaTokens.hpp>
#include <com/sun/star/sheet/XSheetCondition.hpp>

namespace pyforcalc::script {
namespace {

OUString list_of_choices(const Json& choices) {
    constexpr std::size_t most_choices = 500;
    constexpr sal_Int32 longest_choice = 255;
    std::u16string list;
    for (const auto& choice : choices) {
        const auto text = from_utf8(choice.is_number() ? choice.dump() : choice.get<std::string>());
        if (choices.size() > most_choices || text.getLength() > longest_choice) {
            throw std::invalid_argument(
                "A list takes 500 choices of 255 characters. Put more in cells, and give their range");
        }
        list += (list.empty() ? u"" : u";") + (choice.is_number() ? to_utf16(text) : as_string(view_of(text)));
    }
    return from_utf16(list);
}

Json set_validity(const Operation& operation) {
    namespace sheet = css::sheet;
    const auto block = operation.block();
    const auto rule = as<sheet::XSheetCondition>(property_of(operation.document().cell(block.first), "Validation"));
    const auto type = operation.number("type", sheet::ValidationType_ANY, sheet::ValidationType_CUSTOM);
    set_property(rule, "Type", Any(static_cast<sheet::ValidationType>(type)));
    rule->setOperator(static_cast<sheet::ConditionOperator>(
        operation.number("operator", sheet::ConditionOperator_NONE, sheet::ConditionOperator_FORMULA)));
    rule->setSourcePosition(address_of(block.first));
    rule->setFormula1({});
    rule->setFormula2({});
    for (const auto& [key, index] : {std::pair("first", 0), {"second", 1}}) {
        const auto tokens = operation.has(key) ? operation.step.parse(view_of(operation.text(key)), block.first).tokens
                                               : Sequence<sheet::FormulaToken>();
        as<sheet::XMultiFormulaTokens>(rule)->setTokens(index, tokens);
    }
    if (operation.has("choices")) {
        rule->setFormula1(list_of_choices(operation.request["choices"]));
    }
    set_property(rule, "ErrorAlertStyle", Any(sheet::ValidationAlertStyle_STOP));
    set_property(rule, "ShowErrorMessage", Any(type != sheet::ValidationType_ANY));
    set_property(rule, "ErrorTitle", Any(OUString()));
    set_property(rule, "ErrorMessage", Any(operation.text("error")));
    set_property(rule, "ShowInputMessage", Any(operation.has("help")));
    set_property(rule, "InputMessage", Any(operation.text("help")));
    operation.begin_change("validity", block);
    set_property(operation.document().range(block), "Validation", Any(rule));
    return {};
}

Json read_validity(const Operation& operation) {
    const auto rule =
        as<css::sheet::XSheetCondition>(property_of(operation.document().cell(operation.block().first), "Validation"));
    return {{"type", enum_number(property_of(rule, "Type"))},
            {"operator", static_cast<int>(rule->getOperator())},
            {"first", to_utf8(rule->getFormula1())},
            {"second", to_utf8(rule->getFormula2())}};
}

} // namespace

Operations validity_operations() {
    return {{"set_validity", set_validity}, {"validity", read_validity}};
}

} // namespace pyforcalc::script
