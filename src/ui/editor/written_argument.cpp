#include "ui/editor/written_argument.hpp"

#include "edit/formula_parser.hpp"
#include "formula/argument_text.hpp"

namespace pyforcalc::ui::editor {

WrittenArgument::WrittenArgument(const calc::Document& document, std::u16string_view text,
                                 const calc::Position& formula) {
    using Token = calc::TokenKind;
    std::u16string prefix; // the file and the sheet before an address
    for (const auto& token : calc::tokens_of(text)) {
        auto& part = parts_.emplace_back(Part{.text = std::u16string(token.text)});
        if (token.kind == Token::cell || token.kind == Token::range) {
            if (const auto block = block_meant_by(document, prefix + part.text, formula)) {
                part.cells.emplace(document, *block);
            }
        } else if (token.kind == Token::function) {
            const auto* own = calc::own_function_typed_as(token.text);
            part.text = own != nullptr ? own->api_name : token.text;
        }
        if (token.kind == Token::file || token.kind == Token::sheet) {
            prefix += part.text;
        } else {
            prefix.clear();
        }
    }
}

std::u16string WrittenArgument::now() const {
    std::u16string text;
    for (const auto& part : parts_) {
        const auto block = part.cells ? part.cells->now() : std::nullopt;
        text += !part.cells ? part.text : block ? address_moved_to(part.text, *block) : u"#REF!";
    }
    return text;
}

std::optional<std::string> WrittenArgument::fault(const calc::Document& document, const calc::Position& formula) const {
    const auto text = now();
    if (calc::without_spaces(text).empty()) {
        return "it is empty. Type it, or remove it";
    }
    if (const auto length = calc::argument_length(text); length < text.size()) {
        return text[length] == u';' ? "it holds several arguments. Press New for each" : "it has a ) too many";
    }
    // Calc would close it at the formula's end, and so take in the arguments after it.
    if (calc::argument_length(text + u";") > text.size()) {
        return "it lacks a closing bracket or quote";
    }
    return error_of([&] { std::ignore = calc::FormulaParser(document, calc::Reach::anywhere).parse(text, formula); });
}

} // namespace pyforcalc::ui::editor
