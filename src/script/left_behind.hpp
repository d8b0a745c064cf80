#pragma once

#include "office/document.hpp"

#include <set>

namespace pyforcalc::script {

// Pivot tables and tables don't follow a change to cells, as formulas do. This tells which a script has left behind.
class LeftBehind {
public:
    // Before the block's contents change.
    void note_change(const calc::Document& document, const calc::Block& block);
    void note_new_pivot_table(const calc::OUString& name) { pivot_tables_.erase(name); }
    [[nodiscard]] std::vector<std::string> notes(const calc::Document& document) const;

private:
    std::set<calc::OUString> pivot_tables_;
    std::set<calc::OUString> tables_;
};

} // namespace pyforcalc::script
