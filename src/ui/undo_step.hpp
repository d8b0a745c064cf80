#pragma once

#include "ui/uno.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui {

using Change = std::function<void(calc::Workbook&)>;

// Makes a change that Calc can't undo or redo by itself, and lists it under Edit > Undo.
void change_undoably(calc::Workbook& workbook, const OUString& title, const Change& make, const Change& take_back);

} // namespace pyforcalc::ui
