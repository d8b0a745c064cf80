#pragma once

// From Excel's _xlfn._xlws.PY(script, type, references...) to a Python cell.

#include "excel/read/queries.hpp"
#include "formula/python_cell.hpp"
#include "formula/xl_reference.hpp"

namespace pyforcalc::excel {

// Takes the file's text of a formula, or Calc's.
bool calls_excel_python(std::u16string_view text);

struct PyCall {
    std::size_t script = 0;
    bool is_object = false;
    std::vector<std::u16string> references{};

    // Nothing unless the file's text of a formula is one such call.
    static std::optional<PyCall> parse(std::u16string_view text);
    [[nodiscard]] bool reads_a_query() const;
};

struct ConvertedCall {
    formula::PythonCell cell; // with no address of its own, and no links
    std::string flaw{};       // why it won't compute as in Excel
};

// An argument that can't become a reference stays in the code, as a string.
ConvertedCall convert_call(const PyCall& call, std::u16string_view script, const formula::KnownNames& known,
                           const Queries& queries);

} // namespace pyforcalc::excel
