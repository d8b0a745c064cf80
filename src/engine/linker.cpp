#include "engine/linker.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {
namespace {

constexpr const char* random_state = "<random>";
constexpr const char* settings = "<settings>";

using CellOfName = std::map<std::string, std::size_t>;

const kernel::NameGroup* group_with(const LinkedCode& cell, const std::string& name) {
    if (cell.last_run == nullptr) {
        return nullptr;
    }
    const auto& groups = cell.last_run->groups;
    const auto found = std::ranges::find_if(groups, [&](const auto& group) { return group.names.contains(name); });
    return found == groups.end() ? nullptr : &*found;
}

bool has_computed(const LinkedCode& cell) {
    return cell.last_run != nullptr && !cell.last_run->has_failed;
}

kernel::Names without_skipped(kernel::Names names, const LinkedCode& cell) {
    std::erase_if(names, [&](const auto& name) { return has_computed(cell) && cell.last_run->skips.contains(name); });
    return names;
}

// What the functions of all cells may change. Where several have one name, each of them counts.
class Effects {
public:
    explicit Effects(std::span<const LinkedCode> cells) {
        std::set<const kernel::CodeNames*> seen;
        for (const auto& cell : cells) {
            if (!seen.insert(cell.names).second) {
                continue;
            }
            for (const auto& effect : cell.names->effects) {
                if (!effect.function.empty()) {
                    of_function_.emplace(effect.function, &effect);
                }
            }
        }
    }

    // The names that the code may change, by itself or through functions.
    [[nodiscard]] kernel::Names changed_by(const kernel::CodeNames& code) const {
        std::vector<const Effect*> pending;
        for (const auto& effect : code.effects) {
            if (effect.function.empty()) {
                pending.push_back(&effect);
            }
        }
        auto outcomes = code.changes;
        EffectsByName awaiting_condition;
        while (!pending.empty()) {
            const auto* effect = pending.back();
            pending.pop_back();
            if (!effect->condition.empty() && !outcomes.contains(effect->condition)) {
                awaiting_condition.emplace(effect->condition, effect);
                continue;
            }
            for (const auto& outcome : effect->outcomes) {
                if (outcomes.insert(outcome).second) {
                    add_effects(pending, of_function_, outcome);
                    add_effects(pending, awaiting_condition, outcome);
                }
            }
        }
        // Those with brackets are calls and parameters.
        std::erase_if(outcomes, [](const auto& outcome) { return outcome.ends_with(')'); });
        return outcomes;
    }

private:
    using Effect = kernel::CodeNames::Effect;
    using EffectsByName = std::multimap<std::string, const Effect*>;

    static void add_effects(std::vector<const Effect*>& pending, const EffectsByName& effects,
                            const std::string& name) {
        for (auto [next, end] = effects.equal_range(name); next != end; ++next) {
            pending.push_back(next->second);
        }
    }

    EffectsByName of_function_;
};

kernel::Names names_written_by(const LinkedCode& cell, std::span<const LinkedCode> cells, const Effects& effects,
                               const CellOfName& last_writers) {
    auto names = without_skipped(cell.names->binds, cell);
    names.insert(cell.names->changes.begin(), cell.names->changes.end());
    if (has_computed(cell)) {
        for (const auto& group : cell.last_run->groups) {
            names.insert(group.names.begin(), group.names.end());
        }
        return names;
    }
    // No run shows what it changes. Its readers must fail with it, and not go on with the unchanged value.
    for (const auto& name : effects.changed_by(*cell.names)) {
        names.insert(name);
        const auto source = last_writers.find(name);
        const auto* group = source != last_writers.end() ? group_with(cells[source->second], name) : nullptr;
        for (const auto& alias : group != nullptr ? group->names : kernel::Names()) {
            if (const auto writer = last_writers.find(alias);
                writer != last_writers.end() && writer->second == source->second) {
                names.insert(alias);
            }
        }
    }
    return names;
}

// Finds the links of one cell.
class NameSearch {
public:
    NameSearch(std::span<const LinkedCode> cells, std::size_t own, const CellOfName& last_writers,
               const CellOfName& last_definers)
        : cells_(cells), own_(own), last_writers_(last_writers), last_definers_(last_definers) {}

    Links links() && {
        const auto& cell = cells_[own_];
        want_all(cell.names->reads);
        want_all(cell.names->peeks);
        if (cell.last_run != nullptr) {
            want_all(cell.last_run->peeks);
        }
        if (reads(random_state)) {
            want(random_state);
        }
        if (cell.names->hides) {
            want_every_name();
        }
        while (!unexplored_.empty()) {
            const auto [name, source] = std::move(unexplored_.back());
            unexplored_.pop_back();
            want_what_goes_with(name, source);
        }
        return std::move(links_);
    }

private:
    // Only such a name can come from a later cell.
    [[nodiscard]] bool reads(const std::string& name) const {
        const auto& cell = cells_[own_];
        return cell.names->reads.contains(name) || (cell.last_run != nullptr && cell.last_run->reads.contains(name));
    }

    [[nodiscard]] std::optional<std::size_t> source_of(const std::string& name) const {
        if (const auto earlier = last_writers_.find(name); earlier != last_writers_.end()) {
            return earlier->second;
        }
        const auto later = reads(name) ? last_definers_.find(name) : last_definers_.end();
        return later != last_definers_.end() && later->second > own_ ? std::optional(later->second) : std::nullopt;
    }

    void want(const std::string& name) {
        if (const auto source = source_of(name); source && links_.names_from[*source].insert(name).second) {
            unexplored_.emplace_back(name, *source);
        } else if (!source && reads(name) && name != random_state) {
            links_.undefined.insert(name);
        }
    }

    void want_all(const kernel::Names& names) {
        for (const auto& name : names) {
            name == "*" ? want_every_name() : want(name);
        }
    }

    void want_every_name() {
        for (const auto& name : std::views::keys(last_writers_)) {
            want(name);
        }
    }

    void want_what_goes_with(const std::string& name, std::size_t source) {
        const auto* group = group_with(cells_[source], name);
        if (group == nullptr || !explored_.insert(group).second) {
            return;
        }
        for (const auto& other : group->names) {
            if (source_of(other) == source) {
                want(other);
            }
        }
        want_all(group->needs);
    }

    std::span<const LinkedCode> cells_;
    std::size_t own_;
    const CellOfName& last_writers_;
    const CellOfName& last_definers_;
    std::vector<std::pair<std::string, std::size_t>> unexplored_;
    std::set<const kernel::NameGroup*> explored_;
    Links links_;
};

// The cells from `start` up to `goal`, each linked to the next. Empty if there is no such way.
// What `cells` read with xl counts like a link, if they are given.
std::vector<std::size_t> way_between(const std::vector<Links>& links, std::size_t start, std::size_t goal,
                                     std::span<const LinkedCode> cells = {}) {
    std::map<std::size_t, std::size_t> reached_from{{start, start}};
    for (std::vector pending{start}; !pending.empty() && !reached_from.contains(goal);) {
        const auto cell = pending.back();
        pending.pop_back();
        const auto reach = [&](std::size_t source) {
            if (reached_from.emplace(source, cell).second) {
                pending.push_back(source);
            }
        };
        std::ranges::for_each(std::views::keys(links[cell].names_from), reach);
        if (!cells.empty()) {
            std::ranges::for_each(cells[cell].referred, reach);
        }
    }
    std::vector<std::size_t> way;
    for (auto cell = goal; reached_from.contains(goal) && cell != start; cell = reached_from.at(cell)) {
        way.push_back(reached_from.at(cell));
    }
    std::ranges::reverse(way);
    return way;
}

// Only a link to a later cell can close one. Without that link its cell gets a NameError, and the others fail with it.
void open_circles(std::vector<Links>& links) {
    for (std::size_t cell = 0; cell < links.size(); ++cell) {
        auto& sources = links[cell].names_from;
        for (auto later = sources.upper_bound(cell); later != sources.end();) {
            const auto way = way_between(links, later->first, cell);
            if (way.empty()) {
                ++later;
                continue;
            }
            for (const auto& name : later->second) {
                links[cell].circles[name] = way;
            }
            later = sources.erase(later);
        }
    }
}

// Every cell takes the settings unasked, so they must close no circle: a cell does without those of a cell that needs
// it.
// One that has settings of its own can't, or the later cells would lose the others.
void link_settings(std::vector<Links>& links, std::span<const LinkedCode> cells, const std::set<std::size_t>& setters) {
    std::size_t last_needed_early = 0;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const auto is_free = [&](std::size_t setter) {
            return setter < cell && (cell > last_needed_early || setters.contains(cell) ||
                                     way_between(links, setter, cell, cells).empty());
        };
        const auto latest_first = std::views::reverse(setters);
        if (const auto setter = std::ranges::find_if(latest_first, is_free); setter != latest_first.end()) {
            links[cell].names_from[*setter].insert(settings);
        }
        for (const auto source : std::views::keys(links[cell].names_from)) {
            last_needed_early = std::max(last_needed_early, source);
        }
        for (const auto source : cells[cell].referred) {
            last_needed_early = std::max(last_needed_early, source);
        }
    }
}

} // namespace

bool has_settings(std::span<const LinkedCode> cells) {
    return std::ranges::any_of(cells, [](const LinkedCode& cell) {
        const auto sets_any = [](const auto& effect) { return effect.outcomes.contains(settings); };
        return group_with(cell, settings) != nullptr || std::ranges::any_of(cell.names->effects, sets_any);
    });
}

std::vector<Links> link_cells(std::span<const LinkedCode> cells) {
    CellOfName last_definers;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const auto& cell = cells[index];
        for (const auto& name : cell.gives_names ? without_skipped(cell.names->defines, cell) : kernel::Names()) {
            last_definers[name] = index;
        }
    }
    const Effects effects(cells);
    std::vector<Links> links;
    CellOfName last_writers;
    std::set<std::size_t> setters;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        links.push_back(NameSearch(cells, index, last_writers, last_definers).links());
        const auto& cell = cells[index];
        auto written = cell.gives_names ? names_written_by(cell, cells, effects, last_writers) : kernel::Names();
        if (written.erase(settings) != 0) {
            setters.insert(index);
        }
        for (const auto& name : written) {
            last_writers[name] = index;
        }
    }
    open_circles(links);
    link_settings(links, cells, setters);
    return links;
}

} // namespace pyforcalc::engine
