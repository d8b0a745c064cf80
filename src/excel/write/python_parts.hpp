#pragma once

// The parts that Python in Excel adds to a workbook: its code, and what its cells cache besides plain values.

#include "excel/write/xlsx_book.hpp"

namespace pyforcalc::excel::write {

class PythonParts {
public:
    explicit PythonParts(XlsxBook& book) : book_(book) {}

    // Its number. Equal scripts share one.
    std::size_t add_script(const std::u16string& script);
    [[nodiscard]] const std::vector<std::u16string>& scripts() const { return scripts_; }

    // Makes the cell's formula an array that spills.
    void make_dynamic(const FormulaCell& formula);

    // For an object cell that shows a number or text. It keeps that as its value.
    void cache_basic_value(pugi::xml_node cell);
    // These three leave #VALUE! as the plain value, as Excel does.
    void cache_object(pugi::xml_node cell, std::u16string_view label, std::u16string_view preview);
    void cache_picture(pugi::xml_node cell, const std::string& image_part);
    void cache_picture_object(pugi::xml_node cell, const std::string& image_part);

    // Call these once, last.
    void write_code(const std::u16string& initialization);
    void write_cached_values();

private:
    struct RichValue {
        std::size_t structure = 0;
        std::vector<std::string> values;
        std::optional<std::string> basic_value{};
        bool is_text = false;
    };

    // Each gives the rich value's number.
    std::size_t add_rich_value(std::string_view structure, RichValue value);
    std::size_t add_image(const std::string& part);
    std::size_t add_object(const std::string& type, const std::string& name, const std::string& text,
                           std::size_t preview);
    void attach(pugi::xml_node cell, std::size_t rich_value, bool hides_value);

    pugi::xml_node add_part(const std::string& name, const std::string& relation, const std::string& content_type,
                            const std::string& xml);
    void write_metadata();
    void write_rich_values();
    void write_images();

    XlsxBook& book_;
    std::vector<std::u16string> scripts_;
    std::map<std::u16string, std::size_t> script_numbers_;
    std::vector<std::string_view> structures_;
    std::vector<RichValue> rich_values_;
    std::vector<std::size_t> attached_; // the rich value of each `vm`
    std::vector<std::string> images_;
    bool has_dynamic_arrays_ = false;
};

} // namespace pyforcalc::excel::write
