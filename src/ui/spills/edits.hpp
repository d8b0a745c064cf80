#pragma once

#include "ui/view.hpp"

#include <functional>

namespace pyforcalc::ui {

// Carries out one of Calc's commands where a spill is in its way. It is given the command as Calc has it.
using SpillEdit = std::function<void(const std::function<void()>& command)>;

using CommandArguments = Sequence<css::beans::PropertyValue>;

// Commands are named without ".uno:".
bool may_meet_a_spill(const OUString& command);
// Empty if the command is Calc's business, with the selection as it is. Changes nothing.
SpillEdit spill_edit_for(const View& view, const OUString& command, const CommandArguments& arguments = {});

} // namespace pyforcalc::ui
