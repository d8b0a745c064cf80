#pragma once

// From the text that xl is given to a reference that Calc follows.

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::formula {

// What a workbook has names for, as a formula on one of its sheets sees them.
struct KnownNames {
    struct Name {
        std::u16string name;
        std::u16string sheet{}; // the only one that knows it, if any
        bool is_range = false;  // it stands for more than one cell
    };

    std::vector<std::u16string> sheets{};
    std::u16string own_sheet{};
    std::vector<std::u16string> tables{};
    std::vector<Name> names{};
};

struct XlReference {
    std::u16string argument; // of the stored formula
    bool is_excel_style = false;
    std::u16string tail{}; // "#" or "[Units]"

    bool operator==(const XlReference&) const = default;
};

// Nothing if the workbook has no such thing.
std::optional<XlReference> resolve_xl_reference(std::u16string_view text, const KnownNames& known);

// A function's argument in its stored form, if it stands for cells of one sheet of this workbook.
std::optional<std::u16string> as_place(std::u16string_view argument, const KnownNames& known);

} // namespace pyforcalc::formula
