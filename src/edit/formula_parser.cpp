#include "edit/formula_parser.hpp"

#include "formula/functions.hpp"
#include "formula/spelling.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/AddressConvention.hpp>
#include <com/sun/star/sheet/ExternalReference.hpp>
#include <com/sun/star/sheet/FormulaLanguage.hpp>
#include <com/sun/star/sheet/FormulaMapGroup.hpp>
#include <com/sun/star/sheet/FormulaMapGroupSpecialOffset.hpp>
#include <com/sun/star/sheet/XFormulaOpCodeMapper.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>

#include <set>

namespace pyforcalc::calc {
namespace {

using Role = FormulaParser::Role;

// Calc stops reading at 8,192.
constexpr sal_Int32 most_tokens = 8000;

[[noreturn]] void refuse_way_out(const std::string& what) {
    throw std::invalid_argument(what + " can reach outside the workbook, which needs the user's --trust");
}

OUString name_in(const css::sheet::FormulaToken& token) {
    OUString name;
    token.Data >>= name;
    return name;
}

// Calc's parser only splits a formula up. It finds a wrong order once the formula is in a cell.
class OrderCheck {
public:
    void add(Role role) {
        if (role == Role::space) {
            return;
        }
        if (last_ == Role::function && role != Role::open) {
            throw std::invalid_argument("a function's name needs brackets after it");
        }
        switch (role) {
        case Role::open:
            expect_operand(true);
            are_calls_.push_back(last_ == Role::function);
            break;
        case Role::close:
            if (are_calls_.empty()) {
                throw std::invalid_argument("it has a closing bracket too many");
            }
            expect_operand(last_ == Role::open && are_calls_.back());
            are_calls_.pop_back();
            break;
        case Role::separator:
            if (are_calls_.empty() || !are_calls_.back()) {
                throw std::invalid_argument("a comma or semicolon stands outside a function. Write decimals as 1.5");
            }
            expect_operand(false);
            break;
        case Role::sign:
            break;
        case Role::infix:
        case Role::postfix:
            expect_operand(false);
            break;
        default:
            expect_operand(true);
        }
        last_ = role == Role::add_in ? Role::function : role;
    }

    void finish() { add(Role::postfix); }

private:
    [[nodiscard]] bool needs_operand() const {
        return last_ != Role::value && last_ != Role::operand && last_ != Role::close && last_ != Role::postfix;
    }

    void expect_operand(bool is_one) const {
        if (needs_operand() != is_one) {
            throw std::invalid_argument(is_one ? "an operator is missing between two values" : "a value is missing");
        }
    }

    std::vector<bool> are_calls_; // for each open bracket
    Role last_ = Role::prefix;
};

} // namespace

FormulaParser::FormulaParser(const Document& document, Reach reach)
    : document_(document), reach_(reach),
      parser_(document.create<css::sheet::XFormulaParser>("com.sun.star.sheet.FormulaParser")) {
    const auto options = as<css::beans::XPropertySet>(parser_);
    options->setPropertyValue("CompileEnglish", Any(true));
    options->setPropertyValue("FormulaConvention", Any(css::sheet::AddressConvention::OOO));
    options->setPropertyValue("IgnoreLeadingSpaces", Any(false));
    learn_codes();
}

void FormulaParser::learn_codes() {
    namespace group = css::sheet::FormulaMapGroup;
    namespace special = css::sheet::FormulaMapGroupSpecialOffset;
    const auto mapper = document_.create<css::sheet::XFormulaOpCodeMapper>("com.sun.star.sheet.FormulaOpCodeMapper");
    const auto each = [&](sal_Int32 kind, const auto& learn) {
        const auto entries = mapper->getAvailableMappings(css::sheet::FormulaLanguage::ENGLISH, kind);
        for (sal_Int32 index = 0; index < entries.getLength(); ++index) {
            learn(index, to_utf8(entries[index].Name), entries[index].Token);
        }
    };
    const std::map<sal_Int32, Role> specials{{special::PUSH, Role::value},       {special::EXTERNAL, Role::add_in},
                                             {special::NAME, Role::operand},     {special::MISSING, Role::operand},
                                             {special::DB_AREA, Role::operand},  {special::SPACES, Role::space},
                                             {special::WHITESPACE, Role::space}, {special::MACRO, Role::function}};
    each(group::SPECIAL, [&](sal_Int32 index, const std::string&, const auto& token) {
        roles_[token.OpCode] = specials.contains(index) ? specials.at(index) : Role::unknown;
        if (index == special::MACRO) {
            ways_out_[token.OpCode] = "a macro";
        }
    });
    each(group::SEPARATORS, [&](sal_Int32, const std::string& name, const auto& token) {
        const std::map<std::string, Role> brackets{{"(", Role::open}, {")", Role::close}};
        roles_[token.OpCode] = brackets.contains(name) ? brackets.at(name) : Role::separator;
    });
    each(group::ARRAY_SEPARATORS,
         [&](sal_Int32, const std::string&, const auto& token) { roles_[token.OpCode] = Role::unknown; });
    each(group::UNARY_OPERATORS, [&](sal_Int32, const std::string& name, const auto& token) {
        roles_[token.OpCode] = name == "%" ? Role::postfix : Role::prefix;
    });
    each(group::BINARY_OPERATORS, [&](sal_Int32, const std::string& name, const auto& token) {
        roles_[token.OpCode] = name == "+" || name == "-" ? Role::sign : Role::infix;
    });
    const std::set<std::string> ways_out{"DDE", "HYPERLINK", "INDIRECT", "WEBSERVICE"};
    each(group::FUNCTIONS, [&](sal_Int32, const std::string& name, const auto& token) {
        if (role_of(token) == Role::add_in) {
            add_ins_[name_in(token).toAsciiLowerCase()] = token;
        } else if (ways_out.contains(name)) {
            ways_out_[token.OpCode] = name;
        }
    });
}

ParsedFormula FormulaParser::parse(std::u16string_view formula, const Position& position) const {
    const auto spelled = spell_for_calc(formula, [&](std::u16string_view name) {
        return as<css::sheet::XSpreadsheetDocument>(document_.model())->getSheets()->hasByName(from_utf16(name)) != 0;
    });
    // Parsing alone would link to the file.
    if (spelled.names_other_file && reach_ == Reach::workbook) {
        refuse_way_out("a reference to another file");
    }
    ParsedFormula parsed{
        .tokens = parser_->parseFormula(from_utf16(spelled.text),
                                        {static_cast<sal_Int16>(position.sheet), position.column, position.row})};
    if (parsed.tokens.getLength() > most_tokens) {
        throw std::invalid_argument("it has more parts than Calc allows in one formula. Shorten or divide it");
    }
    OrderCheck order;
    for (auto& token : std::span(parsed.tokens.getArray(), parsed.tokens.getLength())) {
        resolve_name(token);
        check_reach(token);
        const auto role = role_of(token);
        if (role == Role::value && !token.Data.hasValue()) {
            throw std::invalid_argument("it holds a value that can't be written");
        }
        if (role == Role::add_in && name_in(token).startsWith("org.pyforcalc.")) {
            parsed.calls_us = true;
            parsed.runs_python |= own_function(view_of(name_in(token))) != &own::spill;
        }
        order.add(role);
    }
    order.finish();
    return parsed;
}

Role FormulaParser::role_of(const css::sheet::FormulaToken& token) const {
    const auto found = roles_.find(token.OpCode);
    return found == roles_.end() ? Role::function : found->second;
}

// This parser knows an add-in's function only by the name that people type.
void FormulaParser::resolve_name(css::sheet::FormulaToken& token) const {
    if (role_of(token) != Role::unknown) {
        return;
    }
    const auto name = name_in(token);
    const auto found = add_ins_.find(name.toAsciiLowerCase());
    if (found == add_ins_.end()) {
        constexpr std::size_t most_shown = 80;
        throw std::invalid_argument("Calc knows no function, name or reference \"" +
                                    to_utf8(from_utf16(view_of(name).substr(0, most_shown))) +
                                    "\". Use English functions, and references such as Sheet1.A1:B2");
    }
    token = found->second;
}

void FormulaParser::check_reach(const css::sheet::FormulaToken& token) const {
    if (reach_ == Reach::anywhere) {
        return;
    }
    if (const auto found = ways_out_.find(token.OpCode); found != ways_out_.end()) {
        refuse_way_out(found->second);
    }
    if (token.Data.has<css::sheet::ExternalReference>()) {
        refuse_way_out("a reference to another file");
    }
    const auto name = name_in(token);
    if (role_of(token) == Role::add_in && !name.startsWith("org.pyforcalc.AddIn.") &&
        !name.startsWith("com.sun.star.sheet.addin.")) {
        refuse_way_out("another extension's function, " + to_utf8(name) + ",");
    }
}

} // namespace pyforcalc::calc
