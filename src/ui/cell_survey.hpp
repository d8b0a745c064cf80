#pragma once

#include "engine/py_cell.hpp"
#include "office/alarm.hpp"
#include "office/document.hpp"
#include "ui/uno.hpp"

#include <map>

namespace pyforcalc::ui {

// Finds a workbook's Python cells, a few milliseconds at a time, so that no number of formulas holds up the window.
class CellSurvey {
public:
    struct Cell {
        calc::Position position;
        std::vector<std::optional<engine::CodeId>> codes; // absent where the code isn't in the formula
        bool lacks_references = false;                    // a Python cell as it was typed
        std::size_t likeness = 0;                         // equal for formulas that were filled from one another
    };

    // In order of sheet, row and column.
    struct Findings {
        std::vector<Cell> failed; // show an error
        std::vector<Cell> noted;
        std::vector<Cell> others;
        std::map<std::optional<engine::CodeId>, std::size_t> uses;
    };

    using HasNotes = std::function<bool(const engine::PyFormula&)>;
    using OnFound = std::function<void(const calc::Formula&)>;

    CellSurvey(const Reference<XComponentContext>& context, calc::Document document, std::function<void()> on_done,
               HasNotes has_notes = {}, OnFound on_found = {});

    // Begins again.
    void start();
    void stop();
    // Null from start() until it is done.
    [[nodiscard]] const Findings* findings() const { return is_done_ ? &findings_ : nullptr; }
    // As engine::CountUses.
    [[nodiscard]] std::optional<std::size_t> uses_of(engine::CodeId code) const;

private:
    void work();
    bool step();
    void visit(const calc::Position& position);

    calc::Document document_;
    std::function<void()> on_done_;
    HasNotes has_notes_;
    OnFound on_found_;
    calc::Alarm alarm_;
    Findings findings_;
    std::int32_t next_sheet_ = 0;
    std::vector<calc::Block> columns_; // of formulas that are still to be read
    bool is_running_ = false;
    bool is_done_ = false;
};

} // namespace pyforcalc::ui
