#include "environment/script_block.hpp"

#include <algorithm>
#include <optional>

#include <boost/algorithm/string/trim.hpp>

// It asserts things of its input that it goes on to report as errors.
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace pyforcalc::environment {
namespace {

constexpr std::size_t most_requirements = 100;
constexpr std::size_t most_block_bytes = 8000;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

[[noreturn]] void refuse_block(const std::string& cause) {
    throw BadRequirements("The list of packages in the initialization script can't be used: " + cause + ".");
}

struct ScriptLine {
    std::size_t start = 0;
    std::string_view text; // without its ending

    [[nodiscard]] bool is(std::string_view marker) const {
        return text.substr(0, text.find_last_not_of(" \t") + 1) == marker;
    }
    [[nodiscard]] bool is_in_comment() const { return text == "#" || text.starts_with("# "); }
};

std::size_t start_of_text(std::string_view script) {
    return script.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::vector<ScriptLine> script_lines(std::string_view script) {
    std::vector<ScriptLine> lines;
    for (auto start = start_of_text(script); start < script.size();) {
        const auto end = std::min(script.find_first_of("\r\n", start), script.size());
        lines.push_back({start, script.substr(start, end - start)});
        start = end + (script.substr(end).starts_with("\r\n") ? 2 : 1);
    }
    return lines;
}

struct ScriptBlock {
    std::vector<ScriptLine> lines; // after the opening one, up to and with the closing one
    toml::table table;

    // Null if it has none.
    [[nodiscard]] const toml::array* dependencies() const {
        const auto* node = table.get("dependencies");
        if (node != nullptr && !node->is_array()) {
            refuse_block(R"(dependencies must be a list, like ["pandas"])");
        }
        return node != nullptr ? node->as_array() : nullptr;
    }
};

std::optional<ScriptBlock> block_in(std::string_view script) {
    const auto lines = script_lines(script);
    const auto opens = [](const ScriptLine& line) { return line.is("# /// script"); };
    const auto opening = std::ranges::find_if(lines, opens);
    if (opening == lines.end()) {
        return std::nullopt;
    }
    if (std::any_of(opening + 1, lines.end(), opens)) {
        refuse_block("it has more than one \"# /// script\" line");
    }
    ScriptBlock block{{opening + 1, std::find_if_not(opening, lines.end(), std::mem_fn(&ScriptLine::is_in_comment))},
                      {}};
    while (!block.lines.empty() && !block.lines.back().is("# ///")) {
        block.lines.pop_back();
    }
    if (block.lines.empty()) {
        refuse_block(R"(each of its lines must start with "# ", and the last must be "# ///")");
    }
    if (block.lines.back().start - block.lines.front().start > most_block_bytes) {
        refuse_block("it is longer than " + std::to_string(most_block_bytes) + " bytes");
    }
    // A blank in place of each "#" keeps the columns.
    std::string content;
    for (auto line = block.lines.begin(); line + 1 != block.lines.end(); ++line) {
        content.append(" ").append(line->text.substr(1)).append("\n");
    }
    try {
        block.table = toml::parse(content);
    } catch (const toml::parse_error& error) {
        refuse_block("line " + std::to_string(opening - lines.begin() + 1 + error.source().begin.line) +
                     " isn't TOML (" + std::string(error.description()) + ")");
    }
    return block;
}

Requirements listed_in(const std::optional<ScriptBlock>& block) {
    const auto* dependencies = block ? block->dependencies() : nullptr;
    if (dependencies == nullptr) {
        return {};
    }
    if (dependencies->size() > most_requirements) {
        refuse_block("it has more than " + std::to_string(most_requirements) + " entries");
    }
    Requirements listed;
    for (const auto& entry : *dependencies) {
        if (!entry.is_string()) {
            refuse_block("each of the dependencies must be text in quotes");
        }
        try {
            listed.push_back(checked_requirement(entry.as_string()->get()));
        } catch (const BadRequirements& fault) {
            refuse_block(fault.what());
        }
    }
    std::ranges::sort(listed);
    listed.erase(std::ranges::unique(listed).begin(), listed.end());
    return listed;
}

} // namespace

Requirements requirements_in(std::string_view script) {
    return listed_in(block_in(script));
}

std::string with_requirements(std::string_view script, const Requirements& more) {
    const auto block = block_in(script);
    const std::string newline = script.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    auto listed = listed_in(block);
    std::string as_lines;
    std::string in_a_line;
    for (const auto& text : more) {
        const auto requirement = checked_requirement(text);
        if (std::ranges::count(listed, name_in(requirement), name_in) == 0) {
            listed.push_back(requirement);
            as_lines.append("#   \"").append(requirement).append("\",").append(newline);
            in_a_line.append(in_a_line.empty() ? "\"" : ", \"").append(requirement).append("\"");
        }
    }
    std::string changed(script);
    if (as_lines.empty()) {
        return changed;
    }
    const auto whole_list = "# dependencies = [" + newline + as_lines + "# ]" + newline;
    if (!block) {
        return changed.insert(start_of_text(script), "# /// script" + newline + whole_list + "# ///" + newline);
    }
    const auto* dependencies = block->dependencies();
    if (dependencies == nullptr) {
        return changed.insert(block->lines.front().start, whole_list);
    }
    const auto bracket = dependencies->source().begin;
    const auto& line = block->lines.at(bracket.line - 1);
    const auto rest = boost::trim_copy(std::string(line.text.substr(bracket.column)), std::locale::classic());
    if (rest.empty() || rest.starts_with('#')) {
        return changed.insert(block->lines.at(bracket.line).start, as_lines);
    }
    return changed.insert(line.start + bracket.column, in_a_line + (dependencies->empty() ? "" : ", "));
}

} // namespace pyforcalc::environment
