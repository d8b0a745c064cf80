#pragma once

#include "engine/edit.hpp"

#include <functional>
#include <map>

namespace pyforcalc::engine {

// What a cell shows.
struct Shown {
    std::int32_t error = 0; // Calc's number for it
    std::optional<std::u16string> text{};
    double number = 0;
};

// Cells that are followed as rows, columns and sheets move.
class Tracked {
public:
    virtual ~Tracked() = default;

    // Of the first cell. If that was deleted, it is some other cell's.
    [[nodiscard]] virtual Position position() const = 0;
    // As "Sheet1.A1:B2", or empty once they are deleted.
    [[nodiscard]] virtual std::string name() const = 0;
    // True once the first cell's formula reads otherwise than at the start.
    [[nodiscard]] virtual bool is_edited() const = 0;
    // As Sheets::shown.
    [[nodiscard]] virtual std::int32_t error() const = 0;
};

// A call as Calc would make it now, worked out from a formula's text and the cells that it names.
struct RebuiltCall {
    std::optional<codec::Call> call{};    // nothing if only Calc can work out an argument
    std::optional<Position> error_cell{}; // in a plain argument, so that Calc makes no call
};

struct CallText {
    std::int32_t sheet = 0;
    std::vector<std::u16string_view> arguments{}; // the code first
    bool gives_handle = false;
    bool is_function = false; // PY.CALL
    // The handles that the formula's inner calls gave, by the text of each call.
    std::map<std::u16string_view, std::u16string_view> handles{};
    std::uint64_t most_cells = UINT64_MAX; // in an argument that is worth reading
};

struct NamedExpression {
    std::u16string name;
    std::u16string content;
    std::int32_t sheet = -1; // the only one that knows it, if any
};

// A workbook's cells, as far as the engine needs them. The office implements it on UNO, and the unit tests have a fake.
//
// Const methods edit nothing. But reading a formula's value computes it if it is out of date and AutoCalculate is on,
// which may call the engine. An array formula is computed even if AutoCalculate is off: then from inputs that may be
// out of date, and it counts as up to date afterwards, so that F9 passes it by.
class Sheets {
public:
    virtual ~Sheets() = default;

    // Also true during F9.
    [[nodiscard]] virtual bool calculates_automatically() const = 0;
    // Precision as shown.
    [[nodiscard]] virtual bool rounds_values() const = 0;
    // One for each sheet.
    [[nodiscard]] virtual std::vector<Block> used_blocks() const = 0;
    // Each formula that fills a cell of the block, once. These two compute nothing.
    [[nodiscard]] virtual std::vector<Formula> formulas_in(const Block& block) const = 0;
    [[nodiscard]] virtual std::optional<Formula> formula_at(const Position& position) const = 0;
    // Whether the cell's formula calls this function, and Calc doesn't know it.
    [[nodiscard]] virtual bool calls_unknown(const Position& position, std::u16string_view function) const = 0;
    [[nodiscard]] virtual std::vector<NamedExpression> names() const = 0;
    [[nodiscard]] virtual std::vector<std::u16string> sheet_names() const = 0;
    // Of the database ranges.
    [[nodiscard]] virtual std::vector<std::u16string> table_names() const = 0;
    [[nodiscard]] virtual std::string name_of(const Block& block) const = 0;
    [[nodiscard]] virtual std::unique_ptr<Tracked> track(const Block& block) const = 0;
    [[nodiscard]] virtual Shown shown(const Position& position) const = 0;

    // These two give nothing unless the argument is just an address, or a name for a fixed one.
    [[nodiscard]] virtual std::optional<Block> block_in(std::int32_t sheet, std::u16string_view argument) const = 0;
    [[nodiscard]] virtual std::optional<std::u16string> code_in(std::int32_t sheet,
                                                                std::u16string_view argument) const = 0;
    [[nodiscard]] virtual RebuiltCall rebuild(const CallText& text) const = 0;

    // Why a formula that fills `present` can't fill `wanted`, which has the same first cell: "Sheet1.B2 is not empty".
    [[nodiscard]] virtual std::optional<std::string> obstacle(const Block& present, const Block& wanted) const = 0;
    // True for a formula that can't be entered again, such as an array on protected cells.
    [[nodiscard]] virtual bool is_frozen(const Formula& formula) const = 0;
    [[nodiscard]] virtual std::vector<FormatPart> formats(const Block& block) const = 0;

    // The blocks in which Calc has announced a change since the last time. It may leave some changes out.
    virtual std::vector<Block> take_changed() = 0;
    // Reads each formula in the block, and returns the parts that show errors.
    virtual std::vector<Block> compute(const Block& block) = 0;
    // Reads each formula that this cell's formula refers to.
    virtual void compute_inputs(const Position& position) = 0;
    // Computes every formula, whether or not it is out of date.
    virtual void compute_everything() = 0;
    virtual void with_autocalculate(const std::function<void()>& work) = 0;

    // Each edit leaves volatile formulas out of date, and so does finish_edits. Throws if Calc refuses.
    // A picture takes effect with update_pictures.
    virtual void apply(const Edit& edit) = 0;
    // Takes all the formulas that call our functions. It also removes each picture whose formula has gone.
    virtual void update_pictures(const std::vector<Formula>& formulas) = 0;
    [[nodiscard]] virtual std::vector<Position> picture_owners(const std::vector<Formula>& formulas) const = 0;
    // Lets the window show the edits.
    virtual void finish_edits() = 0;
    // Makes the edits since the last time part of the user's last Undo step, unless that would cost them their Redo.
    virtual void join_undo_step() = 0;
    // True if Undo or Redo has changed formats of ours since the last time. One step can hold those of cells that an
    // earlier step entered, which Calc then has no reason to compute.
    virtual bool take_undone_formats() = 0;

    // Computing an array can give its General cells the first cell's format. The first of these is called in the
    // middle of that, while the formats are still right. The second mends them, and returns the blocks that it changed.
    virtual void note_formats_of(const Position& spill) = 0;
    virtual std::vector<Block> mend_formats() = 0;
};

} // namespace pyforcalc::engine
