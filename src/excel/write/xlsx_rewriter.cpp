// Decides what becomes of each formula, name, rule, picture and property of ours in an .xlsx file.

#include "codec/utf.hpp"
#include "excel/read/py_call.hpp"
#include "excel/write/cell_values.hpp"
#include "excel/write/drawings.hpp"
#include "excel/write/excel_cell.hpp"
#include "excel/write/initialization.hpp"
#include "excel/write/ordinary_formula.hpp"
#include "excel/write/python_parts.hpp"
#include "formula/argument_text.hpp"
#include "kernel/handle_text.hpp"

#include <algorithm>
#include <utility>

namespace pyforcalc::excel::write {
namespace {

constexpr const char* own_functions = "ORG.PYFORCALC.";
constexpr std::u16string_view excels_py = u"_xlfn._xlws.PY(";
constexpr const char* different_rules =
    "Excel has its own rules for results: there a missing value is #NUM!, None is a 0 that reads None, and a dict or a "
    "record stays in one cell. Its Python and packages differ too";

class XlsxRewriter {
public:
    XlsxRewriter(Package& package, Aim aim, const Facts& facts)
        : book_(package), values_(book_), python_(book_), aim_(aim), facts_(facts) {}

    Notes rewrite() && {
        find_python_names();
        find_formulas();
        if (aim_ != Aim::values_copy) {
            choose_excel_cells();
        }
        const auto pictures = DrawnPicture::find(book_, facts_.pictures);
        rewrite_cells(pictures);
        rewrite_names();
        for (const auto sheet : aim_ != Aim::values_copy && facts_.follows_excel ? sheets_ : std::set<std::int32_t>()) {
            respell_tables(sheet);
        }
        for (const auto sheet : sheets_) {
            rewrite_rules(sheet);
            drop_handle_tokens(sheet);
        }
        drop_tracked_formulas();
        if (aim_ != Aim::values_copy) {
            keep_arrays_dynamic();
            write_python();
        }
        drop_properties();
        return std::move(notes_);
    }

private:
    // A formula that calls us, or uses a name that does.
    struct Own {
        const FormulaCell* formula = nullptr;
        std::u16string text;                         // with its =
        std::optional<formula::PythonCell> python{}; // while Excel can have it as a Python cell
        Obstacle obstacle{};
        bool stays_ours = false;
        bool is_plain = false; // a PY with only its code, which becomes a Python cell
    };

    std::vector<pugi::xml_node> defined_names() { return elements_named(book_.workbook(), "definedName"); }

    void note(const Position& position, std::string text) {
        notes_.push_back({.place = place_of(position, book_.sheet_names()), .text = std::move(text)});
    }

    // What becomes of a thing that Excel can't have.
    std::string fate(const char* in_a_copy, const Obstacle& obstacle) {
        has_own_formulas_ |= aim_ == Aim::save;
        return (aim_ == Aim::save ? "only Python for Calc can compute it" : in_a_copy) + (", because " + obstacle);
    }

    // Finding.

    void find_python_names() {
        for (bool has_changed = true; std::exchange(has_changed, false);) {
            for (const auto& name : defined_names()) {
                if (!lost_names_.contains(name) && !ordinary(formula_in(name), std::nullopt)) {
                    has_changed = true;
                    lost_names_.insert(name);
                    python_names_.add(codec::utf16_of(name.attribute("name").value()));
                }
            }
        }
    }

    void find_formulas() {
        auto signs = values_.signs_of_logicals();
        signs.insert(signs.end(), {own_functions, "_xlws.", "[[#", std::string(start_of_handle_token)});
        if (aim_ != Aim::values_copy && facts_.follows_excel) {
            signs.emplace_back(R"(t="array")");
        }
        std::ranges::transform(python_names_.all(), std::back_inserter(signs), codec::utf8_of);
        for (std::int32_t sheet = 0; sheet < book_.sheet_count(); ++sheet) {
            if (!book_.sheet_has_any(sheet, signs)) {
                continue;
            }
            sheets_.insert(sheet);
            values_.mark_logicals(sheet);
            for (const auto& [position, cell] : book_.formulas_on(sheet)) {
                auto text = u'=' + formula_in(cell.cell.child("f"));
                if (formula::calls_python(text) || python_names_.are_used_by(text) || is_unconverted(text)) {
                    own_.try_emplace(position, Own{.formula = &cell, .text = std::move(text)});
                }
            }
        }
    }

    // One of Excel's own Python cells, which couldn't be converted on opening.
    static bool is_unconverted(std::u16string_view text) {
        return formula::starts_with_name(text.substr(1), excels_py);
    }

    // Choosing.

    void choose_excel_cells() {
        Words shared;
        Words read;
        for (const auto& [position, own] : own_) {
            shared.merge(names_taken_by(own.text));
            read.merge(words_read_by(own.text));
        }
        for (auto& [position, own] : own_) {
            auto found = python_cell_in(own.text, facts_, shared, read);
            auto* cell = std::get_if<formula::PythonCell>(&found);
            own.is_plain = cell != nullptr && !formula::FormulaText::parse(own.text).is_python_cell();
            if (cell == nullptr) {
                own.obstacle = std::get<Obstacle>(found);
            } else if (own.is_plain && aim_ == Aim::save) {
                own.obstacle = "Excel's Python cells share their names, and have other rules for results";
            } else {
                own.python = std::move(*cell);
            }
        }
        for (bool has_changed = aim_ == Aim::excel_copy; std::exchange(has_changed, false);) {
            for (auto& [position, own] : own_) {
                if (auto obstacle = own.python ? missing_input_of(position, *own.python) : std::nullopt) {
                    own.python.reset();
                    own.obstacle = std::move(*obstacle);
                    has_changed = true;
                }
            }
        }
    }

    [[nodiscard]] bool is_excel_cell(const Position& position) const {
        const auto found = own_.find(position);
        return found != own_.end() && found->second.python.has_value();
    }

    // What a Python cell needs, and wouldn't get in Excel.
    std::optional<Obstacle> missing_input_of(const Position& position, const formula::PythonCell& cell) {
        const auto name_of = [&](const Area& area) { return place_of(area.block.first, book_.sheet_names()); };
        for (const auto& link : cell.links) {
            const auto source = book_.area_of(link.address, position.sheet);
            const auto taken = "it takes " + (link.names == u"<settings>" ? "settings" : codec::utf8_of(link.names));
            if (source && source->block.first > position) {
                return taken + " from " + name_of(*source) + ", which Excel runs after it";
            }
            if (source && !is_excel_cell(source->block.first)) {
                return taken + " from " + name_of(*source) + ", which is no Python cell in Excel";
            }
        }
        for (const auto& reference : cell.references) {
            if (python_names_.are_used_by(reference)) {
                return "it reads a name that needs Python for Calc";
            }
            const auto source = book_.area_of(formula::address_in(reference), position.sheet);
            if (source && holds_lost_object(*source)) {
                return "it takes an object from " + name_of(*source) + ", which is no Python cell in Excel";
            }
        }
        return std::nullopt;
    }

    bool holds_lost_object(const Area& area) {
        const auto* source = area.block.first == area.block.last() ? book_.formula_at(area.block.first) : nullptr;
        return source != nullptr && shows_handle(source->cell) && !is_excel_cell(area.block.first);
    }

    // Ordinary formulas.

    std::optional<std::u16string> whole_spill(std::u16string_view cell, std::optional<std::int32_t> sheet) {
        const auto area = book_.area_of(cell, sheet);
        if (aim_ == Aim::save || (area && is_excel_cell(area->block.first))) {
            if (area) {
                anchors_.insert(area->block.first);
            }
            return u"_xlfn.ANCHORARRAY(" + std::u16string(cell) + u')';
        }
        const auto* spill = area ? book_.formula_at(area->block.first) : nullptr;
        return spill == nullptr ? std::nullopt : std::optional(area->text_for(spill->block, Syntax::xlsx));
    }

    std::optional<std::u16string> field_of(std::u16string_view object, std::u16string_view field,
                                           std::optional<std::int32_t> sheet) {
        const auto area = book_.area_of(object, sheet);
        if (aim_ == Aim::values_copy || (aim_ == Aim::excel_copy && area && !is_excel_cell(area->block.first))) {
            return std::nullopt;
        }
        const auto name = formula::literal_of(field).value_or(u"");
        if (name == u"Python_str" || name == u"Python_type" || name == u"Python_typeName") {
            return u"_xlfn._DF_" + name + u'(' + std::u16string(object) + u')';
        }
        return u"_FV(" + std::u16string(object) + u';' + std::u16string(field) + u')';
    }

    // A name has no sheet. Its relative references, and a rule's, stand for other cells in each cell that uses it.
    std::optional<OrdinaryFormula> ordinary(std::u16string_view text, std::optional<std::int32_t> sheet,
                                            bool needs_absolute = false) {
        const auto spill = [&](std::u16string_view cell) {
            return needs_absolute && aim_ != Aim::save && std::ranges::count(cell, u'$') < 2 ? std::nullopt
                                                                                             : whole_spill(cell, sheet);
        };
        const auto field = [&](std::u16string_view object, std::u16string_view name) {
            return field_of(object, name, sheet);
        };
        return python_names_.are_used_by(text) ? std::nullopt : as_ordinary(text, {.spill = spill, .field = field});
    }

    bool write_ordinary(const Own& own) {
        const auto& cell = *own.formula;
        const auto plain = ordinary(own.text, cell.block.first.sheet);
        const bool becomes_array = plain && plain->needs_array && !cell.is_array;
        if (!plain || (becomes_array && plain->has_other_ranges && aim_ == Aim::values_copy)) {
            return false;
        }
        const auto element = cell.cell.child("f");
        set_formula(element, plain->text.substr(1));
        if (aim_ != Aim::values_copy && (cell.is_array || becomes_array)) {
            python_.make_dynamic(cell);
        } else if (becomes_array) {
            set_attribute(element, "t", "array");
            set_attribute(element, "ref", address_of(cell.block));
        }
        return true;
    }

    // Calc loads a dynamic array as one of fixed size, so only its functions and its readers tell what it was.
    void keep_arrays_dynamic() {
        for (const auto sheet : facts_.follows_excel ? sheets_ : std::set<std::int32_t>()) {
            for (const auto& [position, cell] : book_.formulas_on(sheet)) {
                if (cell.is_array && !own_.contains(position) &&
                    (anchors_.contains(position) || calls_dynamic_function(formula_in(cell.cell.child("f"))))) {
                    python_.make_dynamic(cell);
                }
            }
        }
    }

    // Cells.

    void rewrite_cells(const std::vector<DrawnPicture>& pictures) {
        std::map<Position, const DrawnPicture*> picture_at;
        for (const auto& drawn : pictures) {
            picture_at.emplace(drawn.picture->owner, &drawn);
        }
        // These go first, since they look at the results of other formulas.
        for (const auto& [position, own] : own_) {
            if (own.python) {
                const auto picture = picture_at.find(position);
                write_excel_cell(own, picture == picture_at.end() ? nullptr : picture->second);
            }
        }
        for (auto& [position, own] : own_) {
            if (!own.python) {
                rewrite_other_cell(own);
            }
        }
        std::size_t number = 0;
        for (const auto& drawn : pictures) {
            const auto owner = own_.find(drawn.picture->owner);
            if (owner != own_.end() && owner->second.stays_ours) {
                continue;
            }
            if (moved_into_cells_.contains(&drawn) || (drawn.picture->is_hidden && !linked_.contains(&drawn))) {
                drawn.remove();
            } else {
                drawn.rename(++number);
            }
        }
    }

    void write_py(const FormulaCell& cell, const ExcelCell& excel, bool is_object) {
        auto text = codec::utf8_of(excels_py) + std::to_string(python_.add_script(excel.script));
        text += is_object ? ",1" : ",0";
        for (const auto& argument : excel.arguments) {
            text += ',' + codec::utf8_of(argument);
        }
        cell.cell.child("f").text().set((text + ')').c_str());
        python_.make_dynamic(cell);
        for (const auto& each : std::set(excel.notes.begin(), excel.notes.end())) {
            note(cell.block.first, each);
        }
    }

    void write_excel_cell(const Own& own, const DrawnPicture* drawn) {
        const auto& cell = *own.formula;
        const auto& position = cell.block.first;
        const auto spill = [&](std::u16string_view first) {
            return whole_spill(first, position.sheet).value_or(std::u16string(first));
        };
        auto excel = excel_cell_for(*own.python, {.book = book_,
                                                  .aim = aim_,
                                                  .follows_excel = facts_.follows_excel,
                                                  .sheet = position.sheet,
                                                  .whole_spill = spill});
        if (const auto missing = aim_ == Aim::save ? missing_input_of(position, *own.python) : std::nullopt) {
            excel.notes.push_back("Excel can't compute it, because " + *missing);
        }
        if (own.is_plain && facts_.follows_excel) {
            excel.notes.emplace_back("it became a Python cell of Excel's, so its results may differ");
        }
        has_new_rules_ |= own.is_plain || !facts_.follows_excel;
        if ((own.is_plain || !facts_.follows_excel) && has_blank_results(cell)) {
            excel.notes.emplace_back("its blank results may be None or #NUM! in Excel");
        }
        const bool is_linked = drawn != nullptr && write_picture(cell.cell, *drawn);
        if (shows_handle(cell.cell)) {
            const auto handle = cached_text_of(cell.cell);
            python_.cache_object(cell.cell, kernel::handle_label_in(handle), facts_.preview_of(handle));
        } else if (own.python->is_object && values_.is_basic(cell.cell)) {
            python_.cache_basic_value(cell.cell);
        }
        write_py(cell, excel, own.python->is_object || is_linked);
    }

    bool has_blank_results(const FormulaCell& formula) {
        return std::ranges::any_of(book_.cells_in(formula.block), [&](const auto& each) {
            // A table's corner is blank in Excel too.
            const bool is_corner = each.first == formula.block.first && each.first != formula.block.last();
            return !is_corner && *each.second.child_value("v") == '\0';
        });
    }

    // True if the cell must be an object, for its drawing to show.
    bool write_picture(const pugi::xml_node& cell, const DrawnPicture& drawn) {
        const auto& picture = *drawn.picture;
        // The picture of a cell that has failed is hidden, and keeps its place for when the cell works again.
        const bool has_failed = std::string_view(cell.attribute("t").value()) == "e";
        const bool is_in_cell = picture.lies_in_its_cell && !drawn.is_grouped();
        if (drawn.image_part.empty() || (picture.is_hidden && (is_in_cell || !has_failed))) {
            return false;
        }
        if (is_in_cell) {
            python_.cache_picture(cell, drawn.image_part);
            moved_into_cells_.insert(&drawn);
            return false;
        }
        if (!picture.is_hidden) {
            python_.cache_picture_object(cell, drawn.image_part);
        }
        drawn.link_to(excel_reference_to(picture.owner, book_.sheet_names()));
        linked_.insert(&drawn);
        return true;
    }

    // Calc has kept its references up to date, but has put the words that it doesn't know in small letters.
    std::u16string restored_argument(std::u16string_view argument, std::int32_t sheet) {
        for (const std::u16string_view start : {u"_xlfn.ANCHORARRAY(", u"_xlfn.PQSOURCE("}) {
            if (formula::starts_with_name(argument, start)) {
                const auto rest = argument.substr(start.size());
                if (const auto area = book_.area_of(rest.substr(0, rest.size() - 1), sheet)) {
                    anchors_.insert(area->block.first);
                }
                return std::u16string(start).append(rest);
            }
        }
        return std::u16string(argument);
    }

    void write_unconverted(const FormulaCell& cell) {
        const auto call = PyCall::parse(codec::utf16_of(cell.cell.child_value("f")));
        if (!call || !facts_.kept_scripts.contains(call->script)) {
            // Its number would now be that of another cell's code.
            const std::string cause = "its code couldn't be read from the original file, and is only there";
            write_py(cell, {.script = codec::utf16_of("raise RuntimeError(\"" + cause + "\")"), .notes = {cause}},
                     false);
            return;
        }
        const auto& [code, tables] = facts_.kept_scripts.at(call->script);
        ExcelCell excel{.script = code};
        for (const auto& argument : call->references) {
            if (const auto index = excel.arguments.size(); index < tables.size() && !tables[index].empty()) {
                excel.arguments.push_back(tables[index]);
            } else if (argument.find(u"#NAME?") == std::u16string::npos) {
                excel.arguments.push_back(restored_argument(argument, cell.block.first.sheet));
            } else {
                excel.arguments.emplace_back(u"#REF!");
                excel.notes.emplace_back("Calc has lost one of its references, which became #REF!");
            }
        }
        if (call->reads_a_query()) {
            excel.notes.emplace_back("it reads a Power Query, which Calc doesn't keep, so it fails in Excel too");
        }
        write_py(cell, excel, call->is_object);
    }

    void rewrite_other_cell(Own& own) {
        const auto& cell = *own.formula;
        if (is_unconverted(own.text) && aim_ != Aim::values_copy) {
            write_unconverted(cell);
            return;
        }
        if (!is_unconverted(own.text) && write_ordinary(own)) {
            return;
        }
        if (aim_ != Aim::values_copy) {
            const bool is_for_a_name = !formula::calls_python(own.text);
            note(cell.block.first,
                 fate("became a value", is_for_a_name ? "it uses a name that needs Python for Calc" : own.obstacle));
        }
        own.stays_ours = aim_ == Aim::save;
        if (!own.stays_ours) {
            values_.drop_formula(cell);
        }
    }

    // Opening has spelled Sales[#All] as Sales[[#All]], for Calc.
    void respell_tables(std::int32_t sheet) {
        for (const auto& [position, formula] : book_.formulas_on(sheet)) {
            const auto own = own_.find(position);
            const auto element = formula.cell.child("f");
            if (std::string_view(element.child_value()).find("[[#") == std::string_view::npos ||
                (own != own_.end() && (own->second.stays_ours || own->second.python))) {
                continue;
            }
            const auto text = formula_in(element);
            std::u16string respelled;
            for (const auto& [kind, part, begin] : formula::tokens_of(text)) {
                const bool is_doubled = kind == formula::TokenKind::table_part && part.starts_with(u"[[#") &&
                                        part.find(u']') + 2 == part.size();
                respelled += is_doubled ? part.substr(1, part.size() - 2) : part;
            }
            set_formula(element, respelled);
        }
    }

    // Our own formulas keep theirs, by which we know on opening that they have to run again.
    void drop_handle_tokens(std::int32_t sheet) {
        if (aim_ != Aim::save) {
            return;
        }
        book_.package().keep_handles_in(book_.parts().sheets.at(sheet).part);
        for (const auto& [position, cell] :
             book_.cells_in({.first = {.sheet = sheet}, .rows = 1 << 24, .columns = 1 << 16})) {
            const auto own = own_.find(position);
            if (const std::string_view value = cell.child_value("v");
                value.find(start_of_handle_token) != std::string_view::npos &&
                (own == own_.end() || !own->second.stays_ours)) {
                cell.child("v").text().set(without_handle_tokens(value).c_str());
            }
        }
    }

    // The rest.

    void rewrite_names() {
        for (const auto& name : defined_names()) {
            if (lost_names_.contains(name)) {
                notes_.push_back({.place = std::string("The name ") + name.attribute("name").value(),
                                  .text = fate("left out", "it calls Python")});
                if (aim_ != Aim::save) {
                    remove_element(name);
                }
            } else if (const auto text = formula_in(name); formula::calls_python(text)) {
                set_formula(name, ordinary(text, std::nullopt).value().text);
            }
        }
    }

    // True if it can stay.
    bool rewrite_rule(const pugi::xml_node& rule, std::int32_t sheet) {
        bool can_stay = true;
        for (const char* name : {"formula", "formula1", "formula2", "xm:f"}) {
            for (const auto& element : elements_named(rule, name)) {
                const auto text = formula_in(element);
                const auto plain = ordinary(text, sheet, true);
                if (plain && plain->text != text) {
                    set_formula(element, plain->text);
                }
                can_stay &= plain.has_value();
            }
        }
        return can_stay && std::ranges::none_of(elements_named(rule, "cfvo"), [&](const pugi::xml_node& threshold) {
                   const auto text = codec::utf16_of(threshold.attribute("val").value());
                   return formula::calls_python(text) || python_names_.are_used_by(text);
               });
    }

    void rewrite_rules(std::int32_t sheet) {
        for (const std::string name : {"cfRule", "x14:cfRule", "dataValidation", "x14:dataValidation"}) {
            for (const auto& rule : elements_named(book_.sheet(sheet), name)) {
                if (rewrite_rule(rule, sheet)) {
                    continue;
                }
                const auto owner = name.ends_with("Rule") ? rule.parent() : rule;
                notes_.push_back(
                    {.place = (name.ends_with("Rule") ? "The conditional format of " : "The validity rule of ") +
                              book_.parts().sheets.at(sheet).name + "." + owner.attribute("sqref").value() +
                              owner.child_value("xm:sqref"),
                     .text = fate("left out", "it calls Python")});
                if (aim_ != Aim::save) {
                    remove_from_list(rule);
                }
            }
        }
    }

    // Excel refuses a list that is empty, or has a wrong count.
    static void remove_from_list(const pugi::xml_node& item) {
        const auto list = item.parent();
        const std::string name = item.name();
        remove_element(item);
        if (auto count = list.attribute("count")) {
            count.set_value(count.as_int() - 1);
        }
        const std::string_view list_name = list.name();
        if (list.child(name.c_str()).empty() && list_name != "worksheet" && list_name != "workbook") {
            remove_from_list(list);
        }
    }

    // Recorded changes hold the formulas that cells once had.
    void drop_tracked_formulas() {
        for (const auto& part : book_.package().zip().names()) {
            const bool is_log = aim_ != Aim::save && part.starts_with("xl/revisions/revisionLog");
            for (const auto& text : elements_named(is_log ? book_.package().root(part) : pugi::xml_node(), "f")) {
                if (formula::calls_python(formula_in(text))) {
                    remove_element(text);
                }
            }
        }
    }

    void write_python() {
        Words words;
        for (const auto& script : python_.scripts()) {
            words.merge(words_in(script));
        }
        if (!python_.scripts().empty() || facts_.follows_excel) {
            python_.write_code(initialization_for(facts_.script, facts_.follows_excel, std::move(words)));
        }
        python_.write_cached_values();
        // Python's objects aren't in the file, so its cells have to run.
        set_attribute(book_.workbook().child("calcPr"), "fullCalcOnLoad", "1");
        if (has_new_rules_) {
            notes_.push_back({.place = "", .text = different_rules});
        }
    }

    [[nodiscard]] bool keeps_property(std::string_view name) const {
        // That code is in Excel's part now, under other numbers.
        if (name.starts_with("PyForCalc.Unconverted")) {
            return false;
        }
        if (aim_ == Aim::save) {
            // Opening takes the script from Excel's part, if that has any cells. It has no place for the option.
            return !name.starts_with("PyForCalc.Scripts") || python_.scripts().empty() || facts_.shares_namespace;
        }
        // It keeps code that an assistant wrote from being trusted.
        return !name.starts_with("PyForCalc.") || (aim_ == Aim::excel_copy && name == "PyForCalc.Assistant");
    }

    void drop_properties() {
        for (const auto& relation : archive::relations_of(book_.package().zip(), "")) {
            const auto root =
                relation.kind == "custom-properties" ? book_.package().root(relation.part) : pugi::xml_node();
            for (const auto& property : elements_named(root, "property")) {
                if (!keeps_property(property.attribute("name").value())) {
                    remove_element(property);
                }
            }
        }
        // Calc lists each add-in function that it has written as a name.
        for (const auto& name : defined_names()) {
            const std::string_view text = name.attribute("name").value();
            if (name.attribute("function").as_bool() &&
                (text.starts_with("_xlfn.") || (text.starts_with("org.pyforcalc.") && !has_own_formulas_))) {
                remove_element(name);
            }
        }
        if (const auto list = book_.workbook().child("definedNames"); list.child("definedName").empty()) {
            remove_element(list);
        }
    }

    XlsxBook book_;
    CellValues values_;
    PythonParts python_;
    Aim aim_;
    const Facts& facts_;
    PythonNames python_names_;
    std::set<pugi::xml_node> lost_names_; // their elements
    std::set<std::int32_t> sheets_;       // that have something of ours
    std::map<Position, Own> own_;
    std::set<const DrawnPicture*> moved_into_cells_;
    std::set<const DrawnPicture*> linked_;
    std::set<Position> anchors_; // the cells that ANCHORARRAY names
    bool has_own_formulas_ = false;
    bool has_new_rules_ = false; // some code has followed our rules until now
    Notes notes_;
};

} // namespace

Notes rewrite_xlsx(const std::filesystem::path& from, const std::filesystem::path& to, Aim aim, const Facts& facts) {
    Package package(from);
    auto notes = XlsxRewriter(package, aim, facts).rewrite();
    package.drop_lost_custom_parts(archive::XlsxParts::of(package.zip()).workbook);
    package.write(to);
    return notes;
}

} // namespace pyforcalc::excel::write
