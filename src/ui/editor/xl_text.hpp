#pragma once

// The addresses in a Python cell's code while it is in the editor, where Calc can't adjust them.

#include "ui/editor/references.hpp"

#include <map>

namespace pyforcalc::calc {
class Workbook;
}

namespace pyforcalc::ui::editor {

// The call that reads these cells, as in xl("A1:B9", headers=True), or xl("A:B") if they end with the data.
std::u16string xl_call_for(const calc::Document& document, const calc::Block& block, const calc::Position& formula);

// Keeps the addresses that xl is given on their cells while rows and columns come, go and move.
class XlAddresses {
public:
    // From now on, follows what the addresses in these texts stand for.
    void watch(const calc::Workbook& workbook, std::int32_t sheet, std::initializer_list<std::u16string_view> codes);
    // The code with the addresses that those cells have now.
    [[nodiscard]] std::u16string updated(std::u16string_view code) const;

private:
    struct Watched {
        calc::Block was;
        LiveBlock cells;
    };

    std::map<std::u16string, Watched, std::less<>> watched_;
};

} // namespace pyforcalc::ui::editor
