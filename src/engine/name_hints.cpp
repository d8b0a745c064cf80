#include "engine/name_hints.hpp"

#include "codec/utf.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

std::string name_error_for(const std::string& name) {
    return "NameError: name '" + name + "'";
}

} // namespace

void NameHints::find(const std::vector<Cell>& cells, const std::vector<Links>& links) {
    note_copied_sources(cells, links);
    hints_.clear();
    const auto address_of = [&](const Position& cell) { return parts_.sheets.name_of({.first = cell}); };
    std::map<std::string, std::optional<Position>> setters;
    for (std::size_t index = 0; index < links.size(); ++index) {
        const auto& position = cells[index].position;
        for (const auto& [name, way] : links[index].circles) {
            auto hint = "The cells are in a circle: " + address_of(position) + " takes " + name + " from ";
            for (const auto cell : way) {
                hint += address_of(cells[cell].position) + ", which needs ";
            }
            hints_[position][name_error_for(name)] = hint + address_of(position);
        }
        for (const auto& name : links[index].undefined) {
            if (!setters.contains(name)) {
                setters[name] = plain_formula_that_sets(name);
            }
            if (const auto setter = setters[name]; setter && setter != position) {
                hints_[position][name_error_for(name)] =
                    address_of(*setter) + " sets it, but only a formula that is one PY.CELL shares its names";
            }
        }
    }
}

// A backup of a sheet reads its own cells, and the last one in order would feed the report with no sign of that.
void NameHints::note_copied_sources(const std::vector<Cell>& cells, const std::vector<Links>& links) {
    notes_.clear();
    std::map<const kernel::CodeNames*, Position> first_with_code;
    for (const auto& [position, names] : cells) {
        first_with_code.try_emplace(names, position);
    }
    for (std::size_t index = 0; index < links.size(); ++index) {
        const auto& reader = cells[index].position;
        for (const auto& [source, taken] : links[index].names_from) {
            const auto& [copy, names] = cells[source];
            const auto& first = first_with_code.at(names);
            const auto name = std::ranges::find_first_of(taken, names->defines);
            if (!names->references.empty() && name != taken.end() && copy.sheet != first.sheet &&
                copy.sheet != reader.sheet) {
                notes_[reader] =
                    "It takes " + *name + " from " + parts_.sheets.name_of({.first = copy}) + ", and not from " +
                    parts_.sheets.name_of({.first = first}) +
                    ", which has the same code. If that sheet is a copy, delete the cell there or rename the variable";
            }
        }
    }
}

std::optional<Position> NameHints::plain_formula_that_sets(const std::string& name) {
    const auto text = codec::utf16_of(name);
    for (const auto& [position, cell] : parts_.index.cells()) {
        for (const auto& site : cell.text.is_python_cell() ? std::vector<CallSite>() : cell.text.calls) {
            const auto code =
                site.code_argument.find(text) != std::u16string::npos ? literal_of(site.code_argument) : std::nullopt;
            if (const auto* names = code ? reader_.names_of(*code) : nullptr;
                names != nullptr && names->defines.contains(name)) {
                return position;
            }
        }
    }
    return std::nullopt;
}

std::string NameHints::hint_for(const Position& position, std::string_view message) const {
    if (const auto hints = hints_.find(position); hints != hints_.end()) {
        for (const auto& [start, hint] : hints->second) {
            if (message.starts_with(start)) {
                return hint;
            }
        }
    }
    return {};
}

} // namespace pyforcalc::engine
