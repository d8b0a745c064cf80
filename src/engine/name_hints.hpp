#pragma once

#include "engine/code_reader.hpp"
#include "engine/linker.hpp"

namespace pyforcalc::engine {

// What to add to a Python cell's NameError, which only a look at all cells can tell.
class NameHints {
public:
    NameHints(Parts& parts, CodeReader& reader) : parts_(parts), reader_(reader) {}

    // One position for each of the links. It replaces the earlier hints.
    void find(const std::vector<Position>& positions, const std::vector<Links>& links);
    [[nodiscard]] std::string hint_for(const Position& position, std::string_view message) const;

private:
    std::optional<Position> plain_formula_that_sets(const std::string& name);

    Parts& parts_;
    CodeReader& reader_;
    std::map<Position, std::map<std::string, std::string>> hints_; // by the start of the message that each goes with
};

} // namespace pyforcalc::engine
