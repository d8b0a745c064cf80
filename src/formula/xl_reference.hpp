#pragma once

// From the text that xl is given to a reference that Calc follows.

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::formula {

// What a workbook has names for.
struct KnownNames {
    std::vector<std::u16string> sheets{};
    std::vector<std::u16string> tables{};
    std::vector<std::u16string> ranges{};      // names of fixed cells
    std::vector<std::u16string> expressions{}; // other names, which may stand for cells or for a value
};

struct XlReference {
    std::u16string argument; // of the stored formula
    bool is_excel_style = false;
    std::u16string tail{}; // "#" or "[Units]"

    bool operator==(const XlReference&) const = default;
};

// Nothing if the workbook has no such thing.
std::optional<XlReference> resolve_xl_reference(std::u16string_view text, const KnownNames& known);

// Whether a function's argument is nothing but cells of one sheet of this workbook.
bool is_plain_reference(std::u16string_view argument, const KnownNames& known);

} // namespace pyforcalc::formula
