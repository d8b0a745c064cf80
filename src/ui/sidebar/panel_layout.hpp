#pragma once

#include "ui/controls.hpp"
#include "ui/sidebar/cell_page.hpp"

#include <array>

namespace pyforcalc::ui {

enum class Tab : std::uint8_t { cells, variables, functions, options };
inline constexpr std::array tabs{Tab::cells, Tab::variables, Tab::functions, Tab::options};

// Of its list. Its button has "_tab" after that.
OUString id_of(Tab tab);

// These are about the controls of dialogs/Sidebar.xdl.
void fill_panel(const Controls& controls, const CellPage& page);
void show_tab(const Controls& controls, Tab shown);
// Also fills the fields, since code is folded to their width. It leaves out those that are empty. The lists keep their
// place, so that they never move under the mouse.
void lay_out_panel(const Controls& controls, const CellPage& page, const css::awt::Rectangle& panel);

} // namespace pyforcalc::ui
