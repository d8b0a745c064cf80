#include "excel/write/cell_values.hpp"

namespace pyforcalc::excel::write {
namespace {

std::string_view type_of(const pugi::xml_node& cell) {
    return cell.attribute("t").as_string("n");
}

} // namespace

CellValues::CellValues(XlsxBook& book) : book_(book) {
    const auto part = book.parts().part_of_kind("styles");
    const auto styles = part ? book.package().root(*part) : pugi::xml_node();
    int number = 0;
    std::set<int> logical_formats;
    std::set<int> general_formats{0};
    for (const auto& format : styles.child("numFmts").children("numFmt")) {
        const std::string_view code = format.attribute("formatCode").value();
        if (code == "BOOLEAN;@") {
            logical_formats.insert(format.attribute("numFmtId").as_int());
            set_attribute(format, "formatCode", "General");
        } else if (code == "General") {
            general_formats.insert(format.attribute("numFmtId").as_int());
        }
    }
    for (const auto& style : styles.child("cellXfs").children("xf")) {
        const auto format = style.attribute("numFmtId").as_int();
        if (logical_formats.contains(format)) {
            logical_styles_.insert(number);
        }
        if (!general_formats.contains(format)) {
            formatted_styles_.insert(number);
        }
        ++number;
    }
}

std::vector<std::string> CellValues::signs_of_logicals() const {
    std::vector<std::string> signs;
    signs.reserve(logical_styles_.size());
    for (const auto style : logical_styles_) {
        signs.push_back(" s=\"" + std::to_string(style) + "\"");
    }
    return signs;
}

void CellValues::mark_logicals(std::int32_t sheet) {
    for (const auto& row : book_.sheet(sheet).child("sheetData").children("row")) {
        for (const auto& cell : row.children("c")) {
            const std::string_view value = cell.child_value("v");
            if (logical_styles_.contains(cell.attribute("s").as_int()) && type_of(cell) == "n" &&
                (value == "0" || value == "1")) {
                set_attribute(cell, "t", "b");
            }
        }
    }
}

bool CellValues::is_basic(const pugi::xml_node& cell) const {
    return *cell.child_value("v") != '\0' &&
           (type_of(cell) == "str" ||
            (type_of(cell) == "n" && !formatted_styles_.contains(cell.attribute("s").as_int())));
}

void CellValues::drop_formula(const FormulaCell& formula) {
    for (auto [position, cell] : book_.cells_in(formula.block)) {
        cell.remove_child("f");
        if (type_of(cell) != "str") {
            continue;
        }
        // That type is for formulas alone.
        const std::string text = cell.child_value("v");
        cell.remove_child("v");
        cell.remove_attribute("t");
        if (!text.empty()) {
            set_attribute(cell, "t", "inlineStr");
            auto element = cell.append_child("is").append_child("t");
            set_attribute(element, "xml:space", "preserve");
            element.text().set(text.c_str());
        }
    }
}

} // namespace pyforcalc::excel::write
