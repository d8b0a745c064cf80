#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::cli {

// Throws BadInput, and points to the help.
[[noreturn]] void refuse_usage(const std::string& cause);

class CommandLine {
public:
    // Refuses an unknown option. Options may stand anywhere among the words.
    explicit CommandLine(const std::vector<std::string>& arguments);

    // The command first.
    [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
    [[nodiscard]] bool has(const std::string& option) const { return options_.contains(option); }
    [[nodiscard]] std::optional<std::string> value(const std::string& option) const;
    [[nodiscard]] std::vector<std::string> values(const std::string& option) const;

    // Refuses an option that belongs to other commands.
    void require_own_options() const;
    // Refuses another number of words after the command. `what` is such as "one workbook".
    void require_words(std::size_t fewest, std::size_t most, const std::string& what) const;

private:
    std::vector<std::string> words_;
    std::map<std::string, std::vector<std::string>> options_;
};

} // namespace pyforcalc::cli
