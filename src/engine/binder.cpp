#include "engine/binder.hpp"

#include "codec/cell_name.hpp"
#include "codec/utf.hpp"
#include "engine/override.hpp"
#include "formula/argument_text.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {
namespace {

std::u16string cell_address(const Position& position, std::string_view dollar) {
    return codec::utf16_of(std::string(dollar) + codec::column_letters(position.column) + std::string(dollar) +
                           std::to_string(position.row + 1));
}

// Fixed, so that a copy of the reader starts out with the same source.
std::u16string link_address(const Sheets& sheets, const Position& source, const Position& reader) {
    const auto name = codec::utf16_of(sheets.name_of({.first = source}));
    const auto sheet = source.sheet == reader.sheet ? u"" : u'$' + name.substr(0, name.rfind(u'.') + 1);
    return sheet + cell_address(source, "$");
}

std::u16string spaced(const kernel::Names& names) {
    std::string text;
    for (const auto& name : names) {
        text += (text.empty() ? "" : " ") + name;
    }
    return codec::utf16_of(text);
}

// In the quotes that the user chose: inside an f-string, the others may be taken.
std::u16string marked_string(std::u16string_view source, const Mark& mark, std::u16string_view tail) {
    const char16_t quote = source.ends_with(u'"') ? u'"' : u'\'';
    auto text = quote + mark.text();
    for (const char16_t unit : tail) {
        text.append(unit == quote || unit == u'\\' ? 1 : 0, u'\\') += unit;
    }
    return text + quote;
}

std::string name_error_for(const std::string& name) {
    return "NameError: name '" + name + "'";
}

} // namespace

KnownNames known_names(const Sheets& sheets, std::int32_t sheet) {
    KnownNames known{.sheets = sheets.sheet_names(), .tables = sheets.table_names()};
    for (const auto& [name, content] : sheets.names()) {
        // Calc would repeat the call for each item of an inline array.
        if (!content.starts_with(u'{')) {
            (sheets.block_in(sheet, name) ? known.ranges : known.expressions).push_back(name);
        }
    }
    return known;
}

std::optional<Position> Binder::position_at(const PyCell& cell, std::u16string_view address) const {
    const auto block = parts_.sheets.block_in(cell.position().sheet, address);
    return block ? std::optional(block->first) : std::nullopt;
}

bool Binder::names_itself(const PyCell& cell, const PythonCell& stored) const {
    return stored.own_address == cell_address(cell.position(), "") ||
           (stored.own_address.find(u'$') == std::u16string::npos &&
            position_at(cell, stored.own_address) == cell.position());
}

void Binder::look_at_index() {
    is_due_ |= has_unresolved_;
    for (const auto& [position, cell] : parts_.index.cells()) {
        const auto* site = is_due_ ? nullptr : cell.text.python_cell();
        if (const auto stored = site != nullptr ? PythonCell::of(cell.formula.text, *site) : std::nullopt) {
            is_due_ = !names_itself(cell, *stored) || !names_.contains(id_of_code(stored->code));
        }
    }
}

bool Binder::has_work() const {
    return is_due_ || parts_.runs.has_news() || (owes_links_ && !parts_.calculation.is_on_hold());
}

void Binder::bind() {
    constexpr std::size_t most_codes = 20'000;
    if (auto script = parts_.runner.initialization_script(); script != script_ || names_.size() > most_codes) {
        script_ = std::move(script);
        names_.clear();
    }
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
    python_fault_.reset();
    known_names_.clear();
    plain_setters_.clear();
    auto members = find_members();
    if (!members || !adopt_failed_formulas(*members)) {
        return false;
    }
    // What these cells do with names must be known before any link is changed.
    if (!parts_.calculation.is_on_hold() && run_unknown_cells(*members)) {
        entries_.catch_up();
        return !parts_.background.is_busy();
    }
    hints_.clear();
    overfull_.clear();
    has_unresolved_ = owes_links_ = false;
    const auto links = links_of(*members);
    for (std::size_t index = 0; index < links.size(); ++index) {
        note_hints(*members, index, links[index]);
    }
    for (std::size_t index = 0; index < links.size(); ++index) {
        parts_.host.contain([&] { bind_cell(*members, index, links[index]); });
    }
    entries_.catch_up();
    return parts_.runs.has_news() && !parts_.background.is_busy();
}

// Null if Python can't say.
const kernel::CodeNames* Binder::names_of(const std::u16string& code) {
    if (const auto known = names_.find(id_of_code(code)); known != names_.end()) {
        return &known->second;
    }
    // A request would end the call that is in the background.
    if (parts_.background.is_busy() || python_fault_) {
        return nullptr;
    }
    const auto reply = parts_.runner.ask({.service = u"names", .text = code}).result;
    if (auto names = kernel::CodeNames::parse(reply)) {
        return &names_.emplace(id_of_code(code), std::move(*names)).first->second;
    }
    const auto* failure = std::get_if<codec::Failure>(&reply);
    python_fault_ = failure != nullptr ? *failure : codec::Failure{.message = "Python could not read the code"};
    return nullptr;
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
            const auto* names = names_of(stored->code);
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
            failed.push_back({.cell = &cell, .site = site, .stored = {.code = *text}, .names = names_of(*text)});
            if (failed.back().names == nullptr) {
                return false;
            }
        }
    }
    kernel::Names defined;
    for (std::size_t counted = 0; !failed.empty();) {
        for (; counted < members.size(); ++counted) {
            defined.insert(members[counted].names->defines.begin(), members[counted].names->defines.end());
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
        codes.push_back({.names = names,
                         .last_run = run != nullptr ? run->remarks.get() : nullptr,
                         .gives_names = cell->text.is_one_call});
    }
    return link_cells(codes);
}

PythonCell Binder::with_references(const Member& member) {
    const auto& position = member.cell->position();
    PythonCell bound{.code = member.names->code_before,
                     .is_object = member.stored.is_object,
                     .own_address = cell_address(position, "")};
    for (const auto& [source, value, code_after] : member.names->references) {
        std::optional<XlReference> reference;
        std::u16string_view tail = value;
        const auto mark = Mark::take(tail);
        if (mark && mark->number <= member.stored.references.size()) {
            reference = {member.stored.references[mark->number - 1], mark->is_excel_style, std::u16string(tail)};
        } else if (!mark) {
            if (!known_names_.contains(position.sheet)) {
                known_names_[position.sheet] = known_names(parts_.sheets, position.sheet);
            }
            reference = resolve_xl_reference(value, known_names_[position.sheet]);
            has_unresolved_ |= !reference;
        }
        if (!reference) {
            // A mark without its argument must not come to stand for another's.
            bound.code += (mark ? u"'#REF!'" : source) + code_after;
            continue;
        }
        auto& arguments = bound.references;
        const auto number =
            static_cast<std::size_t>(std::ranges::find(arguments, reference->argument) - arguments.begin());
        if (number == arguments.size()) {
            arguments.push_back(reference->argument);
        }
        bound.code += marked_string(source, {number + 1, reference->is_excel_style}, reference->tail) + code_after;
    }
    return bound;
}

void Binder::bind_cell(const std::vector<Member>& members, std::size_t index, const Links& links) {
    const auto& [cell, site, stored, names] = members[index];
    auto wanted = with_references(members[index]);
    bool has_its_links = stored.links.size() == links.names_from.size();
    for (const auto& [source, taken] : links.names_from) {
        const auto& position = members[source].cell->position();
        const auto& link =
            wanted.links.emplace_back(link_address(parts_.sheets, position, cell->position()), spaced(taken));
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
    if (is_bound && parts_.calculation.is_on_hold()) {
        owes_links_ = true;
    } else if (parts_.sheets.is_frozen(cell->formula)) {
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
    known_names_.clear();
    PyCell own(PyFormula::of({.block = {.first = position}, .text = {}}));
    const Override unresolved(has_unresolved_, has_unresolved_);
    const Override<std::optional<codec::Failure>> fault(python_fault_, std::nullopt);
    BoundDraft draft{.cell = with_references({.cell = &own, .site = {}, .stored = {}, .names = &names})};
    std::map<Position, LinkedCode> cells{{position, {.names = &names, .last_run = last_run}}};
    for (const auto& cell : python_formulas(parts_.sheets, parts_.sheets.used_blocks())) {
        const auto* site =
            cell.text.is_python_cell() && cell.position() != position ? cell.text.python_cell() : nullptr;
        const auto stored = site != nullptr ? PythonCell::of(cell.formula.text, *site) : std::nullopt;
        if (const auto* known = stored ? names_of(stored->code) : nullptr) {
            const auto* run = parts_.runs.search(cell.position(), id_of_code(stored->code));
            cells[cell.position()] = {.names = known, .last_run = run != nullptr ? run->remarks.get() : nullptr};
        } else if (stored) {
            throw std::runtime_error(python_fault_ ? python_fault_->message : "Python is still calculating; try again");
        }
    }
    const std::vector<Position> positions(std::views::keys(cells).begin(), std::views::keys(cells).end());
    const std::vector<LinkedCode> codes(std::views::values(cells).begin(), std::views::values(cells).end());
    const auto links = link_cells(codes).at(std::ranges::find(positions, position) - positions.begin());
    for (const auto& [source, taken] : links.names_from) {
        draft.cell.links.emplace_back(link_address(parts_.sheets, positions[source], position), spaced(taken));
        draft.sources.push_back(positions[source]);
    }
    return draft;
}

void Binder::note_hints(const std::vector<Member>& members, std::size_t index, const Links& links) {
    const auto& position = members[index].cell->position();
    const auto address_of = [&](const Position& cell) { return parts_.sheets.name_of({.first = cell}); };
    for (const auto& [name, way] : links.circles) {
        auto hint = "The cells are in a circle: " + address_of(position) + " takes " + name + " from ";
        for (const auto cell : way) {
            hint += address_of(members[cell].cell->position()) + ", which needs ";
        }
        hints_[position][name_error_for(name)] = hint + address_of(position);
    }
    for (const auto& name : links.undefined) {
        if (const auto setter = plain_formula_that_sets(name); setter && setter != position) {
            hints_[position][name_error_for(name)] =
                address_of(*setter) + " sets it, but only a formula that is one PY.CELL shares its names";
        }
    }
}

std::optional<Position> Binder::plain_formula_that_sets(const std::string& name) {
    const auto [known, is_new] = plain_setters_.try_emplace(name);
    const auto text = codec::utf16_of(name);
    for (const auto& [position, cell] : parts_.index.cells()) {
        if (!is_new || known->second) {
            break;
        }
        for (const auto& site : cell.text.is_python_cell() ? std::vector<CallSite>() : cell.text.calls) {
            const auto code =
                site.code_argument.find(text) != std::u16string::npos ? literal_of(site.code_argument) : std::nullopt;
            if (const auto* names = code ? names_of(*code) : nullptr;
                names != nullptr && names->defines.contains(name)) {
                known->second = position;
            }
        }
    }
    return known->second;
}

std::string Binder::hint_for(const Position& position, std::string_view message) const {
    if (const auto hints = hints_.find(position); hints != hints_.end()) {
        for (const auto& [start, hint] : hints->second) {
            if (message.starts_with(start)) {
                return hint;
            }
        }
    }
    return {};
}

std::optional<codec::Failure> Binder::hindrance_to(const Position& position) const {
    if (overfull_.contains(position)) {
        return codec::Failure{.message = "A Python cell can read at most " + std::to_string(most_references_and_links) +
                                         " ranges and other Python cells"};
    }
    return python_fault_;
}

} // namespace pyforcalc::engine
