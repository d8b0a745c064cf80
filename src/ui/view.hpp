#pragma once

#include "office/document.hpp"
#include "ui/uno.hpp"

#include <com/sun/star/frame/XFrame.hpp>

#include <memory>

namespace pyforcalc::calc {
class Workbook;
}

namespace pyforcalc::ui {

// One window of a workbook. What needs the workbook throws once the window has closed.
struct View {
    Reference<XComponentContext> context;
    Reference<css::frame::XFrame> frame;

    [[nodiscard]] calc::Document document() const;
    [[nodiscard]] std::shared_ptr<calc::Workbook> workbook() const;
    // The cell with the cursor, whatever else is selected.
    [[nodiscard]] calc::Position active_cell() const;
    void select(const calc::Block& block) const;

    // Runs one of the office's commands (".uno:Undo") or of ours ("org.pyforcalc:EditCell").
    void dispatch(const OUString& command, const Sequence<css::beans::PropertyValue>& arguments = {}) const;
    // For a button, which calls without the office's lock: a function that has `work` run under it.
    [[nodiscard]] std::function<void()> posting(std::function<void()> work) const;
    // Both wait for the user.
    void warn(const std::string& message) const;
    [[nodiscard]] bool ask(const std::string& question) const;
};

} // namespace pyforcalc::ui
