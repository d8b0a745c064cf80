// The names below are those that LibreOffice 7.4 exports. Where another version lacks one, the occasion is not
// recognised, and Calc waits for Python.

#include "office/occasion.hpp"

#include <algorithm>
#include <initializer_list>

namespace pyforcalc::calc {
namespace {

using platform::StackFrame;
using Stack = std::span<const StackFrame>;

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

// Calc calls our functions through these.
bool is_uno_bridge(const StackFrame& frame) {
    return starts_with_any(frame.library, {"libgcc3_uno", "libreflection", "libuno_"});
}

// A script reaches Calc through UNO's reflection, as Calc reaches our functions: so there is one on the stack if
// reflection has called anything but us.
bool has_script_or_solver(Stack stack, std::string_view own_library) {
    std::string_view callee;
    for (const auto& frame : stack) {
        if (starts_with_any(frame.library, {"libpyuno", "libbinaryurp", "libjava_uno", "libsolver"}) ||
            (frame.library.starts_with("libreflection") && callee != own_library)) {
            return true;
        }
        if (!is_uno_bridge(frame)) {
            callee = frame.library;
        }
    }
    return false;
}

// Where the main loop hands over a key, a click, a posted command or a timer.
bool begins_event(const StackFrame& frame) {
    return frame.library.starts_with("libvclplug") || frame.function == "SalUserEventList::DispatchUserEvents" ||
           frame.function == "Scheduler::CallbackTaskScheduling";
}

// Calc and what it is built on. Charts, the filters for other programs' files and other extensions are not.
bool is_calc_itself(const StackFrame& frame) {
    return is_uno_bridge(frame) ||
           starts_with_any(frame.library, {"libsclo", "libscuilo", "libmergedlo", "libsfxlo", "libvcllo", "libsvllo",
                                           "libsvtlo", "libsvx", "libfwklo", "libtklo", "libxolo", "libsaxlo",
                                           "libexpwraplo", "libxml2", "libcomphelper", "libstdc++", "libc.so"});
}

// These go on to use what they read, even if they repaint or fit rows on the way.
bool uses_values(const StackFrame& frame) {
    return starts_with_any(frame.function,
                           {"ScDP", "ScDBDocFunc::", "ScDBFunc::", "ScChart",
                            "chart::", "ScValidationData::", "ScImportExport::", "ScViewFunc::CopyToClip",
                            "ScViewFunc::CutToClip", "ScDocument::GetFilterEntries", "ScDocShell::DoConsolidate",
                            "ScDocShell::Save", "ScDocShell::ConvertTo", "ScModelObj::render"});
}

bool only_shows_values(const StackFrame& frame) {
    return starts_with_any(frame.function,
                           {// Painting. Most of it runs from a timer, in functions that aren't exported.
                            "Scheduler::CallbackTaskScheduling", "vcl::Window::PaintImmediately", "ScTabView::",
                            // Typing, and what follows each edit
                            "ScTabViewShell::TabKeyInput", "ScDocShell::PostDataChanged",
                            "ScDocument::SetOptimalHeight",
                            // Undo and Redo; newer offices export only the second
                            "SfxUndoManager::Impl", "ScTabViewShell::ExecuteUndo",
                            // F9 and Ctrl+Shift+F9
                            "ScDocShell::DoRecalc", "ScDocShell::DoHardRecalc"});
}

// From the outermost formula that is being computed to the end of the stack. Empty if there is none.
Stack from_outermost_formula(Stack stack) {
    const auto outermost = std::find_if(stack.rbegin(), stack.rend(), [](const StackFrame& frame) {
        return frame.function.starts_with("ScFormulaCell::Interpret");
    });
    return outermost == stack.rend() ? Stack() : Stack(outermost.base() - 1, stack.end());
}

} // namespace

bool is_between_edits(Stack stack) {
    const auto is_in_calc = [](const StackFrame& frame) { return frame.library.starts_with("libsclo"); };
    const auto formula = from_outermost_formula(stack);
    if (formula.empty()) {
        return false;
    }
    for (auto askers = formula.subspan(1); askers.size() > 1; askers = askers.subspan(1)) {
        const auto& name = askers.front().function;
        if (starts_with_any(name, {"ScDocument::SetOptimalHeight", "ScDocument::Solver"})) {
            break;
        }
        if (starts_with_any(name, {"ScDocShell::DoRecalc", "ScDocShell::DoHardRecalc"})) {
            return true;
        }
        if (name == "ScDocShell::PostDataChanged" && askers[1].function == "ScDocShell::SetDocumentModified") {
            return true;
        }
        // A listener may read cells from within an edit, and then Calc is further up the stack too.
        if (starts_with_any(name, {"ScCellObj::get", "ScCellRangeObj::getDataArray", "ScCellRangesBase::query"}) &&
            std::ranges::none_of(askers.subspan(1), is_in_calc)) {
            return true;
        }
    }
    return false;
}

Occasion occasion_of(Stack stack, std::string_view own_library) {
    const auto is_own = [&](const StackFrame& frame) { return frame.library == own_library; };
    const auto start = std::ranges::find_if(stack, begins_event);
    if (start == stack.end() || has_script_or_solver(stack, own_library)) {
        return Occasion::other;
    }
    const Stack event(stack.begin(), start + 1);
    const bool is_plain = std::all_of(stack.begin(), start, [&](const StackFrame& frame) {
        return is_own(frame) || (is_calc_itself(frame) && !uses_values(frame));
    });
    if (!is_plain) {
        return Occasion::other;
    }

    // A formula reads other cells for its own sake, so what counts is who asked for the outermost one.
    const auto formula = from_outermost_formula(event);
    const auto askers = formula.empty() ? event : formula;
    const bool is_in_formula =
        std::ranges::any_of(event, [](const auto& frame) { return frame.library.starts_with("libreflection"); });
    if (is_in_formula && askers.size() == event.size()) {
        return Occasion::other;
    }
    if (std::ranges::any_of(askers, [](const auto& frame) { return frame.function == "SfxObjectShell::DoLoad"; })) {
        return Occasion::loading;
    }
    // Our own code knows what a waiting cell is. A command of Calc's that we only pass on doesn't count as ours.
    const auto we_call_calc = [&](const StackFrame& callee, const StackFrame& caller) {
        return callee.library.starts_with("libsclo") && is_own(caller);
    };
    const bool is_safe = !is_in_formula || std::ranges::adjacent_find(askers, we_call_calc) != askers.end() ||
                         std::ranges::any_of(askers, only_shows_values);
    return is_safe ? Occasion::showing : Occasion::other;
}

} // namespace pyforcalc::calc
