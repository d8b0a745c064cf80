#pragma once

#include "office/alarm.hpp"
#include "ui/code_view/lifetime.hpp"
#include "ui/controls.hpp"
#include "ui/editor/preview_run.hpp"

namespace pyforcalc::ui::editor {

// The lower part of the editor: it runs code, and shows a text with a grid or a picture.
class PreviewPane {
public:
    PreviewPane(const View& view, Controls controls, std::function<void(std::size_t line)> go_to_line);
    void close();

    // In pixels.
    void place(const css::awt::Rectangle& area);
    // Any run is given up.
    void show_instead(Preview preview);

    void warm_up() { run_->warm_up(); }
    void run(std::function<Rehearsal()> rehearse);
    void stop();
    void start_afresh() { run_->start_afresh(); }

private:
    void watch_run();
    void show(Preview preview);
    void lay_out() const;
    void follow_click() const;
    void go_to_code_of(std::size_t text_line) const;

    Reference<XComponentContext> context_;
    Controls controls_;
    std::function<void(std::size_t)> go_to_line_;
    code_view::Lifetime lifetime_;
    css::awt::Rectangle area_;
    Preview shown_;
    std::unique_ptr<PreviewRun> run_;
    bool is_running_ = false;
    calc::Alarm alarm_;
};

} // namespace pyforcalc::ui::editor
