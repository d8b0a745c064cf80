#pragma once

#include "ui/controls.hpp"

#include <memory>
#include <vector>

namespace pyforcalc::ui {

// One of our pages under Tools > Options. Nothing that the user does on it counts until `save`.
class Page {
public:
    Page(const Reference<XComponentContext>& context, const Reference<css::awt::XWindow>& window)
        : context_(context), window_(window), controls_(window) {}
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    Page(Page&&) = delete;
    Page& operator=(Page&&) = delete;
    virtual ~Page() = default;

    // Shows what is in force.
    virtual void load() = 0;
    // A page can't keep the dialog open, so this saves what it can, and then throws what the user must be told.
    virtual void save() = 0;
    // `event` is a method that the page's .xdl file names.
    virtual void react(const OUString& event) = 0;

    void warn(const std::string& message) const;

protected:
    [[nodiscard]] const Reference<XComponentContext>& context() const { return context_; }
    [[nodiscard]] const Controls& controls() const { return controls_; }

    // `path` is like "Limits/CellsIn".
    [[nodiscard]] Any setting(const OUString& path) const;
    void change_setting(const OUString& path, const Any& value) const;

    [[nodiscard]] std::string text_in(const OUString& field) const;
    void show_text(const OUString& field, const std::string& text) const;
    void show_label(const OUString& label, const std::string& text) const;
    void show_items(const OUString& list, const std::vector<std::string>& lines) const;
    [[nodiscard]] Sequence<sal_Int16> selection_in(const OUString& list) const;
    void load_switch(const OUString& box, const OUString& path) const;
    void save_switch(const OUString& box, const OUString& path) const;

private:
    Reference<XComponentContext> context_;
    Reference<css::awt::XWindow> window_;
    Controls controls_;
};

using PageMaker = std::shared_ptr<Page>(const Reference<XComponentContext>&, const Reference<css::awt::XWindow>&);
PageMaker make_interpreter_page;
PageMaker make_external_editor_page;
PageMaker make_formulas_page;
PageMaker make_assistant_page;
PageMaker make_trust_page;
PageMaker make_packages_page;

} // namespace pyforcalc::ui
