#include "office/pictures/pictures.hpp"

#include "office/pictures/matching.hpp"
#include "office/pictures/shape.hpp"

#include <algorithm>
#include <set>

namespace pyforcalc::calc {
namespace {

using CellImages = std::map<Position, const codec::Image*>;

// One sheet's pictures, each with its formula.
class SheetPictures {
public:
    SheetPictures(const Document& document, std::int32_t sheet, std::vector<PictureShape> pictures,
                  const std::vector<Formula>& formulas, const PictureTrail& trail)
        : document_(document), pictures_(std::move(pictures)) {
        for (const auto& formula : formulas) {
            if (const auto& cell = formula.block.first; cell.sheet == sheet) {
                by_code_[codes_[cell] = code_digest(formula.text)].push_back(cell);
            }
        }
        std::vector<PictureClue> clues;
        clues.reserve(pictures_.size());
        for (const auto& picture : pictures_) {
            auto& clue = clues.emplace_back(PictureClue{picture.label, picture.anchor(), std::nullopt});
            if (const auto cell = trail.find(picture.identity()); cell != trail.end()) {
                clue.tracked = position_of(cell->second->getCellAddress());
            }
        }
        owners_ = match_pictures(clues, by_code_);
    }

    void list_owners(std::vector<Position>& owners) const {
        for (const auto& owner : owners_) {
            if (owner) {
                owners.push_back(*owner);
            }
        }
    }

    PictureTrail update(const Reference<XComponentContext>& context, const CellImages& images) {
        auto waiting = images;
        const auto twins = twins_of_moved();
        for (std::size_t index = 0; index < pictures_.size(); ++index) {
            auto& picture = pictures_[index];
            if (const auto& owner = owners_[index]) {
                const auto change = waiting.extract(*owner);
                contain([&] { follow(picture, *owner); });
                if (change) {
                    contain([&] { replace(context, picture, change.mapped()); });
                }
            } else if (!picture.label.is_copy || twins.contains(index)) {
                contain([&] { take_away(context, picture, false); });
            }
        }
        for (const auto& change : waiting) {
            if (change.second != nullptr && codes_.contains(change.first)) {
                contain([&] { add(context, change.first, *change.second); });
            }
        }
        return std::move(trail_);
    }

private:
    // Moving a cell, LibreOffice 25.2 copies its picture along and also leaves the original, which then follows.
    [[nodiscard]] std::set<std::size_t> twins_of_moved() const {
        std::set<std::pair<Position, Position>> moves;
        for (std::size_t index = 0; index < pictures_.size(); ++index) {
            const auto& from = pictures_[index].label.owner;
            if (const auto& to = owners_[index]; to && *to != from) {
                moves.emplace(from, *to);
            }
        }
        std::set<std::size_t> twins;
        for (std::size_t index = 0; index < pictures_.size(); ++index) {
            const auto& picture = pictures_[index];
            const PictureClue clue{picture.label, picture.anchor(), std::nullopt};
            if (!owners_[index] && moves.contains({picture.label.owner, clue.followed()})) {
                twins.insert(index);
            }
        }
        return twins;
    }

    void add(const Reference<XComponentContext>& context, const Position& owner, const codec::Image& image) {
        auto picture = PictureShape::add(document_, owner);
        follow(picture, owner);
        replace(context, picture, &image, [&] { picture.move_to(document_, owner); });
    }

    void follow(PictureShape& picture, const Position& owner) {
        auto& label = picture.label;
        const bool was_left_behind = label.anchor == label.owner && picture.anchor() == label.anchor;
        if (was_left_behind && owner != label.owner) {
            picture.move_to(document_, owner);
        }
        trail_[picture.identity()] = as<css::sheet::XCellAddressable>(document_.cell(owner));
        label.owner = owner;
        label.code = codes_.at(owner);
        const auto& siblings = by_code_.at(label.code);
        label.rank = static_cast<std::int32_t>(std::ranges::lower_bound(siblings, owner) - siblings.begin());
        label.siblings = static_cast<std::int32_t>(siblings.size());
        picture.save_label(document_);
    }

    void replace(
        const Reference<XComponentContext>& context, PictureShape& picture, const codec::Image* image,
        const std::function<void()>& place = [] {}) {
        if (image == nullptr) {
            // An error is usually put right, and the user's size and place must outlast it.
            if (document_.error_at(picture.label.owner) != 0) {
                picture.hide(context);
            } else {
                take_away(context, picture, true);
            }
        } else if (const auto error = error_of([&] { picture.show(context, *image); })) {
            log_error(document_.name_of({.first = picture.label.owner}) + ": " + *error);
            take_away(context, picture, true);
        } else {
            place();
            picture.save_label(document_);
        }
    }

    void take_away(const Reference<XComponentContext>& context, PictureShape& picture, bool has_formula) {
        if (!picture.try_to_remove(document_, has_formula)) {
            picture.hide(context);
        }
    }

    const Document& document_;
    std::vector<PictureShape> pictures_;
    std::map<Position, std::int32_t> codes_;
    FormulasByCode by_code_;
    std::vector<std::optional<Position>> owners_;
    PictureTrail trail_;
};

std::vector<SheetPictures> sheets_with_pictures(const Document& document, const std::vector<Formula>& formulas,
                                                const CellImages& images, const PictureTrail& trail) {
    std::vector<SheetPictures> sheets;
    for (std::int32_t sheet = 0, count = document.sheet_count(); sheet < count; ++sheet) {
        auto pictures = PictureShape::on_sheet(document, sheet);
        const bool gets_one =
            std::any_of(images.lower_bound({.sheet = sheet}), images.lower_bound({.sheet = sheet + 1}),
                        [](const auto& change) { return change.second != nullptr; });
        if (!pictures.empty() || gets_one) {
            sheets.emplace_back(document, sheet, std::move(pictures), formulas, trail);
        }
    }
    return sheets;
}

} // namespace

std::vector<Position> picture_owners(const Document& document, const std::vector<Formula>& formulas,
                                     const PictureTrail& trail) {
    std::vector<Position> owners;
    for (const auto& sheet : sheets_with_pictures(document, formulas, {}, trail)) {
        sheet.list_owners(owners);
    }
    return owners;
}

void update_pictures(const Reference<XComponentContext>& context, const Document& document,
                     const std::vector<Formula>& formulas, const CellImages& images, PictureTrail& trail) {
    auto sheets = sheets_with_pictures(document, formulas, images, trail);
    trail.clear();
    for (auto& sheet : sheets) {
        trail.merge(sheet.update(context, images));
    }
}

} // namespace pyforcalc::calc
