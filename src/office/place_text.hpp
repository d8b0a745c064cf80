#pragma once

// What PY.AT gives the function around it. Calc passes cells by reference only to a fixed parameter, so a function
// with any number of references takes each as such text, and reads the cells itself.

#include "office/document.hpp"

namespace pyforcalc::calc {

struct Place {
    Block block;
    std::u16string detail{}; // PY.AT's second argument

    // Nothing for any other value.
    static std::optional<Place> in(const Any& argument);
    [[nodiscard]] OUString text() const;
};

} // namespace pyforcalc::calc
