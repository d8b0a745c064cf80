#pragma once

#include "ui/selection.hpp"

#include <com/sun/star/document/XUndoManager.hpp>
#include <com/sun/star/util/XModifyListener.hpp>

#include <map>

namespace pyforcalc::ui {

// Calc refuses an edit to part of an array. This folds spills into their first cells, so that Calc can make the edit
// in its own way, and unfolds those that are left. All that happens until `finish` is one Undo step.
class FoldedSpills {
public:
    struct Options {
        // Formulas that read the spills keep their results, if their inputs come back the same. Nothing may compute
        // them in between, and the caller computes the spills once they are unfolded.
        bool keeps_readers = false;
        // For an edit to the text of formulas, which must not meet the marks in a Python cell's code. Those cells are
        // put as they would be typed, and need not be spills.
        bool shows_addresses = false;
    };

    FoldedSpills(const View& view, const OUString& title, std::vector<Formula> spills, Options options);
    FoldedSpills(const FoldedSpills&) = delete;
    FoldedSpills& operator=(const FoldedSpills&) = delete;
    FoldedSpills(FoldedSpills&&) = delete;
    FoldedSpills& operator=(FoldedSpills&&) = delete;
    ~FoldedSpills();

    [[nodiscard]] const calc::Document& document() const;
    // For an edit that Calc makes with painting locked, which it announces only later.
    void note_edit() { *was_edited_ = true; }
    [[nodiscard]] bool is_still_folded() const;

    // Gives the folded formula in the block's first cell that size, or one cell if something is in the way.
    void unfold(const Block& block) const;
    // Ends the Undo step. If Calc has made no edit, there is no step, and the spills are as they were.
    void finish();

private:
    void fold();
    void unfold_untouched() const;

    std::shared_ptr<calc::Workbook> workbook_;
    Reference<css::document::XUndoManager> undo_;
    OUString title_;
    Options options_;
    std::vector<Formula> spills_;
    std::vector<Formula> folded_;
    std::shared_ptr<bool> was_edited_ = std::make_shared<bool>(false);
    Reference<css::util::XModifyListener> listener_;
    bool was_modified_;
    bool is_open_ = false;
};

} // namespace pyforcalc::ui
