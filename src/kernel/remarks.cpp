#include "kernel/remarks.hpp"

#include "codec/utf.hpp"

#include <boost/algorithm/string/split.hpp>

namespace pyforcalc::kernel {
namespace {

// Each has four fields, of which the last ones may be empty.
std::vector<std::vector<std::string>> lines_of(std::string_view text) {
    std::vector<std::vector<std::string>> lines;
    for (const auto& line : split_at(text, '\n')) {
        lines.emplace_back(split_at(line, '\t')).resize(4);
    }
    return lines;
}

} // namespace

std::vector<std::string> split_at(std::string_view text, char separator) {
    std::vector<std::string> parts;
    boost::split(parts, text, [&](char letter) { return letter == separator; });
    return parts;
}

Names names_in(std::string_view spaced) {
    const auto parts = split_at(spaced, ' ');
    Names names(parts.begin(), parts.end());
    names.erase("");
    return names;
}

Remarks Remarks::parse(std::string_view lines) {
    constexpr std::size_t most_notes = 8;
    constexpr std::size_t longest_note = 1000;
    Remarks remarks;
    for (const auto& fields : lines_of(lines)) {
        const auto& kind = fields[0];
        remarks.is_held |= kind == "held";
        remarks.is_object |= kind == "object";
        if (kind == "note" && remarks.notes.size() < most_notes) {
            remarks.notes.push_back(codec::utf8_of(codec::utf16_of(fields[1].substr(0, longest_note))));
        } else if (kind == "group") {
            remarks.groups.push_back({.names = names_in(fields[1]), .needs = names_in(fields[2])});
        } else if (kind == "reads" || kind == "peeks") {
            (kind == "reads" ? remarks.reads : remarks.peeks).merge(names_in(fields[1]));
        } else if (kind == "request") {
            remarks.request = fields[1];
        } else if (kind == "skips") {
            remarks.skips.merge(names_in(fields[1]));
        }
    }
    return remarks;
}

std::vector<ScriptFunction> ScriptFunction::parse_all(std::string_view lines) {
    std::vector<ScriptFunction> functions;
    for (const auto& fields : lines_of(lines)) {
        if (fields[0] == "function") {
            functions.push_back({.name = codec::utf16_of(fields[1]), .is_parallel = fields[2] == "1"});
            for (const char flag : fields[3]) {
                functions.back().number_parameters.push_back(flag == '1');
            }
        }
    }
    return functions;
}

std::optional<CodeNames> CodeNames::parse(const codec::Result& reply) {
    const auto* column = std::get_if<codec::Grid>(&reply);
    if (column == nullptr || column->shape().cells() % 3 != 2) {
        return std::nullopt;
    }
    const auto text_at = [&](std::size_t index) { return std::u16string(column->at(index).text); };
    CodeNames names{.code_before = text_at(1)};
    for (std::size_t index = 2; index < column->shape().cells(); index += 3) {
        names.references.push_back({text_at(index), text_at(index + 1), text_at(index + 2)});
    }
    for (const auto& fields : lines_of(codec::utf8_of(text_at(0)))) {
        names.hides |= fields[0] == "hides";
        names.calls_xl |= fields[0] == "xl";
        if (fields[0] == "effect") {
            names.effects.push_back({.function = fields[1], .condition = fields[2], .outcomes = names_in(fields[3])});
        }
        for (const auto& [kind, list] : {std::pair("reads", &names.reads),
                                         {"peeks", &names.peeks},
                                         {"binds", &names.binds},
                                         {"defines", &names.defines},
                                         {"changes", &names.changes}}) {
            if (fields[0] == kind) {
                list->merge(names_in(fields[1]));
            }
        }
    }
    return names;
}

} // namespace pyforcalc::kernel
