#include "audit/compare.hpp"

#include <set>

namespace pyforcalc::audit {
namespace {

// Within a result. The ends are exclusive.
struct Patch {
    std::size_t top = 0;
    std::size_t bottom = 0;
    std::size_t left = 0;
    std::size_t right = 0;
};

const Json& value_in(const Json& rows, std::size_t row, std::size_t column) {
    static const Json absent{{"absent", true}};
    return row < rows.size() && column < rows[row].size() ? rows[row][column] : absent;
}

Json values_in(const Json& rows, const Patch& patch) {
    auto values = Json::array();
    for (auto row = patch.top; row < patch.bottom; ++row) {
        auto& line = values.emplace_back(Json::array());
        for (auto column = patch.left; column < patch.right; ++column) {
            line.push_back(value_in(rows, row, column));
        }
    }
    return values;
}

std::string range_of(const codec::CellName& first, const Patch& patch) {
    const auto corner = [&](std::size_t down, std::size_t across) {
        return codec::column_letters(first.column + static_cast<std::int32_t>(across)) +
               std::to_string(first.row + down + 1);
    };
    const auto start = corner(patch.top, patch.left);
    const auto end = corner(patch.bottom - 1, patch.right - 1);
    return first.sheet + "." + start + (end == start ? "" : ":" + end);
}

Json whole_result(const RecordedCell& cell) {
    const Patch all{.bottom = cell.result.size(), .right = cell.result[0].size()};
    return {{"cell", cell.address}, {"range", range_of(cell.name, all)}, {"values", cell.result}};
}

Json differing_entries(const std::map<std::string, Json>& a, const std::map<std::string, Json>& b) {
    std::map<std::string, std::pair<Json, Json>> both;
    for (const auto& [name, value] : a) {
        both[name].first = value;
    }
    for (const auto& [name, value] : b) {
        both[name].second = value;
    }
    auto differing = Json::array();
    for (const auto& [name, values] : both) {
        if (values.first != values.second) {
            differing.push_back({{"name", name}, {"a", values.first}, {"b", values.second}});
        }
    }
    return differing;
}

class ValueComparison {
public:
    explicit ValueComparison(double tolerance) : tolerance_(tolerance) {}

    [[nodiscard]] std::size_t tolerated() const { return tolerated_; }

    // Runs of changed values in a row, each joined to the one above if it has the same columns.
    std::vector<Patch> changes(const Json& a, const Json& b) {
        std::vector<Patch> patches;
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> latest_by_columns;
        const auto columns = std::max(a[0].size(), b[0].size());
        for (std::size_t row = 0; row < std::max(a.size(), b.size()); ++row) {
            for (std::size_t column = 0; column < columns; ++column) {
                const auto left = column;
                while (column < columns && !agree(value_in(a, row, column), value_in(b, row, column))) {
                    ++column;
                }
                if (column == left) {
                    continue;
                }
                const auto [latest, is_new] = latest_by_columns.try_emplace({left, column});
                if (is_new || patches[latest->second].bottom != row) {
                    latest->second = patches.size();
                    patches.push_back({.top = row, .left = left, .right = column});
                }
                patches[latest->second].bottom = row + 1;
            }
        }
        return patches;
    }

private:
    bool agree(const Json& a, const Json& b) {
        if (!a.is_number() || !b.is_number()) {
            return a == b;
        }
        const double distance = std::abs(a.get<double>() - b.get<double>());
        tolerated_ += distance > 0 && distance <= tolerance_ ? 1 : 0;
        return distance <= tolerance_;
    }

    double tolerance_;
    std::size_t tolerated_ = 0;
};

} // namespace

Json compare(const Record& a, const Record& b, const CompareOptions& options) {
    std::map<std::string_view, const RecordedCell*> unmatched;
    for (const auto& cell : b.cells) {
        unmatched[cell.address] = &cell;
    }
    const bool is_identical = a.sha256 == b.sha256;
    ValueComparison comparison(options.tolerance);
    auto only_in_a = Json::array();
    auto only_in_b = Json::array();
    auto changed = Json::array();
    auto failed_in_both = Json::array();
    std::size_t handles = 0;
    for (const auto& cell : a.cells) {
        const auto match = unmatched.extract(cell.address);
        if (match.empty()) {
            only_in_a.push_back(whole_result(cell));
            continue;
        }
        const auto& other = *match.mapped();
        handles += cell.result[0][0].contains("handle") ? 1 : 0;
        if (cell.has_failed && other.has_failed) {
            failed_in_both.push_back(cell.address);
        }
        for (const auto& patch : is_identical ? std::vector<Patch>() : comparison.changes(cell.result, other.result)) {
            changed.push_back({{"cell", cell.address},
                               {"range", range_of(cell.name, patch)},
                               {"a", values_in(cell.result, patch)},
                               {"b", values_in(other.result, patch)}});
        }
    }
    for (const auto& cell : b.cells) {
        if (unmatched.contains(cell.address)) {
            only_in_b.push_back(whole_result(cell));
        }
    }

    // Other limits are no failure by themselves, and so must not hide a changed answer.
    const auto limits = differing_entries(a.limits, b.limits);
    const bool diverges = !only_in_a.empty() || !only_in_b.empty() || !changed.empty();
    const bool is_mismatch = !limits.empty() && (options.is_budget_strict || !diverges);
    const char* by_values = diverges ? "DIVERGED" : "EQUIVALENT";
    Json report{{"verdict", is_mismatch ? "BUDGET_MISMATCH" : by_values},
                {"identical", is_identical},
                {"values_agree", !diverges},
                {"cells_compared", a.cells.size() - only_in_a.size()},
                {"handles", handles},
                {"within_tolerance", comparison.tolerated()},
                {"failed_in_both", failed_in_both},
                {"limits", limits}};
    report["only_in_a"] = std::move(only_in_a);
    report["only_in_b"] = std::move(only_in_b);
    report["changed"] = std::move(changed);
    report["versions"] = differing_entries(a.versions, b.versions);
    return report;
}

} // namespace pyforcalc::audit
