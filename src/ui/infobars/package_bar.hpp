#pragma once

#include "ui/errand.hpp"
#include "ui/view.hpp"
#include "workbook/packages.hpp"

#include <com/sun/star/frame/XInfobarProvider.hpp>

#include <set>

namespace pyforcalc::ui {

inline constexpr const char* saved_results_heading = "Some cells show saved results, not fresh ones.";

// One window's bar for all that is missing: what the workbook lists, and what its cells couldn't import.
class PackageBar {
public:
    explicit PackageBar(const View& view);
    PackageBar(const PackageBar&) = delete;
    PackageBar& operator=(const PackageBar&) = delete;
    PackageBar(PackageBar&&) = delete;
    PackageBar& operator=(PackageBar&&) = delete;
    ~PackageBar();

    // For a workbook at rest. Asks Python in the background, if the answer may have changed. When something that was
    // missing has come from elsewhere, it resets the workbook, whose cells were computed without it.
    void follow_list();
    // The user may have installed into Python itself, of which nothing tells.
    void ask_again();
    void follow_cells(std::set<std::string> packages, bool has_saved_results);

    [[nodiscard]] const std::set<std::string>& lacked_by_cells() const { return lacked_by_cells_; }

private:
    struct Question {
        environment::Installer::Setup setup;
        environment::PackageRequest request;
        std::filesystem::file_time_type last_install;

        bool operator==(const Question&) const = default;
    };
    struct Wording {
        std::string id;
        std::string title;
        std::string text;

        auto operator<=>(const Wording&) const = default;
    };

    void ask_if_changed();
    void ask_python(const Question& question);
    void hear(const environment::Requirements& listed, const environment::Requirements& missing);
    void note_reset();
    [[nodiscard]] std::optional<Wording> wording() const;
    void show();

    View view_;
    Reference<css::frame::XInfobarProvider> bars_;
    std::optional<Question> asked_;
    std::optional<Errand> errand_;
    std::optional<std::string> fault_of_list_;
    std::vector<std::string> missing_of_list_;
    std::set<std::string> lacked_by_cells_;
    bool has_saved_results_ = false;
    std::optional<Wording> shown_;
    std::set<Wording> closed_;
    environment::Requirements missing_since_reset_;
    bool needs_reset_ = false;
    calc::Alarm next_question_;
    std::shared_ptr<void> resets_;
};

// The command of the bar's button, and of the menu.
void install_packages(const View& view);

} // namespace pyforcalc::ui
