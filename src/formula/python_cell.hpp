#pragma once

// A Python cell's formula. It is typed as PY.CELL("xl('A1') * k") and stored with real references, as
// PY.CELL("xl('%ref1%') * k";0;"v1";PY.AT(H9);PY.AT(A1);PY.AT($H$1;"k")). docs/internals/python-cells.md explains it.

#include "formula/formula_text.hpp"

namespace pyforcalc::formula {

inline constexpr std::u16string_view python_cell_version = u"v1";
// In place of names, PY.AT's second argument can say that the reference is to a whole spill; that it is a range even if
// it has shrunk to one cell; or, with the name in brackets, that it is to a database range.
inline constexpr std::u16string_view whole_spill = u"#";
inline constexpr std::u16string_view always_a_range = u":";
inline std::u16string whole_table(std::u16string_view name) {
    return u'[' + std::u16string(name) + u']';
}
inline bool is_whole_table(std::u16string_view detail) {
    return detail.starts_with(u'[');
}
inline bool is_link_detail(std::u16string_view detail) {
    return !detail.empty() && detail != whole_spill && detail != always_a_range && !is_whole_table(detail);
}
// Calc allows a function 255 arguments.
inline constexpr std::size_t most_references_and_links = 250;

struct PythonCell {
    // Another Python cell, and the names that this one takes from it.
    struct Link {
        std::u16string address;
        std::u16string names; // with spaces between
    };

    std::u16string code{}; // with a mark for each of the references
    bool is_object = false;
    std::u16string own_address{};             // empty as typed
    std::vector<std::u16string> references{}; // whole arguments
    std::vector<Link> links{};

    // Nothing unless the call is to PY.CELL, and as typed or in this version's stored form.
    static std::optional<PythonCell> of(std::u16string_view formula, const CallSite& call);

    // The formula with this in place of the call.
    [[nodiscard]] std::u16string in_place_of(std::u16string_view formula, const CallSite& call) const;
    // Code, a message or a traceback with today's addresses in place of the marks.
    [[nodiscard]] std::u16string with_addresses(std::u16string_view text) const;
    [[nodiscard]] std::u16string written_code() const { return with_addresses(code); }
};

// What stands in code for the argument of this number, counted from 1 after the cell's own address.
struct Mark {
    std::size_t number = 0;
    bool is_excel_style = false; // its sheet is shown as Data!A1, not Data.A1

    // Takes one off the front.
    static std::optional<Mark> take(std::u16string_view& text);
    [[nodiscard]] std::u16string text() const;
};

// PY.AT(address), or PY.AT(address;"detail").
std::u16string place_argument(std::u16string_view address, std::u16string_view detail = {});
// The first argument of the first PY.AT in it.
std::u16string_view address_in(std::u16string_view argument);
// The second argument of that PY.AT, or empty.
std::u16string detail_in(std::u16string_view argument);
// For a name, which may come to stand for a value in place of cells.
std::u16string place_or_value(std::u16string_view name, std::u16string_view detail = {});
// Whether the whole argument has one of those two forms.
bool is_place(std::u16string_view argument);

} // namespace pyforcalc::formula
