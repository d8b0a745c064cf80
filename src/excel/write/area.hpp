#pragma once

// References to cells as files spell them.

#include "formula/address.hpp"

namespace pyforcalc::excel::write {

enum class Syntax : std::uint8_t { xlsx, ods };

using SheetNames = std::vector<std::u16string>;

struct Area {
    formula::Block block;
    std::u16string sheet_part; // as written, with its ! or dot
    bool is_absolute = false;

    // 'My sheet'!A1:B2, A:F or 3:5; in an .ods file only one cell, [.A1]. Nothing for any other text. Without
    // `own_sheet`, as in a name, which many cells may use, it must name its sheet and be absolute.
    static std::optional<Area> parse(std::u16string_view text, Syntax syntax, const SheetNames& sheets,
                                     std::optional<std::int32_t> own_sheet);
    [[nodiscard]] bool reaches_last_row() const;
    [[nodiscard]] bool reaches_last_column() const;
    // Other cells of the same sheet, written in the same way.
    [[nodiscard]] std::u16string text_for(const formula::Block& cells, Syntax syntax) const;
};

// "B2" or "B2:C9".
std::string address_of(const formula::Block& block);
// "Sheet1.B2" or "'My sheet'.B2", as messages have it.
std::string place_of(const formula::Position& position, const SheetNames& sheets);
// "'My sheet'!B2", with the quotes whether or not it needs them.
std::string excel_reference_to(const formula::Position& position, const SheetNames& sheets);

} // namespace pyforcalc::excel::write
