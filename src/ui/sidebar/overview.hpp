#pragma once

#include "ui/sidebar/listings.hpp"
#include "ui/sidebar/panel_layout.hpp"

#include <array>

namespace pyforcalc::ui {

enum class ListInput : std::uint8_t { enter, other_key, click, double_click };

// The lower part of the panel, which is about the whole workbook: its cells, variables, functions and options.
class Overview : public std::enable_shared_from_this<Overview> {
public:
    // `on_surveyed`: call refresh soon.
    Overview(View view, Controls controls, std::function<void()> on_surveyed);

    void listen();
    void take_keyboard() const;
    // Reads the workbook again, a little at a time.
    void survey();
    void stop() { survey_.stop(); }
    // `selected` is the first cell of the formula that has the cursor.
    void refresh(const calc::Position& selected);
    [[nodiscard]] std::optional<std::size_t> uses_of(engine::CodeId code) const { return survey_.uses_of(code); }

private:
    template <typename Work>
    std::function<void()> calling(Work work);
    void open(Tab tab);
    void show(Listing listing);
    void mark(const calc::Position& selected);
    [[nodiscard]] const Listing::Line* chosen_line() const;
    void go_to_choice() const;
    void note_choice();
    void take(ListInput input);
    void use_choice(bool is_by_key) const;
    void run_command(const OUString& command) const;

    View view_;
    Controls controls_;
    CellSurvey survey_;
    calc::NameCollector names_;
    Tab tab_ = Tab::cells;
    std::array<Listing, tabs.size()> listings_; // by tab
    bool is_stale_ = true;
    bool has_new_choice_ = false; // since the last key or click
};

} // namespace pyforcalc::ui
