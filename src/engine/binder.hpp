#pragma once

#include "engine/entries.hpp"
#include "engine/name_hints.hpp"
#include "engine/reference_writer.hpp"
#include "engine/reports.hpp"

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

    [[nodiscard]] const NameHints& hints() const { return hints_; }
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
    std::optional<std::vector<Member>> find_members();
    bool adopt_failed_formulas(std::vector<Member>& members);
    bool run_unknown_cells(const std::vector<Member>& members);
    std::vector<Links> links_of(const std::vector<Member>& members);
    [[nodiscard]] std::vector<std::size_t> cells_read_by(const Member& reader, const std::vector<Member>& members,
                                                         ReferenceWriter& writer) const;
    [[nodiscard]] std::optional<Position> position_at(const PyCell& cell, std::u16string_view address) const;
    [[nodiscard]] bool names_itself(const PyCell& cell, const PythonCell& stored) const;
    void bind_cell(const Member& member, const Links& links, const std::vector<Position>& positions,
                   ReferenceWriter& writer);

    Parts& parts_;
    Entries& entries_;
    CodeReader reader_{parts_};
    NameHints hints_{parts_, reader_};
    std::set<Position> overfull_;
    bool is_due_ = false;
    bool is_just_loaded_ = false;
    bool has_unresolved_ = false; // some cell can't have its references yet, so each edit is worth another try
};

} // namespace pyforcalc::engine
