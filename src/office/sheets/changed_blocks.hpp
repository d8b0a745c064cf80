#pragma once

#include "office/document.hpp"

#include <memory>

namespace pyforcalc::calc {

// Finds where formulas may be out of date, without walking through every cell of a large sheet. It listens to such a
// sheet in bands of rows. A small sheet always counts as changed.
class ChangedBlocks {
public:
    explicit ChangedBlocks(const Document& document);
    ChangedBlocks(const ChangedBlocks&) = delete;
    ChangedBlocks& operator=(const ChangedBlocks&) = delete;
    ChangedBlocks(ChangedBlocks&&) = delete;
    ChangedBlocks& operator=(ChangedBlocks&&) = delete;
    ~ChangedBlocks();

    std::vector<Block> take();

private:
    struct Sheet;

    void divide(Sheet& sheet, const Block& used);

    const Document& document_;
    std::vector<Sheet> sheets_;
};

} // namespace pyforcalc::calc
