#pragma once

#include "ui/spills/lines.hpp"

#include <com/sun/star/sheet/FormulaToken.hpp>
#include <com/sun/star/sheet/XFormulaTokens.hpp>

namespace pyforcalc::ui {

// The references that formulas and names make into a spill. Calc moves them with the lines, but the values of a spill
// that keeps its size stay where they were.
class SpillReferences {
public:
    // Before the lines move.
    SpillReferences(const calc::Document& document, const Lines& lines, const Block& spill);

    [[nodiscard]] bool has_reader_at(const Position& former_position) const;
    // After they have moved: points the references at the same cells of the spill as before.
    void restore() const;

private:
    using Tokens = Sequence<css::sheet::FormulaToken>;

    struct Reader {
        Position position;
        Tokens tokens;
        Reference<css::sheet::XFormulaTokens> name; // null for a cell
    };

    void add(Reader reader);
    void add_cells(const Block& block, const OUString& with_text);
    void add_names(const Reference<css::beans::XPropertySet>& owner);
    // `tokens` with the ends of references that were in the spill put back; nothing if there are none to put back.
    [[nodiscard]] std::optional<Tokens> restored(const Reader& reader, const Position& position, Tokens tokens) const;
    void restore_cell(const Reader& reader, const Position& position) const;

    const calc::Document* document_;
    Lines lines_;
    Block spill_;
    std::vector<Reader> readers_;
};

} // namespace pyforcalc::ui
