#pragma once

#include "code_file/section.hpp"
#include "formula/address.hpp"

#include <map>
#include <vector>

namespace pyforcalc::code_file {

// Where one piece of code is: in a call of one formula, or in cells that hold it as text.
struct Spot {
    formula::Position cell{};
    std::int32_t call = 0;
    std::int32_t text_rows = 0; // 0 for a call

    auto operator<=>(const Spot&) const = default;
};

// All the code that a workbook holds.
struct Listing {
    std::vector<std::u16string> sheets{};
    std::u16string script{};
    std::map<Spot, Content> pieces{};

    // The script, and then the pieces by sheet and row. A filled column is one section.
    [[nodiscard]] std::vector<Section> sections() const;
    // Nothing if it has no such sheet.
    [[nodiscard]] std::optional<formula::Block> block_at(const Place& place) const;
};

std::string digest_of(const Content& content);

} // namespace pyforcalc::code_file
