#include "cli/command_line.hpp"

#include "cli/failure.hpp"

#include <boost/algorithm/string/join.hpp>
#include <boost/program_options.hpp>

namespace pyforcalc::cli {
namespace {

namespace options = boost::program_options;

struct Option {
    enum class Takes : std::uint8_t { nothing, value, values };

    std::string names; // the long one first
    Takes takes;
    std::vector<std::string> commands;
};

std::vector<Option> known_options() {
    using enum Option::Takes;
    return {
        {"help,h", nothing, {}},
        {"version", nothing, {}},
        {"output,o", value, {"run", "script", "record", "code"}},
        {"sheet", value, {"run", "script"}},
        {"range", value, {"run", "script"}},
        {"set", values, {"run", "script"}},
        {"input", values, {"run", "script"}},
        {"separator", value, {"run", "script", "mcp"}},
        {"decimal", value, {"run", "script", "mcp"}},
        {"for-excel", nothing, {"run", "script"}},
        {"values", nothing, {"run", "script"}},
        {"create", nothing, {"mcp"}},
        {"trust", nothing, {"run", "script", "mcp", "record", "replay", "check", "code", "packages"}},
        {"force", nothing, {"code"}},
        {"yes", nothing, {"packages"}},
        {"read-only", nothing, {"mcp"}},
        {"compare", nothing, {"replay"}},
        {"against", value, {"replay"}},
        {"budget-strict", nothing, {"replay"}},
        {"tolerance", value, {"replay"}},
        {"json", nothing, {"replay", "check"}},
        {"context", nothing, {"check"}},
        {"lesson", value, {"card"}},
        {"tag", values, {"card"}},
        {"test", value, {"card"}},
        {"interpreter", value, {"doctor"}},
    };
}

options::options_description described_options() {
    options::options_description described;
    for (const auto& option : known_options()) {
        if (option.takes == Option::Takes::nothing) {
            described.add_options()(option.names.c_str(), "");
        } else if (option.takes == Option::Takes::value) {
            described.add_options()(option.names.c_str(), options::value<std::string>());
        } else {
            described.add_options()(option.names.c_str(), options::value<std::vector<std::string>>());
        }
    }
    return described;
}

} // namespace

void refuse_usage(const std::string& cause) {
    throw BadInput(cause + "\nTry `pyforcalc --help`.");
}

CommandLine::CommandLine(const std::vector<std::string>& arguments) {
    const auto described = described_options();
    // An abbreviation in someone's script would break when an option is added.
    const int style = options::command_line_style::default_style & ~options::command_line_style::allow_guessing;
    try {
        const auto parsed = options::command_line_parser(arguments).options(described).style(style).run();
        // Storing refuses an option that is given twice.
        options::variables_map stored;
        options::store(parsed, stored);
        for (const auto& option : parsed.options) {
            auto& values = option.string_key.empty() ? words_ : options_[option.string_key];
            values.insert(values.end(), option.value.begin(), option.value.end());
        }
    } catch (const options::error& error) {
        refuse_usage(error.what());
    }
}

std::optional<std::string> CommandLine::value(const std::string& option) const {
    const auto given = values(option);
    return given.empty() ? std::nullopt : std::optional(given.front());
}

std::vector<std::string> CommandLine::values(const std::string& option) const {
    return has(option) ? options_.at(option) : std::vector<std::string>();
}

void CommandLine::require_own_options() const {
    for (const auto& option : known_options()) {
        const auto name = option.names.substr(0, option.names.find(','));
        if (has(name) && std::ranges::count(option.commands, words_.front()) == 0) {
            refuse_usage("--" + name + " is for " + boost::join(option.commands, ", ") + "; not for " + words_.front());
        }
    }
}

void CommandLine::require_words(std::size_t fewest, std::size_t most, const std::string& what) const {
    if (const auto count = words_.size() - 1; count < fewest || count > most) {
        refuse_usage(words_.front() + " takes " + what + ", but got " + std::to_string(count));
    }
}

} // namespace pyforcalc::cli
