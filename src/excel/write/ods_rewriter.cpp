// Takes everything of ours out of an .ods file, and leaves the results.

#include "codec/utf.hpp"
#include "excel/write/area.hpp"
#include "excel/write/ordinary_formula.hpp"
#include "excel/write/package.hpp"
#include "excel/write/rewrite.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace pyforcalc::excel::write {
namespace {

using formula::Block;
using formula::Position;

constexpr const char* formula_attribute = "table:formula";
constexpr const char* array_rows = "table:number-matrix-rows-spanned";
constexpr const char* array_columns = "table:number-matrix-columns-spanned";
constexpr std::u16string_view formula_prefix = u"of:";
// In the order of codec::CellError.
constexpr std::array error_formulas{"of:=#NULL!", "of:=#DIV/0!", "of:=#VALUE!", "of:=#REF!",
                                    "of:=#NAME?", "of:=#NUM!",   "of:=#N/A"};

std::u16string formula_of(const pugi::xml_attribute& attribute) {
    const auto text = codec::utf16_of(attribute.value());
    return text.substr(text.starts_with(formula_prefix) ? formula_prefix.size() : 0);
}

void replace_formula(pugi::xml_attribute attribute, const std::u16string& text) {
    const bool has_prefix = std::string_view(attribute.value()).starts_with("of:");
    attribute.set_value(((has_prefix ? "of:" : "") + codec::utf8_of(text)).c_str());
}

class OdsRewriter {
public:
    OdsRewriter(Package& package, const Facts& facts)
        : package_(package), facts_(facts),
          body_(package.root("content.xml").child("office:body").child("office:spreadsheet")) {}

    Notes rewrite() && {
        index_sheets();
        rewrite_names();
        for (const auto& [position, block] : formulas_) {
            rewrite_cell(block);
        }
        rewrite_conditional_formats();
        rewrite_validity_rules();
        for (auto& old : elements_named(body_.child("table:tracked-changes"), "table:change-track-table-cell")) {
            if (needs_python(old.attribute(formula_attribute))) {
                old.remove_attribute(formula_attribute);
            }
        }
        rewrite_pictures();
        for (const auto& property : elements_named(package_.root("meta.xml"), "meta:user-defined")) {
            if (std::string_view(property.attribute("meta:name").value()).starts_with("PyForCalc.")) {
                remove_element(property);
            }
        }
        return std::move(notes_);
    }

private:
    // Calc writes each cell of a formula by itself, so none of those is among the repeated ones.
    void index_sheets() {
        for (const auto& table : body_.children("table:table")) {
            Position at{.sheet = static_cast<std::int32_t>(sheets_.size())};
            sheets_.push_back(codec::utf16_of(table.attribute("table:name").value()));
            tables_.push_back(table);
            for (const auto& row : elements_named(table, "table:table-row")) {
                at.column = 0;
                for (const auto& cell : row.children()) {
                    index_cell(at, cell);
                    at.column += cell.attribute("table:number-columns-repeated").as_int(1);
                }
                at.row += row.attribute("table:number-rows-repeated").as_int(1);
            }
        }
    }

    void index_cell(const Position& at, const pugi::xml_node& cell) {
        const bool has_formula = !cell.attribute(formula_attribute).empty();
        if (has_formula) {
            formulas_[at] = {.first = at,
                             .rows = cell.attribute(array_rows).as_int(1),
                             .columns = cell.attribute(array_columns).as_int(1)};
        }
        // Only a formula's result has this.
        if (has_formula || !cell.attribute("office:string-value").empty()) {
            results_[at] = cell;
        }
    }

    [[nodiscard]] bool needs_python(const pugi::xml_attribute& attribute) const {
        const auto text = formula_of(attribute);
        return formula::calls_python(text) || python_names_.are_used_by(text);
    }

    // Without a sheet, a spill's cell must be absolute.
    [[nodiscard]] std::optional<OrdinaryFormula> ordinary(const pugi::xml_attribute& attribute,
                                                          std::optional<std::int32_t> sheet,
                                                          bool needs_absolute = false) const {
        const auto spill = [&](std::u16string_view cell) -> Replacements::Text {
            const auto area = Area::parse(cell, Syntax::ods, sheets_, sheet);
            const auto found = area ? formulas_.find(area->block.first) : formulas_.end();
            if (found == formulas_.end() || (needs_absolute && !area->is_absolute)) {
                return std::nullopt;
            }
            return area->text_for(found->second, Syntax::ods);
        };
        const auto text = formula_of(attribute);
        return python_names_.are_used_by(text) ? std::nullopt : as_ordinary(text, {.spill = spill});
    }

    // For a name or a rule. False if it can't do without Python.
    bool make_ordinary(const pugi::xml_attribute& attribute, std::optional<std::int32_t> sheet) {
        const auto plain = ordinary(attribute, sheet, true);
        if (plain && needs_python(attribute)) {
            replace_formula(attribute, plain->text);
        }
        return plain.has_value();
    }

    void note_left_out(std::string what) {
        notes_.push_back({.place = std::move(what), .text = "left out, because it calls Python"});
    }

    void rewrite_names() {
        for (bool has_changed = true; std::exchange(has_changed, false);) {
            for (const auto& name : elements_named(body_, "table:named-expression")) {
                if (!make_ordinary(name.attribute("table:expression"), std::nullopt)) {
                    const std::string text = name.attribute("table:name").value();
                    python_names_.add(codec::utf16_of(text));
                    note_left_out("The name " + text);
                    remove_element(name);
                    has_changed = true;
                }
            }
        }
    }

    void rewrite_cell(const Block& block) {
        auto cell = results_.at(block.first);
        const auto attribute = cell.attribute(formula_attribute);
        if (!needs_python(attribute)) {
            return;
        }
        const auto plain = ordinary(attribute, block.first.sheet);
        const bool becomes_array = plain && plain->needs_array && cell.attribute(array_rows).empty();
        if (plain && !(becomes_array && plain->has_other_ranges)) {
            replace_formula(attribute, plain->text);
            if (becomes_array) {
                set_attribute(cell, array_rows, "1");
                set_attribute(cell, array_columns, "1");
            }
            return;
        }
        for (const char* name : {formula_attribute, array_rows, array_columns}) {
            cell.remove_attribute(name);
        }
        for (auto at = block.first; at.row <= block.last().row; ++at.row) {
            for (auto result = results_.lower_bound(at);
                 result != results_.end() && result->first.row == at.row && block.contains(result->first); ++result) {
                keep_result(result->first, result->second);
            }
        }
    }

    void keep_result(const Position& position, pugi::xml_node cell) const {
        const auto text = cell.attribute("office:string-value");
        if (text.empty()) {
            return;
        }
        if (*text.value() != '\0') {
            // Only paragraphs make several lines of a cell.
            if (!cell.child("text:p").next_sibling("text:p").empty()) {
                cell.remove_attribute(text);
            }
        } else if (const auto error = facts_.error_at(position)) {
            // A cell can hold an error only as a formula.
            set_attribute(cell, formula_attribute, error_formulas.at(static_cast<std::size_t>(*error) - 1));
        } else {
            for (const char* name : {"office:string-value", "office:value-type", "calcext:value-type"}) {
                cell.remove_attribute(name);
            }
            cell.remove_child("text:p");
        }
    }

    void rewrite_conditional_formats() {
        for (std::int32_t sheet = 0; std::cmp_less(sheet, tables_.size()); ++sheet) {
            const auto list = tables_[sheet].child("calcext:conditional-formats");
            for (const auto& format : elements_named(list, "calcext:conditional-format")) {
                for (const auto& rule : std::vector(format.begin(), format.end())) {
                    const auto thresholds = std::vector(rule.begin(), rule.end());
                    const auto can_stay = [&](const pugi::xml_node& element) {
                        return make_ordinary(element.attribute("calcext:value"), sheet);
                    };
                    if (!can_stay(rule) || !std::ranges::all_of(thresholds, can_stay)) {
                        note_left_out(std::string("The conditional format of ") +
                                      format.attribute("calcext:target-range-address").value());
                        remove_element(rule);
                    }
                }
                if (format.first_child().empty()) {
                    remove_element(format);
                }
            }
        }
        // Styles repeat the rules for other programs.
        for (const auto& rule : elements_named(body_.root(), "style:map")) {
            if (!make_ordinary(rule.attribute("style:condition"), std::nullopt)) {
                remove_element(rule);
            }
        }
    }

    // Cells name their rule, so it stays, with its help text and no condition.
    void rewrite_validity_rules() {
        for (auto rule : body_.child("table:content-validations").children()) {
            const auto base = codec::utf16_of(rule.attribute("table:base-cell-address").value());
            const auto area = Area::parse(u'[' + base + u']', Syntax::ods, sheets_, 0);
            if (!make_ordinary(rule.attribute("table:condition"),
                               area ? std::optional(area->block.first.sheet) : std::nullopt)) {
                note_left_out("A validity rule" +
                              (area ? " on " + codec::utf8_of(sheets_[area->block.first.sheet]) : ""));
                rule.remove_attribute("table:condition");
            }
        }
    }

    void rewrite_pictures() {
        std::map<std::pair<std::int32_t, std::string>, bool> is_hidden;
        for (const auto& picture : facts_.pictures) {
            is_hidden[{picture.owner.sheet, picture.name}] = picture.is_hidden;
        }
        std::size_t number = 0;
        for (std::int32_t sheet = 0; std::cmp_less(sheet, tables_.size()); ++sheet) {
            for (const auto& frame : elements_named(tables_[sheet], "draw:frame")) {
                const auto found = is_hidden.find({sheet, frame.attribute("draw:name").value()});
                if (found != is_hidden.end() && found->second) {
                    remove_element(frame);
                } else if (found != is_hidden.end()) {
                    set_attribute(frame, "draw:name", "Picture " + std::to_string(++number));
                }
            }
        }
    }

    Package& package_;
    const Facts& facts_;
    pugi::xml_node body_;
    SheetNames sheets_;
    std::vector<pugi::xml_node> tables_;
    std::map<Position, Block> formulas_;
    std::map<Position, pugi::xml_node> results_; // the first cell of each formula, and those that show text or errors
    PythonNames python_names_;
    Notes notes_;
};

} // namespace

Notes rewrite_ods_with_values(const std::filesystem::path& from, const std::filesystem::path& to, const Facts& facts) {
    Package package(from);
    auto notes = OdsRewriter(package, facts).rewrite();
    package.write(to);
    return notes;
}

} // namespace pyforcalc::excel::write
