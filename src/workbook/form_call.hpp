#pragma once

#include "engine/engine.hpp"
#include "office/from_calc.hpp"
#include "office/place_text.hpp"

namespace pyforcalc::calc {

class Office;
class Session;

// Builds the call of a Python cell, a function or PY.SPILL from what Calc passes. It reads the cells that PY.AT names,
// which computes those that are out of date.
class FormCall {
public:
    // With no engine, an error in a cell is never taken for a sign that it waits, and there are no links.
    FormCall(Office& office, Session& session, const Document& document, engine::Engine* engine)
        : office_(office), session_(session), document_(document), engine_(engine) {}

    // Each gives nothing if an input waits for the background. A call that can't be made becomes one that fails.
    std::optional<codec::Call> of_cell(const Any& code, bool is_object, std::span<const Any> arguments);
    std::optional<codec::Call> of_function(const Any& name, const Arguments& arguments);
    std::optional<codec::Call> of_spill(const Position& position);

    [[nodiscard]] bool has_links() const { return has_links_; }
    [[nodiscard]] bool is_circular() const { return is_circular_; }

    // The outcome of a call from here that needs no Python.
    static std::optional<kernel::Outcome> outcome_without_python(const codec::Call& call);

private:
    std::optional<codec::Call> build(std::u16string code, std::u16string form, const std::function<void()>& add_all);
    void fail_for_saved_source();
    void add_argument(const Any& argument);
    void add(std::u16string_view role, codec::Argument argument);
    void add_cells(std::u16string_view role, codec::Grid grid);
    void add_link(const Place& place);
    void add_spill(const Position& position);
    void add_table(const Block& block, std::u16string_view detail);
    codec::Grid read(const Block& block);
    [[nodiscard]] Block spill_at(const Position& position) const;
    [[nodiscard]] std::string next_mark() const;

    Office& office_;
    Session& session_;
    const Document& document_;
    engine::Engine* engine_;
    codec::Call call_;
    std::uint64_t cells_ = 0;
    std::optional<std::string> saved_source_; // the mark of a linked cell that only has its saved result
    bool waits_ = false;
    bool has_links_ = false;
    bool is_circular_ = false;
};

bool holds_error(const codec::Grid& grid);

} // namespace pyforcalc::calc
