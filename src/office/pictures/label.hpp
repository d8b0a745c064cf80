#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

// What a picture remembers of its formula. It is the shape's name, which copying and every file format keep.
// An anchor can't serve alone: dragging the picture moves it.
struct PictureLabel {
    // As last seen, on the picture's own sheet.
    Position owner;
    Position anchor;
    // A digest of the formula's strings, which no move or insertion changes.
    std::int32_t code = 0;
    // The owner's place among the sheet's formulas with that code, and their number.
    std::int32_t rank = 0;
    std::int32_t siblings = 0;
    // The size that Python gave it, in 1/100 mm.
    std::int32_t width = 0;
    std::int32_t height = 0;
    // Calc added a number to keep the name unique.
    bool is_copy = false;

    // Nothing for any name that we didn't write.
    static std::optional<PictureLabel> read(const OUString& name, std::int32_t sheet);
    [[nodiscard]] OUString name() const;
};

std::int32_t code_digest(std::u16string_view formula);

} // namespace pyforcalc::calc
