#include "code_file/merge.hpp"

#include "code_file/title.hpp"
#include "code_file/xl_addresses.hpp"
#include "codec/utf.hpp"

#include <algorithm>

namespace pyforcalc::code_file {
namespace {

constexpr std::int32_t most_new_cells = 100'000;
// The script counts as one more piece.
constexpr Spot script_spot{.cell = {.sheet = -1}};

class Misfit : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Conflict : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Merger {
public:
    Merger(const Listing& workbook, Winner winner)
        : workbook_(workbook), script_{.code = workbook.script}, winner_(winner) {}

    void take(const Section& section, std::optional<Origin> origin) {
        const bool is_edited = origin ? origin->content != section.content : section.base != digest_of(section.content);
        const Side side{.section = section, .origin = std::move(origin), .is_edited = is_edited};
        if (side.origin && !is_edited) {
            return;
        }
        const auto line = "line " + std::to_string(section.line) + ": ";
        try {
            Changes changes = changes_from(side);
            merge_.edits.merge(changes.edits);
            if (changes.kept) {
                merge_.notes.push_back(line + name_at(*changes.kept) +
                                       " has changed in the workbook and not in the file, so it stays as it is");
            }
        } catch (const Conflict& conflict) {
            merge_.conflicts.push_back(line + conflict.what());
        } catch (const Misfit& misfit) {
            merge_.misfits.push_back(line + misfit.what());
        }
    }

    void note_what_the_file_lacks() {
        Listing rest{.sheets = workbook_.sheets};
        std::ranges::copy_if(workbook_.pieces, std::inserter(rest.pieces, rest.pieces.end()),
                             [&](const auto& piece) { return !lines_.contains(piece.first); });
        for (const auto& section : rest.sections()) {
            if (section.place || (!lines_.contains(script_spot) && !workbook_.script.empty())) {
                merge_.notes.push_back(name_of(section.place) + " isn't in the file, so it stays as it is");
            }
        }
    }

    Merge finish() {
        if (auto script = merge_.edits.extract(script_spot)) {
            merge_.script = std::move(script.mapped().content.code);
        }
        if (winner_ == Winner::workbook) {
            merge_.conflicts.clear();
            merge_.misfits.clear();
        }
        return std::move(merge_);
    }

private:
    struct Side {
        const Section& section;
        std::optional<Origin> origin;
        bool is_edited;
    };

    struct Changes {
        std::map<Spot, Edit> edits;
        std::optional<Spot> kept; // the first where the workbook's code is the newer
    };

    // What the file's edit comes to.
    struct Outcome {
        Content content;
        std::string dispute{}; // why the user must choose, to follow the cell's name; empty if they needn't
    };

    [[nodiscard]] std::string name_at(const Spot& spot) const {
        if (spot == script_spot) {
            return name_of(std::nullopt);
        }
        return name_of(Place{.sheet = workbook_.sheets.at(spot.cell.sheet),
                             .row = spot.cell.row,
                             .column = spot.cell.column,
                             .rows = std::max(spot.text_rows, 1),
                             .call = spot.call});
    }

    // A hint for when rows were inserted, or a sheet was renamed.
    [[nodiscard]] std::string whereabouts(const Side& side) {
        if (side.origin || !side.section.place) {
            return "";
        }
        if (first_with_digest_.empty()) {
            for (const auto& [spot, content] : workbook_.pieces) {
                first_with_digest_.emplace(digest_of(content), spot);
            }
        }
        const auto found = first_with_digest_.find(side.section.base);
        return found == first_with_digest_.end() ? "" : "; the code that was exported is in " + name_at(found->second);
    }

    [[nodiscard]] formula::Block cells_for(const Side& side, const Place& place) {
        const auto cells = side.origin ? side.origin->cells : workbook_.block_at(place);
        if (!cells) {
            throw Misfit(side.origin
                             ? name_of(place) + " was deleted from the workbook"
                             : "the workbook has no sheet \"" + codec::utf8_of(place.sheet) + '"' + whereabouts(side));
        }
        return *cells;
    }

    Changes changes_from(const Side& side) {
        const auto& section = side.section;
        Changes changes;
        if (!section.place) {
            claim(script_spot, section);
            compare(side, script_spot, 0, script_, changes);
            return changes;
        }
        const auto cells = cells_for(side, *section.place);
        const bool is_text = section.content.kind == Kind::text;
        Spot spot{.cell = cells.first, .call = section.place->call, .text_rows = is_text ? cells.rows : 0};
        bool has_code = false;
        for (std::int32_t row = 0; row < (is_text ? 1 : cells.rows); ++row, ++spot.cell.row) {
            if (const auto present = workbook_.pieces.find(spot); present != workbook_.pieces.end()) {
                claim(spot, section);
                compare(side, spot, row, present->second, changes);
                has_code = true;
            } else if (!side.origin) {
                claim(spot, section);
                changes.edits.emplace(spot, new_cell(side, spot, row));
            }
        }
        // Of an open workbook's filled column, some rows may be gone, and blank ones may have come between.
        if (side.origin && !has_code) {
            spot.cell = cells.first;
            throw Misfit(name_at(spot) + " no longer holds code");
        }
        if (side.origin && !is_text && winner_ != Winner::file && !changes.edits.empty()) {
            check_is_not_filled_further({.cell = cells.first, .call = spot.call}, -1);
            check_is_not_filled_further({.cell = cells.last(), .call = spot.call}, 1);
        }
        return changes;
    }

    void claim(const Spot& spot, const Section& section) {
        if (const auto [claimed, is_first] = lines_.emplace(spot, section.line); !is_first) {
            throw Misfit(name_at(spot) + " is at line " + std::to_string(claimed->second) + " too");
        }
    }

    Edit new_cell(const Side& side, const Spot& spot, std::int32_t row) {
        if (!side.section.base.empty() || spot.call > 0 || spot.text_rows > 0) {
            throw Misfit(name_at(spot) + (spot.text_rows > 0 ? " is no formula's code" : " holds no code") +
                         " in the workbook" + whereabouts(side));
        }
        if (side.section.place.value().rows > most_new_cells - new_cells_++ + row) {
            throw Misfit("a file can add at most " + std::to_string(most_new_cells) + " cells");
        }
        check_has_code(spot, side.section.content);
        return {.content = filled_down(side.section.content, row), .is_new = true};
    }

    void check_has_code(const Spot& spot, const Content& content) const {
        if (spot != script_spot && content.code.find_first_not_of(u" \t\r\n") == std::u16string::npos) {
            throw Misfit("there is no code for " + name_at(spot) + ". To remove a formula, delete it in the sheet");
        }
    }

    // Sorting moves code between the cells of a column or row, and leaves the cells themselves where they are.
    [[nodiscard]] bool may_have_been_sorted(const Side& side, const Spot& spot, const Content& before) const {
        const auto& place = side.section.place.value();
        return place.rows == 1 && place.row == spot.cell.row && place.column == spot.cell.column &&
               std::ranges::any_of(workbook_.pieces, [&](const auto& piece) {
                   const auto& cell = piece.first.cell;
                   return cell.sheet == spot.cell.sheet && (cell.row == place.row || cell.column == place.column) &&
                          piece.second == before;
               });
    }

    [[nodiscard]] Outcome outcome_of(const Side& side, const Spot& spot, std::int32_t row, Content wanted,
                                     const Content& present) const {
        const std::string both = " has changed in both the file and the workbook";
        if (!side.origin) {
            const bool is_base = digest_of(filled_down(present, -row)) == side.section.base;
            const auto dispute = side.section.base.empty() ? " holds other code already" : both;
            return {.content = std::move(wanted), .dispute = is_base ? "" : dispute};
        }
        const auto before = filled_down(side.origin->content, row);
        if (before == present) {
            return {.content = std::move(wanted)};
        }
        if (spot == script_spot || !is_python_cell(before.kind) || !is_python_cell(present.kind)) {
            return {.content = std::move(wanted), .dispute = both};
        }
        auto moved = with_addresses_moved(wanted.code, before.code, present.code);
        if (!moved || may_have_been_sorted(side, spot, before)) {
            const bool may_be_old =
                xl_strings_in(before.code) != xl_strings_in(present.code) && !xl_strings_in(wanted.code).empty();
            return {.content = std::move(wanted),
                    .dispute = both + (may_be_old ? ", and the file's addresses may be out of date" : "")};
        }
        wanted.code = std::move(moved->code);
        if (!moved->doubtful_address.empty()) {
            return {.content = std::move(wanted),
                    .dispute = " reads cells that have moved, and the file's new address " +
                               codec::utf8_of(moved->doubtful_address) + " would mean what is there now"};
        }
        return {.content = std::move(wanted), .dispute = before.kind == present.kind ? "" : both};
    }

    // An edit of a column is meant for all of it, but the file doesn't know of cells that were filled since.
    void check_is_not_filled_further(const Spot& end, std::int32_t step) const {
        auto next = end;
        next.cell.row += step;
        const auto own = workbook_.pieces.find(end);
        const auto other = workbook_.pieces.find(next);
        if (own != workbook_.pieces.end() && other != workbook_.pieces.end() &&
            filled_down(own->second, step) == other->second) {
            throw Conflict(name_at(next) + " was filled with the same code since, and wouldn't get the edit");
        }
    }

    void compare(const Side& side, const Spot& spot, std::int32_t row, const Content& present, Changes& changes) {
        auto wanted = filled_down(side.section.content, row);
        if (wanted == present) {
            return;
        }
        if (!side.is_edited && winner_ != Winner::file) {
            changes.kept = changes.kept.value_or(spot);
            return;
        }
        auto [content, dispute] = outcome_of(side, spot, row, std::move(wanted), present);
        if (!dispute.empty() && winner_ != Winner::file) {
            throw Conflict(name_at(spot) + dispute + whereabouts(side));
        }
        wanted = std::move(content);
        if (is_python_cell(wanted.kind) != is_python_cell(present.kind)) {
            if (dispute.empty()) {
                throw Misfit("only the editor in Calc can turn " + name_at(spot) +
                             " from PY to a Python cell, or back");
            }
            wanted.kind = present.kind;
        }
        check_has_code(spot, wanted);
        if (wanted != present) {
            changes.edits.emplace(spot, Edit{.content = std::move(wanted)});
        }
    }

    const Listing& workbook_;
    Content script_;
    Winner winner_;
    Merge merge_;
    std::map<Spot, std::size_t> lines_; // of the section that stands for each
    std::map<std::string, Spot> first_with_digest_;
    std::int32_t new_cells_ = 0;
};

} // namespace

Merge merge(const std::vector<Section>& file, const Listing& workbook, Winner winner, const OriginOf& origin_of) {
    Merger merger(workbook, winner);
    for (const auto& section : file) {
        merger.take(section, origin_of ? origin_of(section) : std::nullopt);
    }
    if (!origin_of) {
        merger.note_what_the_file_lacks();
    }
    return merger.finish();
}

} // namespace pyforcalc::code_file
