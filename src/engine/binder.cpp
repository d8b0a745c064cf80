#include "engine/binder.hpp"

#include "engine/override.hpp"
#include "engine/python_cells.hpp"
#include "formula/argument_text.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {

std::optional<Position> Binder::position_at(const PyCell& cell, std::u16string_view address) const {
    const auto block = parts_.sheets.block_in(cell.position().sheet, address);
    return block ? std::optional(block->first) : std::nullopt;
}

bool Binder::names_itself(const PyCell& cell, const PythonCell& stored) const {
    return stored.own_address == own_address_at(cell.position()) ||
           (stored.own_address.find(u'$') == std::u16string::npos &&
            position_at(cell, stored.own_address) == cell.position());
}

void Binder::look_at_index() {
    is_due_ |= has_unresolved_ || (!parts_.runs.empty() && reader_.has_new_script());
    for (const auto& [position, cell] : parts_.index.cells()) {
        const auto* site = is_due_ ? nullptr : cell.text.python_cell();
        if (const auto stored = site != nullptr ? PythonCell::of(cell.formula.text, *site) : std::nullopt) {
            is_due_ = !names_itself(cell, *stored) || !reader_.knows(stored->code);
        }
    }
}

bool Binder::has_work() const {
    return is_due_ || parts_.runs.has_news();
}

void Binder::bind() {
    reader_.follow_script();
    // Only running a cell shows which names it changes, and that may give the next cell other links.
    const auto most_turns = 8 + parts_.index.cells().size();
    for (std::size_t turn = 0; turn < most_turns && bind_once(); ++turn) {
    }
    parts_.runs.take_news();
    is_due_ = parts_.background.is_busy();
    is_just_loaded_ &= is_due_;
}

// True if it should be done again.
bool Binder::bind_once() {
    parts_.runs.take_news();
    reader_.fault().reset();
    auto members = find_members();
    if (!members || !adopt_failed_formulas(*members)) {
        has_unresolved_ = true;
        return false;
    }
    // What these cells do with names must be known before any link is changed.
    if (!parts_.calculation.is_on_hold() && run_unknown_cells(*members)) {
        entries_.catch_up();
        return !parts_.background.is_busy();
    }
    overfull_.clear();
    has_unresolved_ = false;
    const auto links = links_of(*members);
    std::vector<Position> positions;
    std::vector<NameHints::Cell> cells;
    for (const auto& member : *members) {
        positions.push_back(member.cell->position());
        cells.push_back({.position = positions.back(), .names = member.names});
    }
    hints_.find(cells, links);
    ReferenceWriter writer(parts_.sheets);
    for (std::size_t index = 0; index < links.size(); ++index) {
        parts_.host.contain([&] { bind_cell((*members)[index], links[index], positions, writer); });
    }
    has_unresolved_ |= writer.has_unresolved();
    entries_.catch_up();
    return parts_.runs.has_news() && !parts_.background.is_busy();
}

std::optional<std::vector<Binder::Member>> Binder::find_members() {
    parts_.runs.forget_unless([&](const Position& position, CodeId code) {
        const auto* cell = parts_.index.find(position);
        return cell != nullptr && cell->text.python_cell() != nullptr && cell->may_call(code);
    });
    std::vector<Member> members;
    for (auto& [position, cell] : parts_.index.cells()) {
        const auto* site = cell.text.python_cell();
        if (auto stored = site != nullptr ? PythonCell::of(cell.formula.text, *site) : std::nullopt) {
            const auto* names = reader_.names_of(stored->code);
            if (names == nullptr) {
                return std::nullopt;
            }
            members.push_back({.cell = &cell, .site = *site, .stored = std::move(*stored), .names = names});
        }
    }
    return members;
}

// PY with code alone becomes a Python cell if it has failed for want of xl, or of a Python cell's name.
bool Binder::adopt_failed_formulas(std::vector<Member>& members) {
    std::vector<Member> failed;
    for (auto& [position, cell] : parts_.index.cells()) {
        const auto code = cell.text.is_one_call ? cell.codes.back() : std::nullopt;
        if (!code || !parts_.answers.of_code(*code).latest_failure || !cell.text.calls.back().is_py()) {
            continue;
        }
        const auto& site = cell.text.calls.back();
        if (auto text = literal_of(site.code_argument);
            text && arguments_of(cell.formula.text, site).size() == 1 &&
            (!members.empty() || text->find(u"xl") != std::u16string::npos) &&
            parts_.sheets.shown(position).error != 0) {
            failed.push_back(
                {.cell = &cell, .site = site, .stored = {.code = *text}, .names = reader_.names_of(*text)});
            if (failed.back().names == nullptr) {
                return false;
            }
        }
    }
    kernel::Names defined;
    for (std::size_t counted = 0; !failed.empty();) {
        for (; counted < members.size(); ++counted) {
            const auto& [cell, site, stored, names] = members[counted];
            defined.insert(names->defines.begin(), names->defines.end());
            // Only a run shows what `import *` binds.
            const auto* run = names->hides ? parts_.runs.find(cell->position(), id_of_code(stored.code)) : nullptr;
            for (const auto& group :
                 run != nullptr && run->remarks ? run->remarks->groups : std::vector<kernel::NameGroup>()) {
                defined.insert(group.names.begin(), group.names.end());
            }
        }
        const auto adopted = std::ranges::partition(failed, [&](const Member& member) {
            return !member.names->calls_xl &&
                   std::ranges::none_of(member.names->reads, [&](const auto& name) { return defined.contains(name); });
        });
        if (adopted.empty()) {
            break;
        }
        std::ranges::move(adopted, std::back_inserter(members));
        failed.erase(adopted.begin(), adopted.end());
    }
    std::ranges::sort(members, {}, [](const Member& member) { return member.cell->position(); });
    return true;
}

// A cell can show a result from no run that we saw, as after loading an .xlsx file. True if any had to run.
bool Binder::run_unknown_cells(const std::vector<Member>& members) {
    bool has_run = false;
    for (const auto& [cell, site, stored, names] : members) {
        const bool would_be_known =
            parts_.runs.has_room() || stored.is_object || !stored.links.empty() || !names->binds.empty();
        if (!would_be_known || !cell->text.is_one_call || !names_itself(*cell, stored) ||
            (parts_.sheets.shown(cell->position()).error != 0 && !is_just_loaded_) ||
            parts_.runs.find(cell->position(), id_of_code(stored.code)) != nullptr ||
            parts_.sheets.is_frozen(cell->formula)) {
            continue;
        }
        has_run = true;
        parts_.host.contain([&, own = cell] { entries_.rewrite(*own, own->formula.text); });
    }
    is_just_loaded_ = false;
    return has_run;
}

std::vector<Links> Binder::links_of(const std::vector<Member>& members) {
    std::vector<LinkedCode> codes;
    for (const auto& [cell, site, stored, names] : members) {
        const auto* run = parts_.runs.find(cell->position(), id_of_code(stored.code));
        // Calc makes no call with a lost reference, so the last run is out of date.
        const bool has_run = run != nullptr && (parts_.sheets.shown(cell->position()).error == 0 ||
                                                !fault_in_references(parts_.sheets, *cell));
        codes.push_back({.names = names,
                         .last_run = has_run ? run->remarks.get() : nullptr,
                         .gives_names = cell->text.is_one_call});
    }
    // Looking references up is slow, and only a link for settings gives way to one.
    if (has_settings(codes)) {
        ReferenceWriter writer(parts_.sheets);
        for (std::size_t index = 0; index < members.size(); ++index) {
            codes[index].referred = cells_read_by(members[index], members, writer);
        }
    }
    return link_cells(codes);
}

std::vector<std::size_t> Binder::cells_read_by(const Member& reader, const std::vector<Member>& members,
                                               ReferenceWriter& writer) const {
    const auto position_of = [](const Member& member) { return member.cell->position(); };
    std::vector<std::size_t> read;
    for (const auto& reference : writer.with_references(position_of(reader), reader.stored, *reader.names).references) {
        const auto block = parts_.sheets.block_in(position_of(reader).sheet, address_in(reference));
        for (auto next = block ? std::ranges::lower_bound(members, block->first, {}, position_of) : members.end();
             next != members.end() && position_of(*next) <= block->last(); ++next) {
            if (block->contains(position_of(*next))) {
                read.push_back(next - members.begin());
            }
        }
    }
    return read;
}

void Binder::bind_cell(const Member& member, const Links& links, const std::vector<Position>& positions,
                       ReferenceWriter& writer) {
    const auto& [cell, site, stored, names] = member;
    auto wanted = writer.with_references(cell->position(), stored, *names);
    bool has_its_links = stored.links.size() == links.names_from.size();
    for (const auto& [source, taken] : links.names_from) {
        const auto& position = positions[source];
        const auto& link = wanted.links.emplace_back(writer.link(position, cell->position(), taken));
        const auto* present = has_its_links ? &stored.links[wanted.links.size() - 1] : nullptr;
        has_its_links = present != nullptr && present->names == link.names &&
                        (present->address == link.address || position_at(*cell, present->address) == position);
    }
    if (wanted.references.size() + wanted.links.size() > most_references_and_links) {
        overfull_.insert(cell->position());
        has_unresolved_ = true;
        if (!stored.own_address.empty() || site.is_py()) {
            const PythonCell typed{.code = stored.written_code(), .is_object = stored.is_object};
            entries_.rewrite(*cell, typed.in_place_of(cell->formula.text, site));
        }
        return;
    }
    const bool is_bound =
        names_itself(*cell, stored) && wanted.code == stored.code && wanted.references == stored.references;
    if (is_bound && has_its_links) {
        return;
    }
    // Even with AutoCalculate off: a macro's recalculation gives no sign of itself, and would leave the old link.
    if (parts_.sheets.is_frozen(cell->formula)) {
        has_unresolved_ = true;
        entries_.fail_frozen_cell(*cell);
    } else {
        // Text that was copied from another cell's formula has run in that cell's name.
        if (const auto other = position_at(*cell, stored.own_address); other && other != cell->position()) {
            parts_.runs.forget(*other);
        }
        entries_.rewrite(*cell, wanted.in_place_of(cell->formula.text, site));
    }
}

BoundDraft Binder::draft(const Position& position, const kernel::CodeNames& names, const kernel::Remarks* last_run) {
    const Override<std::optional<codec::Failure>> fault(reader_.fault(), std::nullopt);
    ReferenceWriter writer(parts_.sheets);
    BoundDraft draft{.cell = writer.with_references(position, {}, names)};
    std::map<Position, LinkedCode> cells{{position, {.names = &names, .last_run = last_run}}};
    for (const auto& cell : python_formulas(parts_.sheets, parts_.sheets.used_blocks())) {
        const auto* site =
            cell.text.is_python_cell() && cell.position() != position ? cell.text.python_cell() : nullptr;
        const auto stored = site != nullptr ? PythonCell::of(cell.formula.text, *site) : std::nullopt;
        if (const auto* known = stored ? reader_.names_of(stored->code) : nullptr) {
            const auto* run = parts_.runs.search(cell.position(), id_of_code(stored->code));
            cells[cell.position()] = {.names = known, .last_run = run != nullptr ? run->remarks.get() : nullptr};
        } else if (stored) {
            throw std::runtime_error(reader_.fault() ? reader_.fault()->message
                                                     : "Python is still calculating; try again");
        }
    }
    const std::vector<Position> positions(std::views::keys(cells).begin(), std::views::keys(cells).end());
    const std::vector<LinkedCode> codes(std::views::values(cells).begin(), std::views::values(cells).end());
    const auto links = link_cells(codes).at(std::ranges::find(positions, position) - positions.begin());
    for (const auto& [source, taken] : links.names_from) {
        draft.cell.links.push_back(writer.link(positions[source], position, taken));
        draft.sources.push_back(positions[source]);
    }
    return draft;
}

std::optional<codec::Failure> Binder::hindrance_to(const Position& position) const {
    if (overfull_.contains(position)) {
        return codec::Failure{.message = "A Python cell can read at most " + std::to_string(most_references_and_links) +
                                         " ranges and other Python cells"};
    }
    return reader_.fault();
}

} // namespace pyforcalc::engine
