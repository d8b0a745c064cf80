#include "code_file/file_text.hpp"

#include "code_file/body.hpp"
#include "code_file/title.hpp"
#include "codec/utf.hpp"
#include "platform/files.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

namespace pyforcalc::code_file {
namespace {

constexpr std::int32_t format_version = 1;
constexpr std::array<std::string_view, 4> kind_names{"values", "object", "PY", "text"};
constexpr std::int32_t most_newlines = 1 << 24;

using Attributes = nlohmann::json::object_t;

std::string header_of(const Section& section, const Body& body, bool is_first) {
    std::string header = "# %% " + title_of(section.place);
    const auto add = [&](bool is_needed, const std::string& name, const nlohmann::json& value) {
        header += is_needed ? ' ' + name + '=' + value.dump() : "";
    };
    const auto call = section.place ? section.place->call : 0;
    add(is_first, "pyforcalc", format_version);
    add(call > 0, "call", call + 1);
    add(section.content.kind != Kind::values, "kind", kind_names.at(static_cast<std::size_t>(section.content.kind)));
    add(body.newlines > 0, "newlines", body.newlines);
    add(body.is_crlf, "crlf", true);
    add(body.is_escaped, "escaped", true);
    add(!section.base.empty(), "base", section.base);
    add(section.id != 0, "id", section.id);
    return header;
}

// What follows the mark, if the line starts a section.
std::optional<std::string> header_in(std::string_view line) {
    const auto mark = line.starts_with('#') ? line.find_first_not_of(" \t", 1) : std::string::npos;
    if (mark == std::string::npos || !line.substr(mark).starts_with("%%")) {
        return std::nullopt;
    }
    return boost::trim_copy(std::string(line.substr(mark + 2)), std::locale::classic());
}

// Each is name=JSON, as Jupytext writes them.
Attributes attributes_in(const std::string& text) {
    Attributes attributes;
    std::istringstream stream(text);
    for (std::string name; std::getline(stream >> std::ws, name, '=');) {
        try {
            stream >> attributes[name];
        } catch (const nlohmann::json::exception&) {
            throw BadCodeFile("after the cell there can only be settings such as kind=\"object\", but there is " +
                              name);
        }
    }
    return attributes;
}

template <typename Value>
Value attribute(const Attributes& attributes, const std::string& name, const Value& usual) {
    const auto found = attributes.find(name);
    try {
        return found == attributes.end() ? usual : found->second.get<Value>();
    } catch (const nlohmann::json::exception&) {
        throw BadCodeFile(name + " has a value of the wrong type");
    }
}

std::int32_t count_in(const Attributes& attributes, const std::string& name, std::int32_t least, std::int32_t most) {
    const auto count = attribute<double>(attributes, name, least);
    if (count < least || count > most || count != std::floor(count)) {
        throw BadCodeFile(name + " must be a whole number from " + std::to_string(least) + " to " +
                          std::to_string(most));
    }
    return static_cast<std::int32_t>(count);
}

void check_version(const Attributes& attributes) {
    const auto version = count_in(attributes, "pyforcalc", 0, INT32_MAX);
    if (version == 0) {
        throw BadCodeFile("the first \"# %%\" line lacks pyforcalc=1, so the file isn't a workbook's exported code");
    }
    if (version > format_version) {
        throw BadCodeFile("the file is in format " + std::to_string(version) +
                          ", which needs a later version of Python for Calc");
    }
}

Kind kind_in(const Attributes& attributes) {
    const auto name = attribute<std::string>(attributes, "kind", "values");
    const auto* found = std::ranges::find(kind_names, name);
    if (found == kind_names.end()) {
        throw BadCodeFile(R"(kind must be "values", "object", "PY" or "text")");
    }
    return static_cast<Kind>(found - kind_names.begin());
}

class SectionReader {
public:
    void take(std::string_view line, std::size_t number) {
        if (codec::utf8_of(codec::utf16_of(line)) != line || line.find('\0') != std::string::npos) {
            throw BadCodeFile("it isn't UTF-8. Save the file in that encoding");
        }
        if (const auto header = header_in(line)) {
            start_section(*header, number);
        } else if (!bodies_.empty()) {
            bodies_.back().lines.append(line) += '\n';
        } else if (line == "# ---") {
            is_in_jupytext_header_ = !is_in_jupytext_header_;
        } else if (!(is_in_jupytext_header_ && line.starts_with('#')) &&
                   line.find_first_not_of(" \t") != std::string::npos) {
            throw BadCodeFile("it stands before the first \"# %%\" line, so it belongs to no cell");
        }
    }

    std::vector<Section> finish() {
        if (sections_.empty()) {
            throw BadCodeFile("it has no \"# %%\" line, so it isn't a workbook's exported code");
        }
        for (std::size_t index = 0; index < sections_.size(); ++index) {
            sections_[index].content.code = bodies_[index].code();
        }
        return std::move(sections_);
    }

private:
    void start_section(const std::string& header, std::size_t number) {
        const auto equals = header.find('=');
        const auto title_end = equals == std::string::npos ? header.size() : header.rfind(' ', equals) + 1;
        const auto attributes = attributes_in(header.substr(title_end));
        if (sections_.empty()) {
            check_version(attributes);
        }
        Section section{.place = place_titled(boost::trim_copy(header.substr(0, title_end), std::locale::classic())),
                        .base = attribute<std::string>(attributes, "base", ""),
                        .id = count_in(attributes, "id", 0, INT32_MAX),
                        .line = number};
        if (section.place) {
            section.place->call = count_in(attributes, "call", 1, INT16_MAX) - 1;
            section.content.kind = kind_in(attributes);
        }
        sections_.push_back(std::move(section));
        bodies_.push_back({.newlines = count_in(attributes, "newlines", 0, newlines_left_),
                           .is_crlf = attribute(attributes, "crlf", false),
                           .is_escaped = attribute(attributes, "escaped", false)});
        newlines_left_ -= bodies_.back().newlines;
    }

    std::vector<Section> sections_;
    std::vector<Body> bodies_; // one for each section
    std::int32_t newlines_left_ = most_newlines;
    bool is_in_jupytext_header_ = false;
};

} // namespace

std::string text_of(const std::vector<Section>& sections) {
    std::string text;
    for (const auto& section : sections) {
        const auto body = Body::of(section.content.code);
        const bool is_first = text.empty();
        text.append(is_first ? "" : "\n").append(header_of(section, body, is_first)) += '\n';
        text.append(body.lines) += body.lines.empty() ? "" : "\n";
    }
    return text;
}

std::vector<Section> sections_in(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    SectionReader reader;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const auto line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
        try {
            reader.take(line, number);
        } catch (const BadCodeFile& fault) {
            throw BadCodeFile("line " + std::to_string(number) + ": " + fault.what());
        }
    }
    return reader.finish();
}

std::string read_code_file(const std::filesystem::path& file) {
    constexpr std::size_t most_megabytes = 32;
    std::string text;
    try {
        const auto opened = platform::open_ordinary_file(file);
        std::array<char, 1 << 16> buffer{};
        while (const auto count = platform::read_from_file(opened, std::as_writable_bytes(std::span(buffer)))) {
            if (text.append(buffer.data(), count).size() > most_megabytes << 20) {
                throw std::runtime_error("it is larger than " + std::to_string(most_megabytes) + " MB");
            }
        }
    } catch (const std::runtime_error& fault) {
        throw BadCodeFile(fault.what());
    }
    return text;
}

} // namespace pyforcalc::code_file
