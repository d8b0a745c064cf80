#include "engine/linker.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {
namespace {

constexpr const char* random_state = "<random>";

using CellOfName = std::map<std::string, std::size_t>;

const kernel::NameGroup* group_with(const LinkedCode& cell, const std::string& name) {
    if (cell.last_run == nullptr) {
        return nullptr;
    }
    const auto& groups = cell.last_run->groups;
    const auto found = std::ranges::find_if(groups, [&](const auto& group) { return group.names.contains(name); });
    return found == groups.end() ? nullptr : &*found;
}

kernel::Names names_written_by(const LinkedCode& cell) {
    auto names = cell.names->binds;
    names.insert(cell.names->changes.begin(), cell.names->changes.end());
    for (const auto& group : cell.last_run != nullptr ? cell.last_run->groups : std::vector<kernel::NameGroup>()) {
        names.insert(group.names.begin(), group.names.end());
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
std::vector<std::size_t> way_between(const std::vector<Links>& links, std::size_t start, std::size_t goal) {
    std::map<std::size_t, std::size_t> reached_from{{start, start}};
    for (std::vector pending{start}; !pending.empty() && !reached_from.contains(goal);) {
        const auto cell = pending.back();
        pending.pop_back();
        for (const auto source : std::views::keys(links[cell].names_from)) {
            if (reached_from.emplace(source, cell).second) {
                pending.push_back(source);
            }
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

} // namespace

std::vector<Links> link_cells(std::span<const LinkedCode> cells) {
    CellOfName last_definers;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        for (const auto& name : cells[index].gives_names ? cells[index].names->defines : kernel::Names()) {
            last_definers[name] = index;
        }
    }
    std::vector<Links> links;
    CellOfName last_writers;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        links.push_back(NameSearch(cells, index, last_writers, last_definers).links());
        for (const auto& name : cells[index].gives_names ? names_written_by(cells[index]) : kernel::Names()) {
            last_writers[name] = index;
        }
    }
    open_circles(links);
    return links;
}

} // namespace pyforcalc::engine
