#include "ui/editor/preview_pane.hpp"

#include "office/pictures/graphic.hpp"
#include "ui/editor/preview_grid.hpp"
#include "ui/screen_reader.hpp"

#include <com/sun/star/awt/XTextComponent.hpp>

namespace pyforcalc::ui::editor {

PreviewPane::PreviewPane(const View& view, Controls controls, std::function<void(std::size_t)> go_to_line)
    : context_(view.context), controls_(std::move(controls)), go_to_line_(std::move(go_to_line)),
      run_(std::make_unique<PreviewRun>(view)), alarm_(view.context, [this] { watch_run(); }) {
    controls_.use_monospace("preview");
    controls_.set("table", "ShowRowHeader", Any(true));
    controls_.set("table", "RowHeaderWidth", Any(sal_Int32{18}));
    controls_.set("table", "UseGridLines", Any(true));
    controls_.on_click("preview", view.posting(lifetime_.guard([this] { follow_click(); })));
    controls_.on_press("jump", view.posting(lifetime_.guard([this] { go_to_code_of(0); })));
}

void PreviewPane::close() {
    lifetime_.end();
    alarm_.disable();
    run_.reset();
}

void PreviewPane::run(std::function<Rehearsal()> rehearse) {
    run_->start(std::move(rehearse));
    is_running_ = true;
    show({.text = "Running…"});
    watch_run();
}

void PreviewPane::stop() {
    if (is_running_) {
        run_->stop();
    }
}

void PreviewPane::show_instead(Preview preview) {
    stop();
    is_running_ = false;
    show(std::move(preview));
}

void PreviewPane::watch_run() {
    if (!is_running_) {
        return;
    }
    if (auto preview = run_->take()) {
        is_running_ = false;
        show(std::move(*preview));
    } else {
        alarm_.set(std::chrono::milliseconds(15));
    }
}

void PreviewPane::show(Preview preview) {
    shown_ = std::move(preview);
    if (!shown_.picture.empty()) {
        controls_.set("picture", "Graphic", Any(calc::graphic_from(context_, shown_.picture)));
    }
    if (shown_.table) {
        show_in_grid(controls_, *shown_.table);
    }
    if (!shown_.code_lines.empty()) {
        controls_.set("jump", "Label", Any(from_utf8("~Jump to Line " + std::to_string(shown_.code_lines.at(0)))));
    }
    controls_.set("stop", "Enabled", Any(is_running_));
    lay_out();
    show_passage(controls_, "preview", {.title = "Preview", .text = from_utf8(shown_.text)});
}

void PreviewPane::place(const css::awt::Rectangle& area) {
    area_ = area;
    lay_out();
}

// A text of one line goes above a table or picture, and a longer one beside it.
void PreviewPane::lay_out() const {
    const auto put = [&](const OUString& id, const css::awt::Rectangle& area, bool shows) {
        controls_.place(id, area);
        controls_.at<css::awt::XWindow>(id)->setVisible(static_cast<sal_Bool>(shows));
    };
    const auto gap = controls_.pixels_of({4, 2});
    const auto label = controls_.pixels_of({36, 14});
    const int button = shown_.code_lines.empty() ? 0 : controls_.pixels_of({76, 0}).Width;
    const int right = area_.X + area_.Width;
    const bool has_exhibit = shown_.table || !shown_.picture.empty();
    const bool has_text = !has_exhibit || shown_.text.find('\n') != std::string::npos;

    const auto summary = (has_text ? "" : shown_.text + (shown_.caveat.empty() ? "" : ". ")) + shown_.caveat;
    controls_.set("summary", "Label", Any(from_utf8(summary)));
    controls_.set("summary", "HelpText", Any(from_utf8(summary)));
    put("preview_label", {area_.X, area_.Y, label.Width, label.Height}, true);
    put("summary", {area_.X + label.Width, area_.Y, area_.Width - label.Width - button, label.Height},
        !summary.empty());
    put("jump", {right - button, area_.Y, button, label.Height}, button > 0);

    const int top = area_.Y + label.Height + gap.Height;
    const int height = area_.Y + area_.Height - top;
    const int text = !has_text ? 0 : has_exhibit ? area_.Width * 2 / 5 : area_.Width;
    const css::awt::Rectangle exhibit(area_.X, top, has_text ? area_.Width * 3 / 5 - gap.Width : area_.Width, height);
    put("preview", {right - text, top, text, height}, has_text);
    put("table", exhibit, shown_.table.has_value());
    put("picture", exhibit, !shown_.picture.empty());
}

// Text that is dragged over is meant to be copied.
void PreviewPane::follow_click() const {
    const auto field = as<css::awt::XTextComponent>(controls_.at<css::awt::XControl>("preview")->getPeer());
    if (const auto selection = field->getSelection(); selection.Min == selection.Max) {
        const auto text = field->getText();
        go_to_code_of(std::ranges::count(view_of(text).substr(0, selection.Min), u'\n'));
    }
}

void PreviewPane::go_to_code_of(std::size_t text_line) const {
    if (const auto found = shown_.code_lines.find(text_line); found != shown_.code_lines.end()) {
        go_to_line_(found->second);
    }
}

} // namespace pyforcalc::ui::editor
