#include "files/excel_import/kept_scripts.hpp"

#include "codec/utf.hpp"
#include "office/user_properties.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

// The value of PyForCalc.Unconverted is "version=1". Those of PyForCalc.Unconverted.1 and on, each in brackets, join to
// a JSON list of [number, code, table, ...].
namespace pyforcalc::calc {
namespace {

constexpr const char* kept_property = "PyForCalc.Unconverted";
constexpr const char* kept_version = "version=1";
constexpr std::size_t kept_part_length = longest_property - 5;
// The office takes ever longer to add a property.
constexpr std::size_t most_kept_text = 1'000'000;

std::string kept_part_name(std::size_t number) {
    return std::string(kept_property) + "." + std::to_string(number);
}

} // namespace

KeptScripts read_kept_scripts(const Document& document) {
    auto stored = stored_properties(document.model(), kept_property);
    if (stored[kept_property] != kept_version) {
        return {};
    }
    std::string text;
    for (std::size_t number = 1; stored[kept_part_name(number)].size() >= 2; ++number) {
        const auto& part = stored[kept_part_name(number)];
        text.append(part, 1, part.size() - 2);
    }
    KeptScripts scripts;
    const auto damage = error_of([&] {
        for (const auto& entry : nlohmann::json::parse(text)) {
            auto& script = scripts[entry.at(0).get<std::size_t>()];
            script.code = codec::utf16_of(entry.at(1).get<std::string>());
            for (std::size_t index = 2; index < entry.size(); ++index) {
                script.tables.push_back(codec::utf16_of(entry[index].get<std::string>()));
            }
        }
    });
    return damage ? KeptScripts() : scripts;
}

bool write_kept_scripts(const Document& document, const KeptScripts& scripts) {
    std::string text;
    bool has_all = true;
    for (const auto& [number, script] : scripts) {
        auto entry = nlohmann::json::array({number, codec::utf8_of(script.code)});
        for (const auto& table : script.tables) {
            entry.push_back(codec::utf8_of(table));
        }
        // An .xlsx file reads _x0041_ as an escape of its own.
        const auto item = boost::replace_all_copy(entry.dump(-1, ' ', true), "_x", "\\u005fx");
        if (text.size() + item.size() <= most_kept_text) {
            text += (text.empty() ? "[" : ",") + item;
        } else {
            has_all = false;
        }
    }
    StoredProperties wanted;
    if (!text.empty()) {
        text += ']';
        wanted.emplace(kept_property, kept_version);
    }
    // The brackets keep a space at either end from being trimmed.
    for (std::size_t start = 0; start < text.size(); start += kept_part_length) {
        wanted[kept_part_name(start / kept_part_length + 1)] = "[" + text.substr(start, kept_part_length) + "]";
    }
    store_properties(document.model(), kept_property, wanted);
    return has_all;
}

} // namespace pyforcalc::calc
