#pragma once

// Failure cards: one for each distinct failure of a cell or an anchor. docs/reference/check.md lists their fields.

#include "audit/canonical_json.hpp"

#include <set>
#include <vector>

namespace pyforcalc::audit {

struct Failure {
    std::string trigger; // "cell", "anchor" or "script"
    std::string subject; // the cell or the function
    std::string anchor{};
    std::string observed;
    std::string expected;
    std::string code;
};

// What one check saw.
struct Observations {
    std::vector<Failure> failures{};
    // These say nothing of a card, so theirs stay open.
    std::set<std::pair<std::string, std::string>> anchors_not_run{}; // function and description
    std::set<std::string> cells_without_value{};
    std::set<std::string> codes_without_value{};
    bool has_run_script = true;
};

inline constexpr std::size_t most_new_cards = 50;

// Opens, reopens and resolves cards, and keeps their number bounded. Returns how many distinct failures got none.
std::size_t update_cards(Json& cards, const Observations& seen, const std::string& now);

bool is_card(const Json& card);

// Its cell or function.
std::string subject_of(const Json& card);

} // namespace pyforcalc::audit
