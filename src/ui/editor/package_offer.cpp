#include "ui/editor/package_offer.hpp"

#include "ui/packages/offer.hpp"

namespace pyforcalc::ui::editor {

PackageOffer::PackageOffer(View view, Controls controls, Reactions reactions)
    : view_(std::move(view)), controls_(std::move(controls)), reactions_(std::move(reactions)) {
    controls_.on_press("code_offer", view_.posting(lifetime_.guard([this] { accept(); })));
}

void PackageOffer::look_from(const std::optional<calc::CodePlace>& place) {
    is_for_script_ = place && place->kind == calc::CodePlace::Kind::script;
}

bool PackageOffer::follow(const calc::Advice& advice) {
    packages_.clear();
    for (const auto& module : advice.missing_modules) {
        if (auto name = packages::package_for_module(module);
            !name.empty() && std::ranges::count(packages_, name) == 0) {
            packages_.push_back(std::move(name));
        }
    }
    const auto label = packages_.size() > 1    ? "Install " + std::to_string(packages_.size()) + " Packages…"
                       : packages_.size() == 1 ? "Install " + packages_.front() + "…"
                       : advice.lacks_library  ? "Get More Completions…"
                                               : std::string();
    return std::exchange(label_, label) != label;
}

int PackageOffer::place(const css::awt::Rectangle& area) const {
    const int width = label_.empty() ? 0 : controls_.pixels_of({4 * static_cast<int>(label_.size()), 0}).Width;
    controls_.set("code_offer", "Label", Any(from_utf8(label_)));
    controls_.place("code_offer", {area.X + area.Width - width, area.Y, width, area.Height});
    controls_.at<css::awt::XWindow>("code_offer")->setVisible(static_cast<sal_Bool>(width > 0));
    return width;
}

// The editor may close while a question is open, so nothing of it is used after one.
void PackageOffer::accept() {
    const auto view = view_;
    const auto wanted = packages_;
    const auto when_installed = lifetime_.guard([this] { reactions_.to_installing(); });
    // The question belongs to the sheet's window, which would get the keyboard after it.
    const auto return_to_code = lifetime_.guard([this] { controls_.at<css::awt::XWindow>("code")->setFocus(); });
    const auto error = error_of([&] {
        if (wanted.empty()) {
            packages::install_completion_library(view, when_installed);
            return;
        }
        if (!is_for_script_) {
            packages::add_and_install(view, wanted, when_installed);
            return;
        }
        const auto adding = [&](std::u16string_view script) { return packages::with_requirements(script, wanted); };
        packages::install_listed(view, reactions_.script(), wanted, lifetime_.guard([&] {
            reactions_.edit_script(adding);
            when_installed();
        }));
    });
    if (error) {
        view.warn(*error);
    }
    return_to_code();
}

} // namespace pyforcalc::ui::editor
