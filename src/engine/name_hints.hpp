#pragma once

#include "engine/code_reader.hpp"
#include "engine/linker.hpp"

namespace pyforcalc::engine {

// What only a look at all cells can tell about a Python cell's names: the rest of a NameError's story, and notes.
class NameHints {
public:
    NameHints(Parts& parts, CodeReader& reader) : parts_(parts), reader_(reader) {}

    struct Cell {
        Position position;
        const kernel::CodeNames* names = nullptr; // the same object for the same code
    };

    // One cell for each of the links. It replaces the earlier hints and notes.
    void find(const std::vector<Cell>& cells, const std::vector<Links>& links);
    [[nodiscard]] const std::map<Position, std::string>& notes() const { return notes_; }
    [[nodiscard]] std::string hint_for(const Position& position, std::string_view message) const;

private:
    void note_copied_sources(const std::vector<Cell>& cells, const std::vector<Links>& links);
    std::optional<Position> plain_formula_that_sets(const std::string& name);

    Parts& parts_;
    CodeReader& reader_;
    std::map<Position, std::map<std::string, std::string>> hints_; // by the start of the message that each goes with
    std::map<Position, std::string> notes_;
};

} // namespace pyforcalc::engine
