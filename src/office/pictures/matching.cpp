#include "office/pictures/matching.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace pyforcalc::calc {
namespace {

using PictureIndices = std::vector<std::size_t>;

class PictureMatcher {
public:
    explicit PictureMatcher(const std::vector<PictureClue>& pictures) : pictures_(pictures), owners_(pictures.size()) {}

    std::vector<std::optional<Position>> match(const FormulasByCode& formulas) && {
        std::map<std::int32_t, PictureIndices> by_code;
        PictureIndices originals;
        for (std::size_t index = 0; index < pictures_.size(); ++index) {
            if (!pictures_[index].label.is_copy) {
                by_code[pictures_[index].label.code].push_back(index);
                originals.push_back(index);
            }
        }
        std::set<Position> all_cells;
        for (const auto& [code, cells] : formulas) {
            match_same_code(by_code[code], cells);
            all_cells.insert(cells.begin(), cells.end());
        }
        match_copies(formulas);
        // The code was edited.
        give(originals, all_cells, tracked);
        give(originals, all_cells, &PictureClue::followed);
        give(originals, all_cells, stayed);
        return std::move(owners_);
    }

private:
    static Position tracked(const PictureClue& picture) { return picture.tracked.value_or(Position{.sheet = -1}); }
    static Position stayed(const PictureClue& picture) { return picture.label.owner; }

    void match_same_code(const PictureIndices& group, const std::vector<Position>& in_order) {
        const std::set<Position> cells(in_order.begin(), in_order.end());
        const auto following = count_hits(group, cells, &PictureClue::followed);
        // Sorting moves pictures with their cells, and tracked cells don't see it.
        if (following == cells.size() && following == group.size() && count_hits(group, cells, stayed) == following) {
            give(group, cells, &PictureClue::followed);
        }
        give(group, cells, tracked);
        if (following == cells.size()) {
            give(group, cells, &PictureClue::followed);
        }
        // Dragging a picture, and inserting rows or columns, keep the formulas' order.
        for (const auto index : group) {
            if (const auto& label = pictures_[index].label;
                label.siblings == std::ssize(in_order) && label.rank < label.siblings) {
                give(index, in_order[label.rank]);
            }
        }
        // Formulas came or went, so go by whichever explains more pictures.
        if (following < count_hits(group, cells, stayed)) {
            give(group, cells, stayed);
        }
        give(group, cells, &PictureClue::followed);
        give(group, cells, stayed);
    }

    // A copy is ours only if it came with a copy of its formula. Otherwise the user pasted it to keep it.
    void match_copies(const FormulasByCode& formulas) {
        for (std::size_t index = 0; index < pictures_.size(); ++index) {
            const auto& picture = pictures_[index];
            const auto cells = formulas.find(picture.label.code);
            if (picture.label.is_copy && cells != formulas.end() &&
                std::ranges::binary_search(cells->second, picture.followed())) {
                give(index, picture.followed());
            }
        }
    }

    template <typename Guess>
    std::size_t count_hits(const PictureIndices& group, const std::set<Position>& cells, Guess guess) const {
        std::set<Position> hits;
        for (const auto index : group) {
            if (const auto cell = std::invoke(guess, pictures_[index]); cells.contains(cell)) {
                hits.insert(cell);
            }
        }
        return hits.size();
    }

    template <typename Guess>
    void give(const PictureIndices& group, const std::set<Position>& cells, Guess guess) {
        for (const auto index : group) {
            if (const auto cell = std::invoke(guess, pictures_[index]); cells.contains(cell)) {
                give(index, cell);
            }
        }
    }

    void give(std::size_t index, const Position& cell) {
        if (!owners_[index] && taken_.insert(cell).second) {
            owners_[index] = cell;
        }
    }

    const std::vector<PictureClue>& pictures_;
    std::vector<std::optional<Position>> owners_;
    std::set<Position> taken_;
};

} // namespace

Position PictureClue::followed() const {
    return {.sheet = anchor.sheet,
            .row = label.owner.row + anchor.row - label.anchor.row,
            .column = label.owner.column + anchor.column - label.anchor.column};
}

std::vector<std::optional<Position>> match_pictures(const std::vector<PictureClue>& pictures,
                                                    const FormulasByCode& formulas) {
    return PictureMatcher(pictures).match(formulas);
}

} // namespace pyforcalc::calc
