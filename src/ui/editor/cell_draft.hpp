#pragma once

#include "edit/block_entry.hpp"
#include "ui/editor/call_text.hpp"
#include "ui/editor/draft.hpp"
#include "ui/editor/references.hpp"
#include "ui/editor/written_argument.hpp"
#include "ui/editor/xl_text.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

// In the order of the editor's list: a Python cell that shows values, one that holds an object, or PY with arguments.
enum class Kind : std::uint8_t { values, object, arguments };

// One Python call in a cell's formula, or a new formula. The sheet can change while it is being edited.
class CellDraft : public Draft {
public:
    // Any cell of a spill or array stands for its first. `call` counts the formula's calls from the left.
    CellDraft(View view, const calc::Position& position, std::size_t call);

    [[nodiscard]] std::string title() const override;
    [[nodiscard]] const std::u16string& code() const override { return code_; }
    [[nodiscard]] bool has_changes() const override;
    Rehearsal rehearse(const std::u16string& code) override;
    bool save(const std::u16string& code, const Confirm& confirm) override;

    // Takes over the references that Calc has adjusted since. False if the cell holds something else by now.
    bool catch_up();
    [[nodiscard]] std::optional<calc::Position> position() const override { return cell_.first(); }
    [[nodiscard]] std::size_t call() const { return call_number_; }
    // The start of each call's code.
    [[nodiscard]] std::vector<OUString> call_labels() const;
    // The formula computes the code, so code() is that expression and can't be changed here.
    [[nodiscard]] bool is_code_computed() const { return !code_cells_ && !is_code_literal_; }
    [[nodiscard]] std::optional<calc::Block> code_cells() const {
        return code_cells_ ? code_cells_->now() : std::nullopt;
    }

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool can_change_kind() const { return is_code_literal_; }
    void set_kind(Kind kind);
    // The code with today's addresses for the cells that xl was given at the last call of this. code() follows too.
    std::u16string with_addresses_followed(const std::u16string& code);
    [[nodiscard]] std::u16string xl_call_for(const calc::Block& block) const;

    [[nodiscard]] std::vector<OUString> argument_labels() const;
    // As a person writes it.
    [[nodiscard]] std::u16string argument_text(std::size_t index) const;
    // An index past the last adds one. Run and Save check the text.
    void write_argument(std::size_t index, std::u16string_view text);
    [[nodiscard]] bool is_typed(std::size_t index) const { return arguments_.at(index).is_typed; }
    [[nodiscard]] bool can_be_typed(std::size_t index) const;
    void set_typed(std::size_t index, bool is_typed);
    void add_argument(const calc::Block& block);
    void replace_argument(std::size_t index, const calc::Block& block);
    void remove_argument(std::size_t index);

private:
    // NOLINTNEXTLINE(bugprone-exception-escape): a move only copies UNO's counted references.
    struct Argument {
        std::variant<std::size_t, LiveBlock, WrittenArgument> source; // one of call_'s, picked, or written
        bool is_typed = true;
    };

    [[nodiscard]] calc::Position place() const;
    [[nodiscard]] LiveBlock picked(const calc::Block& block) const;
    [[nodiscard]] std::u16string text_of(const Argument& argument) const;
    [[nodiscard]] CallText edited_call(const std::u16string& code) const;
    [[nodiscard]] std::optional<std::string> question_before_writing(bool writes_formula, bool writes_code_cells);
    [[nodiscard]] Rehearsal rehearse_python_cell(const std::u16string& code) const;

    View view_;
    calc::Document document_;
    LiveBlock cell_;
    std::size_t call_number_;
    bool is_new_ = true;
    CallText call_;
    Kind kind_ = Kind::values;
    XlAddresses addresses_;
    std::u16string code_;
    bool is_code_literal_ = true;
    std::optional<LiveBlock> code_cells_;
    std::vector<Argument> arguments_;
    bool are_arguments_changed_ = false;
};

} // namespace pyforcalc::ui::editor
