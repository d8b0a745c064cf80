#include "environment/package_store.hpp"
#include "ui/settings/page.hpp"
#include "workbook/client_setup.hpp"

namespace pyforcalc::ui {
namespace {

class PackagesPage : public Page {
public:
    using Page::Page;

    void load() override {
        kept_ = open_store().list();
        removed_.clear();
        show_list();
    }

    void save() override {
        for (const auto& environment : std::exchange(removed_, {})) {
            open_store().remove(environment);
        }
    }

    void react(const OUString& event) override {
        if (event == "remove") {
            const auto selection = selection_in("environments");
            for (auto place = selection.getLength(); place-- > 0;) {
                removed_.push_back(kept_.at(selection[place]));
                kept_.erase(kept_.begin() + selection[place]);
            }
            show_list();
            controls().at<css::awt::XWindow>("environments")->setFocus();
        }
        show_details();
    }

private:
    [[nodiscard]] environment::PackageStore open_store() const {
        return environment::PackageStore(calc::user_profile_of(context()));
    }

    void show_list() const {
        std::vector<std::string> lines;
        std::ranges::transform(kept_, std::back_inserter(lines), &environment::PackageEnvironment::summary);
        show_items("environments", lines);
        controls().set("environments", "SelectedItems", Any(Sequence<sal_Int16>()));
        show_details();
    }

    void show_details() const {
        const auto selection = selection_in("environments");
        controls().set("remove", "Enabled", Any(static_cast<bool>(selection.hasElements())));
        const std::string otherwise = kept_.empty() ? "No packages are installed here." : "";
        show_text("details", selection.getLength() == 1 ? kept_.at(selection[0]).details() : otherwise);
    }

    std::vector<environment::PackageEnvironment> kept_; // one for each line of the list
    std::vector<environment::PackageEnvironment> removed_;
};

} // namespace

std::shared_ptr<Page> make_packages_page(const Reference<XComponentContext>& context,
                                         const Reference<css::awt::XWindow>& window) {
    return std::make_shared<PackagesPage>(context, window);
}

} // namespace pyforcalc::ui
