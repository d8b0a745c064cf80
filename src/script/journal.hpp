#pragma once

#include "office/document.hpp"

#include <set>

namespace pyforcalc::script {

// What a script has changed, summed up for a reader. Places are named as they were at the time.
class Journal {
public:
    struct Change {
        std::string what;
        std::string place;
        std::optional<calc::Block> block{}; // around all the cells that it stands for
    };
    struct Loss {
        std::string place;
        calc::Block block;
        std::uint64_t cells = 0;
        std::vector<std::pair<std::string, std::string>> samples{}; // a cell's name, and what it held
    };

    void note(const std::string& what, const std::string& place);
    void note(const calc::Document& document, const std::string& what, const calc::Block& block);
    // Call it before the block's contents go. What the script has written itself is no loss.
    void note_overwriting(const calc::Document& document, const calc::Block& block);
    // Cells or sheets have moved, so the blocks so far no longer say where they are.
    void note_move();
    // A sheet of this name is the script's own, or no longer is.
    void note_own_sheet(const std::string& name, bool is_own);
    [[nodiscard]] bool is_own_sheet(const std::string& name) const { return own_sheets_.contains(name); }

    [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
    [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }

private:
    std::vector<Change> changes_;
    std::vector<Loss> losses_;
    std::size_t first_change_since_move_ = 0;
    std::size_t first_loss_since_move_ = 0;
    std::vector<calc::Block> lately_written_;
    std::set<std::string> own_sheets_;
};

} // namespace pyforcalc::script
