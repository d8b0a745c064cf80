#pragma once

#include "engine/entries.hpp"
#include "engine/linker.hpp"
#include "engine/reports.hpp"
#include "formula/python_cell.hpp"
#include "formula/xl_reference.hpp"

namespace pyforcalc::engine {

// Gives each Python cell's formula real references: to its own cell, to what its code reads through xl, and to the
// cells from which it takes names. Calc then orders, moves and recomputes it like any other formula.
class Binder {
public:
    Binder(Parts& parts, Entries& entries) : parts_(parts), entries_(entries) {}

    // Something has happened that may call for other references.
    void note_news() { is_due_ = true; }
    void note_loaded() { is_due_ = is_just_loaded_ = true; }
    // Looks at the formulas that were read for one that is as typed, or that names another cell as its own.
    void look_at_index();
    [[nodiscard]] bool has_work() const;
    // The index must hold every Python cell. It asks Python, and so leaves off once a cell waits.
    void bind();

    // As Engine::draft.
    BoundDraft draft(const Position& position, const kernel::CodeNames& names, const kernel::Remarks* last_run);

    // What to add to a Python cell's failure, which only a look at all cells could tell.
    [[nodiscard]] std::string hint_for(const Position& position, std::string_view message) const;
    // Why the cell has no references yet, if that is known.
    [[nodiscard]] std::optional<codec::Failure> hindrance_to(const Position& position) const;

private:
    struct Member {
        PyCell* cell = nullptr;
        CallSite site;
        PythonCell stored;
        const kernel::CodeNames* names = nullptr;
    };

    bool bind_once();
    const kernel::CodeNames* names_of(const std::u16string& code);
    std::optional<std::vector<Member>> find_members();
    bool adopt_failed_formulas(std::vector<Member>& members);
    bool run_unknown_cells(const std::vector<Member>& members);
    std::vector<Links> links_of(const std::vector<Member>& members);
    [[nodiscard]] std::optional<Position> position_at(const PyCell& cell, std::u16string_view address) const;
    [[nodiscard]] bool names_itself(const PyCell& cell, const PythonCell& stored) const;
    PythonCell with_references(const Member& member);
    void bind_cell(const std::vector<Member>& members, std::size_t index, const Links& links);
    void note_hints(const std::vector<Member>& members, std::size_t index, const Links& links);
    std::optional<Position> plain_formula_that_sets(const std::string& name);

    Parts& parts_;
    Entries& entries_;
    std::u16string script_; // which decides what the names in code mean
    std::map<CodeId, kernel::CodeNames> names_;
    std::map<std::int32_t, KnownNames> known_names_;               // by sheet, for one binding
    std::map<std::string, std::optional<Position>> plain_setters_; // likewise
    std::map<Position, std::map<std::string, std::string>> hints_; // by the start of the message that each goes with
    std::optional<codec::Failure> python_fault_;
    std::set<Position> overfull_;
    bool is_due_ = false;
    bool is_just_loaded_ = false;
    bool owes_links_ = false;     // they were put off while AutoCalculate was off
    bool has_unresolved_ = false; // some cell can't have its references yet, so each edit is worth another try
};

// What the workbook has names for, as a formula on this sheet sees them.
KnownNames known_names(const Sheets& sheets, std::int32_t sheet);

} // namespace pyforcalc::engine
