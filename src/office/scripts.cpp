#include "office/scripts.hpp"

#include "kernel/settings.hpp"
#include "office/strings.hpp"
#include "office/user_properties.hpp"

#include <charconv>

namespace pyforcalc::calc {
namespace {

constexpr std::uint64_t scripts_version = 1;
constexpr std::string_view scripts_property = "PyForCalc.Scripts";
constexpr std::size_t script_part_length = longest_property - 5;

std::string script_part_name(std::size_t number) {
    return std::string(scripts_property) + "." + std::to_string(number);
}

[[noreturn]] void refuse_damaged_scripts(const std::string& name) {
    throw kernel::Refusal("The workbook's initialization script is damaged (document property " + name +
                          "); set the script again");
}

// Takes `name=number` and any space after it off the front.
std::optional<std::uint64_t> take_header_field(std::string_view& header, std::string_view name) {
    if (!header.starts_with(name) || !header.substr(name.size()).starts_with('=')) {
        return std::nullopt;
    }
    header.remove_prefix(name.size() + 1);
    std::uint64_t number = 0;
    const auto parsed = std::from_chars(header.data(), header.data() + header.size(), number);
    header.remove_prefix(parsed.ptr - header.data());
    header.remove_prefix(header.starts_with(' ') ? 1 : 0);
    return parsed.ec == std::errc{} ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> take_known_version(std::string_view& header) {
    const auto version = take_header_field(header, "version");
    if (version && *version > scripts_version) {
        throw kernel::Refusal("The workbook's scripts are stored in format " + std::to_string(*version) +
                              ", which needs a later version of Python for Calc");
    }
    return version;
}

// Printable ASCII only: XML holds no control characters, and .xlsx reads `_x0041_` as an escape of its own.
std::string escape_script(std::u16string_view script) {
    std::string escaped;
    for (std::size_t index = 0; index < script.size(); ++index) {
        const char16_t unit = script[index];
        if (unit == u'\n') {
            escaped += "\\n";
        } else if (unit >= u' ' && unit <= u'~' && unit != u'\\' && !script.substr(index).starts_with(u"_x")) {
            escaped += static_cast<char>(unit);
        } else {
            escaped += "\\u";
            for (int shift = 12; shift >= 0; shift -= 4) {
                escaped += std::string_view("0123456789abcdef")[(unit >> shift) & 15];
            }
        }
    }
    return escaped;
}

std::optional<std::u16string> unescape_script(std::string_view escaped) {
    std::u16string script;
    while (!escaped.empty()) {
        std::uint16_t unit = static_cast<unsigned char>(escaped.front());
        std::size_t length = 1;
        if (escaped.starts_with("\\n")) {
            unit = u'\n';
            length = 2;
        } else if (escaped.starts_with("\\u") && escaped.size() >= 6) {
            length = 6;
            if (const char* end = escaped.data() + length;
                std::from_chars(escaped.data() + 2, end, unit, 16).ptr != end) {
                return std::nullopt;
            }
        } else if (unit == u'\\' || unit > u'~') {
            return std::nullopt;
        }
        script += static_cast<char16_t>(unit);
        escaped.remove_prefix(length);
    }
    return script;
}

Scripts scripts_in(const StoredProperties& stored) {
    if (stored.empty()) {
        return {};
    }
    const std::string header_name(scripts_property);
    std::string_view header = stored.contains(header_name) ? stored.at(header_name) : std::string_view();
    const auto version = take_known_version(header);
    const auto shared = take_header_field(header, "shared");
    const auto length = take_header_field(header, "length");
    if (version != scripts_version || !shared || *shared > 1 || !length || !header.empty()) {
        refuse_damaged_scripts(header_name);
    }
    std::string escaped;
    for (std::size_t number = 1; escaped.size() < *length; ++number) {
        const auto part = stored.find(script_part_name(number));
        if (part == stored.end() || !part->second.starts_with('[') || !part->second.ends_with(']')) {
            refuse_damaged_scripts(script_part_name(number));
        }
        escaped.append(part->second, 1, part->second.size() - 2);
    }
    auto script = unescape_script(escaped);
    if (!script || escaped.size() != *length) {
        refuse_damaged_scripts(header_name);
    }
    return {.initialization = std::move(*script), .shared_namespace = *shared == 1};
}

} // namespace

Scripts read_scripts(const Reference<css::beans::XPropertySet>& document) {
    return document.is() ? scripts_in(stored_properties(document, scripts_property)) : Scripts{};
}

void write_scripts(const Reference<css::beans::XPropertySet>& document, const Scripts& scripts) {
    const auto stored = stored_properties(document, scripts_property);
    const std::string header_name(scripts_property);
    if (stored.contains(header_name)) {
        std::string_view header = stored.at(header_name);
        take_known_version(header);
    }
    StoredProperties wanted;
    if (scripts != Scripts{}) {
        const auto escaped = escape_script(scripts.initialization);
        wanted[header_name] = "version=" + std::to_string(scripts_version) +
                              " shared=" + (scripts.shared_namespace ? "1" : "0") +
                              " length=" + std::to_string(escaped.size());
        // The brackets keep a space at either end from being trimmed.
        for (std::size_t start = 0; start < escaped.size(); start += script_part_length) {
            wanted[script_part_name(start / script_part_length + 1)] =
                "[" + escaped.substr(start, script_part_length) + "]";
        }
    }
    store_properties(document, scripts_property, wanted);
}

} // namespace pyforcalc::calc
