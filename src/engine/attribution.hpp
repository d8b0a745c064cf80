#pragma once

#include "engine/entries.hpp"

#include <unordered_map>

namespace pyforcalc::engine {

// Finds the cells that the fresh answers went to. Calc doesn't say, so this takes the first of these that leaves no
// doubt: the code and what the cell shows; the arguments, read from the sheet; entering the formula again.
// It is for formulas that are one call.
class Attribution {
public:
    // The fresh answers that one cell may have been given.
    struct Candidates {
        // One for each different demand, unless there are too many.
        std::vector<AnswerPtr> samples{};
        bool are_too_varied = false;
        AnswerPtr newest{};
    };

    Attribution(Parts& parts, Entries& entries);

    // Ask it of every cell before `find_answer` of any.
    Candidates candidates(PyCell& cell);
    // Whether some cell that was asked about shows each fresh answer that needs more than a plain cell.
    [[nodiscard]] bool has_seen_every_demand() const;
    // Sets the cell's `answer`, and its `task` to `plan`; or to `none` if the cell wasn't computed after all.
    // The index must hold every Python cell.
    void find_answer(PyCell& cell);

private:
    // The fresh answers with one code and one face.
    struct Group {
        Candidates summary;
        std::vector<AnswerPtr> answers; // oldest first
        bool is_shown = false;
    };
    // The cells that show one face, counted by their calls.
    struct Census {
        struct OfCall {
            std::size_t cells = 0;
            std::size_t arrays = 0;           // among those
            std::vector<AnswerPtr> answers{}; // that no cell has taken yet, oldest first
        };
        std::map<const PyCell*, kernel::CallKey> keys;
        std::map<kernel::CallKey, OfCall> calls;
        std::set<std::optional<CodeId>> codes_with_unknown_arguments;
        bool has_unexplained_answer = false;
    };
    struct OfFace {
        std::map<CodeId, Group> groups;
        std::vector<PyCell*> cells;
        std::optional<Census> census;
    };

    // For a Python cell, whose last answer is known.
    Candidates own_candidate(const PyCell& cell, const AnswerPtr& answer);
    [[nodiscard]] Face face_of_answer(const Answer& answer) const;
    [[nodiscard]] Face face_at(const PyCell& cell) const;
    [[nodiscard]] bool may_read(const PyCell& cell) const;
    Census& census_of(OfFace& of_face);
    // Nothing if only entering the formula can tell. Null if the cell has no new answer.
    std::optional<AnswerPtr> deduce(PyCell& cell, const Shown& shown);
    std::optional<AnswerPtr> deduce_by_arguments(const PyCell& cell, OfFace& of_face);
    std::optional<AnswerPtr> deduce_error(const PyCell& cell, const Shown& shown);

    Parts& parts_;
    Entries& entries_;
    bool rounds_values_;
    Serial until_;
    std::unordered_map<Face, OfFace> by_face_;
    std::set<CodeId> codes_;
    std::map<const PyCell*, std::pair<Face, AnswerPtr>> newest_;
};

} // namespace pyforcalc::engine
