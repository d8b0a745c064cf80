#pragma once

#include "excel/read/part_reader.hpp"

#include <set>

namespace pyforcalc::excel {

// The cells of a workbook's sheets that Calc can't take in by itself.
struct SheetScan {
    struct FoundFormula {
        std::u16string
            py_call{}; // the whole formula, if it calls PY; else Calc's text of it needs `respelled_for_calc`
        bool is_dynamic = false;
        bool has_cached_value = false;
    };

    std::map<formula::Position, FoundFormula> formulas;
    // The attribute `vm` of each cell that shows an error in place of a rich value.
    std::map<formula::Position, std::size_t> rich_cells;
    // Those of them that hold a constant.
    std::set<formula::Position> rich_constants;
    // The names in _xlfn._DF_name, which Calc keeps only in small letters.
    std::set<std::u16string> field_names;
    std::size_t text_length = 0;

    // Both throw archive::BadFile, and keep what they have found until then.
    void add_sheet(PartReader& reader, const std::string& part, std::int32_t sheet);
    void add_defined_names(PartReader& reader, const std::string& workbook_part);
};

} // namespace pyforcalc::excel
