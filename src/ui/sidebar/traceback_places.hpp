#pragma once

#include "workbook/workbook.hpp"

namespace pyforcalc::ui {

// Python knows no addresses, so its frames read `File "<cell 3>"`. This puts each cell's address there instead.
std::string with_cells_named(calc::Workbook& workbook, const calc::Formula& failed, const std::string& traceback);

} // namespace pyforcalc::ui
