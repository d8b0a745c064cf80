#include "excel/read/py_call.hpp"

#include "codec/utf.hpp"
#include "excel/read/placeholders.hpp"

#include <algorithm>
#include <span>

namespace pyforcalc::excel {
namespace {

constexpr std::u16string_view py_function = u"_xlfn._xlws.PY";

// Nothing unless the whole text is one call of the function.
std::optional<std::vector<std::u16string>> arguments_of_call(std::u16string_view text, std::u16string_view function) {
    using formula::TokenKind;
    const auto tokens = formula::tokens_without_spaces(text);
    if (tokens.size() < 3 || tokens[0].kind != TokenKind::function ||
        !formula::is_same_name(tokens[0].text, function)) {
        return std::nullopt;
    }
    std::vector<std::u16string> arguments;
    auto start = tokens[1].end();
    int depth = 1;
    for (const auto& token : std::span(tokens).subspan(2)) {
        depth += token.kind == TokenKind::open || token.kind == TokenKind::array_open ? 1 : 0;
        depth -= token.kind == TokenKind::close || token.kind == TokenKind::array_close ? 1 : 0;
        if (depth == 0 || (depth == 1 && token.text == u",")) {
            arguments.emplace_back(formula::without_spaces(text.substr(start, token.begin - start)));
            start = token.end();
        }
        if (depth == 0) {
            return &token == &tokens.back() ? std::optional(arguments) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<std::u16string> query_id_in(std::u16string_view argument) {
    const auto inside = arguments_of_call(argument, u"_xlfn.PQSOURCE");
    return inside && inside->size() == 1 ? formula::literal_of(inside->front()) : std::nullopt;
}

// As people write it for xl.
std::u16string xl_text_of(std::u16string_view argument) {
    if (const auto inside = arguments_of_call(argument, u"_xlfn.ANCHORARRAY"); inside && inside->size() == 1) {
        return inside->front() + u'#';
    }
    // The file has Sales[] for a table's name alone, and may have [0]! before a name of this workbook.
    constexpr std::u16string_view own_file = u"[0]!";
    std::u16string text(argument.substr(argument.starts_with(own_file) ? own_file.size() : 0));
    return text.ends_with(u"[]") ? text.insert(text.size() - 1, u"#Data") : text;
}

std::u16string python_string(std::u16string_view value, char16_t quote) {
    std::u16string text(1, quote);
    for (const char16_t unit : value) {
        if (unit == u'\n' || unit == u'\r') {
            text += unit == u'\n' ? u"\\n" : u"\\r";
        } else {
            text.append(unit == quote || unit == u'\\' ? 1 : 0, u'\\') += unit;
        }
    }
    return text + quote;
}

class CallConverter {
public:
    CallConverter(const PyCall& call, const formula::KnownNames& known, const Queries& queries)
        : call_(call), known_(known), queries_(queries), converted_{.cell = {.is_object = call.is_object}} {}

    ConvertedCall convert(std::u16string_view script) && {
        // A script can name one long argument very often.
        constexpr std::size_t most_uses = 1000;
        auto& code = converted_.cell.code;
        std::size_t done = 0;
        std::size_t uses = 0;
        for (const auto& place : placeholders_in(script)) {
            if (place.argument >= call_.references.size() || ++uses > most_uses) {
                note_flaw("its code names a reference that its formula lacks");
                continue;
            }
            const auto& argument = call_.references[place.argument];
            code += script.substr(done, place.begin - done);
            done = place.end;
            if (!place.is_given_to_xl) {
                note_flaw("its code uses " + codec::utf8_of(argument) + " outside xl()");
                code += python_string(argument, place.quote);
            } else if (const auto id = query_id_in(argument)) {
                code += query_arguments(*id, place.quote);
                done += name_headers(script.substr(done));
            } else {
                code += python_string(marked(xl_text_of(argument)).value_or(argument), place.quote);
            }
        }
        code += script.substr(done);
        return std::move(converted_);
    }

private:
    void note_flaw(const std::string& flaw) {
        if (converted_.flaw.empty()) {
            converted_.flaw = flaw;
        }
    }

    std::optional<std::u16string> marked(const std::u16string& text) {
        auto& references = converted_.cell.references;
        const auto reference = formula::resolve_xl_reference(text, known_);
        // One place is kept for a link.
        if (!reference || references.size() + 1 >= formula::most_references_and_links) {
            note_flaw(reference
                          ? "it reads more ranges than a Python cell can"
                          : "it reads " + codec::utf8_of(text) + ", which is no range, table or name of this workbook");
            return std::nullopt;
        }
        const auto index =
            static_cast<std::size_t>(std::ranges::find(references, reference->argument) - references.begin());
        if (index == references.size()) {
            references.push_back(reference->argument);
        }
        return formula::Mark{.number = index + 1, .is_excel_style = reference->is_excel_style}.text() + reference->tail;
    }

    std::u16string query_arguments(const std::u16string& id, char16_t quote) {
        const auto found = queries_.find(query_key(id));
        const auto query = found != queries_.end() ? found->second : Query{.name = id};
        const auto table = query.table.empty() ? std::nullopt : marked(query.table + u"[#All]");
        if (!table) {
            note_flaw("it reads the query " + codec::utf8_of(query.name) +
                      ", whose rows aren't in the file. In Excel, load the query into a table");
        }
        return python_string(table.value_or(u"query:" + query.name), quote) + u", query=" + python_string(id, quote);
    }

    // After `query=`, the argument in xl(..., True) needs its name. Gives the length of what it has taken from `rest`.
    std::size_t name_headers(std::u16string_view rest) {
        const auto text = formula::without_spaces(rest);
        const auto value = text.starts_with(u',') ? formula::without_spaces(text.substr(1)) : u"";
        if (!value.starts_with(u"True") && !value.starts_with(u"False")) {
            return 0;
        }
        converted_.cell.code += u", headers=";
        return static_cast<std::size_t>(value.data() - rest.data());
    }

    const PyCall& call_;
    const formula::KnownNames& known_;
    const Queries& queries_;
    ConvertedCall converted_;
};

} // namespace

bool calls_excel_python(std::u16string_view text) {
    return text.find(u'_') != std::u16string_view::npos &&
           std::ranges::any_of(formula::tokens_of(text), [](const formula::Token& token) {
               return token.kind == formula::TokenKind::function && formula::is_same_name(token.text, py_function);
           });
}

std::optional<PyCall> PyCall::parse(std::u16string_view text) {
    const auto arguments = arguments_of_call(text, py_function);
    if (!arguments || arguments->size() < 2) {
        return std::nullopt;
    }
    const auto script = index_in(codec::utf8_of((*arguments)[0]));
    const auto& type = (*arguments)[1];
    if (!script || (type != u"0" && type != u"1")) {
        return std::nullopt;
    }
    return PyCall{
        .script = *script, .is_object = type == u"1", .references = {arguments->begin() + 2, arguments->end()}};
}

bool PyCall::reads_a_query() const {
    return std::ranges::any_of(references, [](const auto& argument) { return query_id_in(argument).has_value(); });
}

ConvertedCall convert_call(const PyCall& call, std::u16string_view script, const formula::KnownNames& known,
                           const Queries& queries) {
    return CallConverter(call, known, queries).convert(script);
}

} // namespace pyforcalc::excel
