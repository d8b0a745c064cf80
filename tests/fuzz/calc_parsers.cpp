// The parsers of the code that runs inside Calc. Sources are included, to reach their private functions.

#include "files/csv_field.cpp"
#include "files/file_scan.cpp"
#include "formula/argument_text.cpp"
#include "formula/foreign_names.cpp"
#include "formula/formula_display.cpp"
#include "formula/formula_text.cpp"
#include "formula/function_calls.cpp"
#include "formula/functions.cpp"
#include "formula/lexer.cpp"
#include "formula/literals.cpp"
#include "formula/spelling.cpp"
#include "fuzz/parser.hpp"
#include "generated/source.hpp"
#include "office/number_types.cpp"
#include "office/pictures/label.cpp"
#include "office/scripts.cpp"

#include <sstream>

namespace pyforcalc::fuzz {
namespace {

using namespace calc;

const Parser lexer("formula_lexer", {R"(=F ($'a''b'.A1:$c.$B$2;'f'#$S.A:A;{1.5E-3|"a"""};t[[x]];#REF!))"},
                   [](std::string_view bytes) {
                       const auto text = units_of(bytes);
                       std::u16string joined;
                       for (const auto& token : tokens_of(text)) {
                           expect(!token.text.empty() && token.begin == joined.size());
                           joined += token.text;
                       }
                       expect(joined == text);
                   });

const Parser formula_text(
    "formula_text",
    {R"(=SUM(ORG.PYFORCALC.ADDIN.OBJECT("a""b";{1;2};'c('.A1)))", R"(=ORG.PYFORCALC.ADDIN.PY("a";NOW()))",
     R"(=IF(ORG.PYFORCALC.ADDIN.PY($A$1   )>="";ORG.PYFORCALC.ADDIN.TEXTS();ORG.PYFORCALC.ADDIN.NUMBERS()))"},
    [](std::string_view bytes) {
        const auto text = units_of(bytes);
        expect(as_written(text).size() <= text.size());
        const auto parsed = FormulaText::parse(text);
        expect(parsed.calls_us == calls_python(text));
        for (const auto& call : parsed.calls) {
            expect(call.begin < call.end && call.end <= text.size());
            literal_of(call.code_argument);
            for (const auto argument : arguments_of(text, call)) {
                number_of(argument);
                inside_typed(argument);
            }
            with_call_split(text, call);
        }
        for (int style = 0; style < 4 && parsed.is_one_call; ++style) {
            const auto& call = parsed.calls.back();
            const auto again = FormulaText::parse(restyled(text, call, style % 2 == 1, style >= 2));
            expect(again.is_one_call && again.calls.back().code_argument == call.code_argument);
            expect(again.calls.back().has_spill_mark == (style % 2 == 1));
            expect(again.calls.back().is_split == (style >= 2));
        }
    });

const Parser spelling("formula_spelling", {R"(=IF(a!A1,'b''c'!A:A,{1,"a""";2,3})&#N/A&true&"_x0041_")"},
                      [](std::string_view bytes) {
                          const auto text = units_of(bytes);
                          expect(literal_of(literal_for(text)) == text);
                          allowing<std::invalid_argument>(
                              [&] { spell_for_calc(text, [](std::u16string_view name) { return name == u"a"; }); });
                      });

const Parser names("import_names",
                   {R"(=py ("a";PY.RANGE('py('.A1)))", "=org.extension.writeragent.pythonfunction.py()"},
                   [](std::string_view bytes) {
                       const auto text = units_of(bytes);
                       const auto calls = foreign_calls(text);
                       for (const auto& call : calls) {
                           is_whole_formula(text, call);
                       }
                       expect(foreign_calls(with_own_names(text, calls)).empty());
                       calls_other_python(text);
                       has_python_word(bytes);
                   });

const Parser label("pictures_label", {"Python picture (1 2 3 4 5 6 7 8 9) 2"}, [](std::string_view bytes) {
    const auto name = from_utf16(units_of(bytes));
    expect(code_digest(view_of(name)) >= 0);
    if (const auto read = PictureLabel::read(name, 0)) {
        expect(PictureLabel::read(read->name(), 0).value().name() == read->name());
    }
});

const Parser format("format_codes", {R"([RED][HH]:MM\;"a;";@)"}, [](std::string_view bytes) {
    const auto code = units_of(bytes);
    counts_elapsed_time(code);
    const auto end = find_format_sign(code, u';');
    expect(end == code.size() || code.at(end) == u';');
});

// The first line is the header, and each other one a part.
const Parser
    scripts("scripts_property", {"version=1 shared=1 length=9\n[a\\n\\u0]\n[0e9]"}, [](std::string_view bytes) {
        StoredProperties stored;
        std::istringstream lines{std::string(bytes)};
        for (std::string line; std::getline(lines, line);) {
            stored.emplace(stored.empty() ? std::string(scripts_property) : script_part_name(stored.size()), line);
        }
        allowing<kernel::Refusal>([&] { scripts_in(stored); });
        expect(unescape_script(escape_script(units_of(bytes))) == units_of(bytes));
    });

const Parser csv("csv_fields", {"a,\"b\" and more"}, [](std::string_view bytes) {
    if (const auto field = csv_text(std::string(bytes)); field.starts_with('"')) {
        expect(field.ends_with('"') && field.size() == bytes.size() + 2 + std::ranges::count(bytes, '"'));
    } else {
        expect(field == bytes && field.find_first_of(",\"\r\n") == std::string::npos);
    }
    generated::Source source(bytes);
    const auto number = std::bit_cast<double>(source.bits(8));
    const std::chrono::sys_days null_date(std::chrono::days(static_cast<std::int16_t>(source.bits(2))));
    expect(std::isnan(number) ||
           std::strtod(csv_number(number, CsvNumberKind::plain, null_date).c_str(), nullptr) == number);
    expect(!csv_number(number, static_cast<CsvNumberKind>(source.below(5)), null_date).empty());
});

} // namespace
} // namespace pyforcalc::fuzz
