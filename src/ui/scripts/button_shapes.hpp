#pragma once

// A script's button is a plain form button with a name of ours. See docs/guide/buttons.md.

#include "ui/view.hpp"

#include <com/sun/star/drawing/XControlShape.hpp>
#include <com/sun/star/drawing/XShapes.hpp>

namespace pyforcalc::ui::scripts {

// Whether a control of this name is a script's button, of any version.
bool is_button_name(const OUString& name);
// Nothing if it is no such name, or one of a later version.
std::optional<OUString> script_in(const OUString& button_name);
OUString button_name_for(const OUString& script);

struct Button {
    OUString script;
    OUString label;
    calc::Position cell;
    css::awt::Point offset{}; // from the cell's corner, in 1/100 mm
    css::awt::Size size{};
};

// All the push buttons that show on the sheet, ours or not.
std::vector<Reference<css::drawing::XControlShape>> push_buttons_on(const calc::Document& document, std::int32_t sheet);
// Nothing if it is not a script's.
std::optional<Button> button_of(const calc::Document& document, std::int32_t sheet,
                                const Reference<css::drawing::XControlShape>& shape);
// Leaves no Undo step.
Reference<css::drawing::XControlShape> add_button(const calc::Document& document, const Button& button);
// At the active cell, as one Undo step. Throws, with a message for the user.
void insert_button(const View& view, const OUString& script);

} // namespace pyforcalc::ui::scripts
