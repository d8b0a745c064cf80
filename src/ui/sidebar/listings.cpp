#include "ui/sidebar/listings.hpp"

#include "ui/sidebar/cell_page.hpp"
#include "ui/sidebar/result_words.hpp"
#include "workbook/workbook.hpp"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

constexpr std::size_t most_listed = 500;
// More than these that are alike, as when a formula is filled down, share one line.
constexpr std::size_t most_listed_alike = 5;

template <typename Item>
struct Alike {
    const Item* first;
    std::vector<calc::Position> cells;
};

// One for each line, in the items' order. `cell_of` gives an optional position.
template <typename Item, typename KeyOf, typename CellOf>
std::vector<Alike<Item>> gather_alike(const std::vector<Item>& all, KeyOf key_of, CellOf cell_of) {
    std::map<std::invoke_result_t<KeyOf, const Item&>, std::vector<calc::Position>> cells_with_key;
    for (const auto& item : all) {
        if (const std::optional<calc::Position> cell = std::invoke(cell_of, item)) {
            cells_with_key[key_of(item)].push_back(*cell);
        }
    }
    std::vector<Alike<Item>> lines;
    for (const auto& item : all) {
        const std::optional<calc::Position> cell = std::invoke(cell_of, item);
        const auto& alike = cells_with_key[key_of(item)];
        if (!cell || alike.size() <= most_listed_alike) {
            lines.push_back({&item, cell ? std::vector{*cell} : std::vector<calc::Position>()});
        } else if (alike.front() == *cell) {
            lines.push_back({&item, alike});
        }
    }
    return lines;
}

template <typename Item, typename Describe>
void add_lines(Listing& listing, std::vector<Alike<Item>> lines, Describe describe) {
    for (auto& [first, cells] : lines) {
        if (listing.lines.size() == most_listed) {
            const auto cut = "; only " + std::to_string(most_listed) + " lines are listed";
            listing.count += listing.count.ends_with(cut) ? "" : cut;
            return;
        }
        listing.lines.push_back(describe(*first, cells));
        listing.lines.back().cells = std::move(cells);
    }
}

OUString place_in_words(const calc::Document& document, const std::vector<calc::Position>& cells) {
    return from_utf8(cells.empty()
                         ? "Script"
                         : document.name_of({.first = cells.front()}) +
                               (cells.size() > 1 ? " and " + std::to_string(cells.size() - 1) + " more" : ""));
}

std::string count_in_words(std::size_t all, std::initializer_list<std::pair<std::size_t, const char*>> parts) {
    auto words = all == 0 ? "None yet" : std::to_string(all) + " in all";
    for (const auto& [count, what] : parts) {
        words += count > 0 ? ", " + std::to_string(count) + " " + what : "";
    }
    return words;
}

// "DataFrame 5×2", as an object cell has it.
std::string type_in_words(const calc::Variable& variable) {
    auto words = variable.type.empty() ? "no value" : variable.type;
    for (const auto& length : variable.shape) {
        words += (&length == variable.shape.data() ? " " : "×") + std::to_string(length);
    }
    return words;
}

} // namespace

Listing listing_of_cells(const View& view, const CellSurvey::Findings& found) {
    const auto document = view.document();
    const bool is_calculating = view.workbook()->is_calculating();
    std::vector<CellSurvey::Cell> failed;
    std::vector<CellSurvey::Cell> waiting;
    for (const auto& cell : found.failed) {
        (is_calculating && is_waiting(view, cell.position) ? waiting : failed).push_back(cell);
    }
    const auto saved = view.workbook()->engine().saved_results();
    Listing listing{.count = count_in_words(found.failed.size() + found.noted.size() + found.others.size(),
                                            {{failed.size(), "failed"},
                                             {saved.size(), "with saved results"},
                                             {found.noted.size(), "with notes"},
                                             {waiting.size(), "waiting"}})};
    const auto key_of = [&](const CellSurvey::Cell& cell) {
        return std::tuple(cell.position.sheet, cell.likeness, saved.contains(cell.position));
    };
    for (const auto* cells : {&std::as_const(failed), &found.noted, &std::as_const(waiting), &found.others}) {
        add_lines(listing, gather_alike(*cells, key_of, &CellSurvey::Cell::position),
                  [&](const CellSurvey::Cell& cell, const auto& alike) {
                      const auto* state = saved.contains(cell.position) ? "Saved" : cells == &found.noted ? "Note" : "";
                      return Listing::Line{.text = place_in_words(document, alike) +
                                                   state_and_code_of(document, cell.position, state)};
                  });
    }
    return listing;
}

Listing listing_of_variables(const calc::Document& document, const std::vector<calc::Variable>& variables) {
    auto shown = variables;
    std::erase_if(shown, [](const auto& variable) { return variable.type == "module"; });
    const auto unknown = static_cast<std::size_t>(std::ranges::count(shown, "", &calc::Variable::type));
    Listing listing{.count = count_in_words(shown.size(), {{unknown, "not computed"}})};
    const auto key_of = [](const calc::Variable& variable) {
        return std::tuple(variable.cell.sheet, variable.name, type_in_words(variable));
    };
    add_lines(listing, gather_alike(shown, key_of, &calc::Variable::cell),
              [&](const calc::Variable& variable, const auto& alike) {
                  const auto columns = variable.columns.empty() ? "" : "  " + boost::join(variable.columns, ", ");
                  return Listing::Line{.text = cut_to(from_utf8(variable.name + "  " + type_in_words(variable)), 120) +
                                               "  " + place_in_words(document, alike) +
                                               cut_to(from_utf8(columns), 120)};
              });
    return listing;
}

Listing listing_of_functions(const calc::Document& document, const std::vector<calc::DefinedFunction>& functions) {
    auto shown = functions;
    const auto others = std::ranges::stable_partition(shown, &calc::DefinedFunction::is_for_formulas);
    Listing listing{.count = count_in_words(shown.size(), {{shown.size() - others.size(), "for formulas"}})};
    const auto key_of = [](const calc::DefinedFunction& function) { return function.name + function.signature; };
    add_lines(listing, gather_alike(shown, key_of, &calc::DefinedFunction::cell),
              [&](const calc::DefinedFunction& function, const auto& alike) {
                  const auto name = from_utf16(function.name);
                  const auto signature = cut_to(from_utf16(function.signature), 200);
                  if (!function.is_for_formulas) {
                      return Listing::Line{.text = name + signature + "  " + place_in_words(document, alike)};
                  }
                  const auto call = name.toAsciiUpperCase();
                  return Listing::Line{.text = "=" + call + signature, .call = call};
              });
    return listing;
}

} // namespace pyforcalc::ui
