#pragma once

#include "office/document.hpp"

#include <com/sun/star/sheet/FormulaToken.hpp>
#include <com/sun/star/sheet/XFormulaParser.hpp>

#include <map>

namespace pyforcalc::calc {

struct ParsedFormula {
    Sequence<css::sheet::FormulaToken> tokens;
    bool runs_python = false;
    bool calls_us = false; // PY.SPILL does, and runs no code
};

// Whether a formula may use Calc's own ways to other files, the network, macros and other extensions.
enum class Reach : std::uint8_t { workbook, anywhere };

// Checks English formulas without entering or computing them, the same in every locale.
class FormulaParser {
public:
    FormulaParser(const Document& document, Reach reach);

    // Throws std::invalid_argument, with just the cause.
    [[nodiscard]] ParsedFormula parse(std::u16string_view formula, const Position& position) const;

    enum class Role : std::uint8_t {
        function,
        add_in,
        value,
        operand,
        space,
        prefix,
        sign,
        infix,
        postfix,
        open,
        close,
        separator,
        unknown
    };

private:
    void learn_codes();
    [[nodiscard]] Role role_of(const css::sheet::FormulaToken& token) const;
    void resolve_name(css::sheet::FormulaToken& token) const;
    void check_reach(const css::sheet::FormulaToken& token) const;

    const Document& document_;
    Reach reach_;
    Reference<css::sheet::XFormulaParser> parser_;
    std::map<sal_Int32, Role> roles_;                      // by operation code; any other is a function
    std::map<sal_Int32, std::string> ways_out_;            // likewise
    std::map<OUString, css::sheet::FormulaToken> add_ins_; // by the name that files hold, in lower case
};

} // namespace pyforcalc::calc
