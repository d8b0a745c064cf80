#include "environment/trust_lapse.hpp"
#include "environment/trust_store.hpp"
#include "ui/errand.hpp"
#include "ui/settings/page.hpp"
#include "workbook/client_setup.hpp"

#include <algorithm>

namespace pyforcalc::ui {
namespace {

class TrustPage : public Page {
public:
    using Page::Page;

    void load() override {
        auto store = open_store();
        store.refresh();
        fault_ = store.fault();
        entries_.clear();
        for (const auto& [path, digest] : store.entries()) {
            entries_.push_back({.file = {.path = path, .digest = digest}});
        }
        show_list({});
        // A file may be large, or on a slow server.
        const auto check_files = [entries = entries_](const Errand::Say& say) {
            for (const auto& entry : entries) {
                say(environment::cause_of_lapse(entry.file));
            }
        };
        check_.emplace(context(), check_files, [this](const auto& lapses, bool) { note_lapses(lapses); });
    }

    void save() override {
        if (std::ranges::none_of(entries_, &Entry::is_removed)) {
            return;
        }
        open_store().change([&](environment::TrustStore::Entries& trusted) {
            for (const auto& entry : entries_) {
                if (entry.is_removed) {
                    trusted.erase(entry.file.path);
                }
            }
        });
        load();
    }

    void react(const OUString& event) override {
        if (event == "remove") {
            for (auto* entry : selected()) {
                entry->is_removed = true;
            }
            show_list({});
            controls().at<css::awt::XWindow>("workbooks")->setFocus();
        }
        show_details();
    }

private:
    struct Entry {
        environment::FileVersion file;
        std::optional<std::string> lapse{}; // nothing until the file has been read
        bool is_removed = false;

        [[nodiscard]] std::string state() const {
            if (!lapse) {
                return "Checking";
            }
            return lapse->empty() ? "Trusted" : "Lapsed";
        }
    };

    [[nodiscard]] environment::TrustStore open_store() const {
        return environment::TrustStore(calc::user_profile_of(context()));
    }

    void note_lapses(const std::vector<std::string>& lapses) {
        for (std::size_t index = 0; index < std::min(lapses.size(), entries_.size()); ++index) {
            entries_[index].lapse = lapses[index];
        }
        show_list(selection_in("workbooks"));
    }

    std::vector<Entry*> selected() {
        std::vector<Entry*> found;
        for (const auto selection = selection_in("workbooks"); const auto index : items(selection)) {
            found.push_back(listed_.at(index));
        }
        return found;
    }

    void show_list(const Sequence<sal_Int16>& selection) {
        listed_.clear();
        std::vector<std::string> lines;
        for (auto& entry : entries_) {
            if (!entry.is_removed) {
                const auto& path = entry.file.path;
                listed_.push_back(&entry);
                lines.push_back(entry.state() + ": " + path.filename().string() + " in " + path.parent_path().string());
            }
        }
        show_items("workbooks", lines);
        controls().set("workbooks", "SelectedItems", Any(selection));
        show_details();
    }

    void show_details() {
        const auto chosen = selected();
        controls().set("remove", "Enabled", Any(!chosen.empty()));
        std::string details = fault_.value_or(listed_.empty() ? "No workbook is on the list." : "");
        if (chosen.size() == 1) {
            const auto lapse = chosen.front()->lapse.value_or("");
            details = (lapse.empty() ? "" : "No longer trusted (" + lapse + "): ") + chosen.front()->file.path.string();
        }
        show_label("details", details);
    }

    std::optional<std::string> fault_;
    std::vector<Entry> entries_;
    std::vector<Entry*> listed_; // one for each line of the list
    std::optional<Errand> check_;
};

} // namespace

std::shared_ptr<Page> make_trust_page(const Reference<XComponentContext>& context,
                                      const Reference<css::awt::XWindow>& window) {
    return std::make_shared<TrustPage>(context, window);
}

} // namespace pyforcalc::ui
