#include "engine/reference_writer.hpp"

#include "codec/cell_name.hpp"
#include "codec/utf.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

std::u16string cell_address(const Position& position, std::string_view dollar) {
    return codec::utf16_of(std::string(dollar) + codec::column_letters(position.column) + std::string(dollar) +
                           std::to_string(position.row + 1));
}

std::u16string spaced(const kernel::Names& names) {
    std::string text;
    for (const auto& name : names) {
        text += (text.empty() ? "" : " ") + name;
    }
    return codec::utf16_of(text);
}

// In the quotes that the user chose: inside an f-string, the others may be taken.
std::u16string marked_string(std::u16string_view source, const Mark& mark, std::u16string_view tail) {
    const char16_t quote = source.ends_with(u'"') ? u'"' : u'\'';
    auto text = quote + mark.text();
    for (const char16_t unit : tail) {
        text.append(unit == quote || unit == u'\\' ? 1 : 0, u'\\') += unit;
    }
    return text + quote;
}

} // namespace

KnownNames known_names(const Sheets& sheets, std::int32_t sheet) {
    KnownNames known{.sheets = sheets.sheet_names(), .tables = sheets.table_names()};
    known.own_sheet = known.sheets.at(sheet);
    for (const auto& [name, content, scope] : sheets.names()) {
        // Calc would repeat the call for each item of an inline array.
        if (!content.starts_with(u'{')) {
            const auto block = sheets.block_in(scope < 0 ? sheet : scope, name);
            known.names.push_back({.name = name,
                                   .sheet = scope < 0 ? u"" : known.sheets.at(scope),
                                   .is_range = block && content.find(u':') != std::u16string::npos});
        }
    }
    return known;
}

std::u16string own_address_at(const Position& position) {
    return cell_address(position, "");
}

std::optional<XlReference> ReferenceWriter::resolve(std::int32_t sheet, std::u16string_view text) {
    if (!known_names_.contains(sheet)) {
        known_names_[sheet] = known_names(sheets_, sheet);
    }
    auto reference = resolve_xl_reference(text, known_names_[sheet]);
    has_unresolved_ |= !reference;
    return reference;
}

PythonCell ReferenceWriter::with_references(const Position& position, const PythonCell& stored,
                                            const kernel::CodeNames& names) {
    PythonCell bound{.code = names.code_before, .is_object = stored.is_object, .own_address = own_address_at(position)};
    for (const auto& [source, value, code_after] : names.references) {
        std::optional<XlReference> reference;
        std::u16string_view tail = value;
        const auto mark = Mark::take(tail);
        if (!mark) {
            reference = resolve(position.sheet, value);
        } else if (mark->number <= stored.references.size()) {
            reference = {stored.references[mark->number - 1], mark->is_excel_style, std::u16string(tail)};
        }
        if (!reference) {
            // A mark without its argument must not come to stand for another's.
            bound.code += (mark ? u"'#REF!'" : source) + code_after;
            continue;
        }
        auto& arguments = bound.references;
        const auto number =
            static_cast<std::size_t>(std::ranges::find(arguments, reference->argument) - arguments.begin());
        if (number == arguments.size()) {
            arguments.push_back(reference->argument);
        }
        bound.code += marked_string(source, {number + 1, reference->is_excel_style}, reference->tail) + code_after;
    }
    return bound;
}

// The address is fixed, so that a copy of the reader starts out with the same source.
PythonCell::Link ReferenceWriter::link(const Position& source, const Position& reader,
                                       const kernel::Names& names) const {
    const auto name = codec::utf16_of(sheets_.name_of({.first = source}));
    const auto sheet = source.sheet == reader.sheet ? u"" : u'$' + name.substr(0, name.rfind(u'.') + 1);
    return {.address = sheet + cell_address(source, "$"), .names = spaced(names)};
}

} // namespace pyforcalc::engine
