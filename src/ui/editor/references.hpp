#pragma once

#include "office/document.hpp"
#include "ui/uno.hpp"

namespace pyforcalc::ui::editor {

// Follows its cells while rows, columns and sheets come, go and move.
class LiveBlock {
public:
    LiveBlock(const calc::Document& document, const calc::Block& block);

    // Nothing once the cells are deleted.
    [[nodiscard]] std::optional<calc::Block> now() const;
    [[nodiscard]] std::optional<calc::Position> first() const;

private:
    Reference<css::table::XCellRange> range_;
    OUString sheet_;
};

// The cells of an argument that is just a reference to one block, or a name for a fixed one.
std::optional<calc::Block> block_meant_by(const calc::Document& document, std::u16string_view argument,
                                          const calc::Position& formula);

// An address such as Data!$B2:C for other cells, in the same style.
std::u16string address_moved_to(std::u16string_view address, const calc::Block& block);

// As Calc writes a range that is picked with the mouse: A1:B3, or $Sheet2.A1:B3 from another sheet.
std::u16string reference_to(const calc::Document& document, const calc::Block& block, const calc::Position& formula);

} // namespace pyforcalc::ui::editor
