#pragma once

#include "engine/sheets.hpp"
#include "office/cell_ranges.hpp"
#include "office/from_calc.hpp"
#include "office/pictures/pictures.hpp"
#include "office/quiet_edit.hpp"
#include "office/sheets/call_arguments.hpp"
#include "office/sheets/changed_blocks.hpp"
#include "office/sheets/general_cells.hpp"
#include "office/sheets/torn_arrays.hpp"
#include "office/sheets/undo.hpp"
#include "office/sheets/unmodified_charts.hpp"
#include "office/unknown_functions.hpp"

namespace pyforcalc::calc {

// Turns what Calc passes into a call, as the add-in does. Each throws, with a message for the user.
class CallMaker {
public:
    virtual ~CallMaker() = default;

    // Runs no code. Equal arguments give an equal call.
    virtual codec::Call call_from(const Any& code, const Arguments& data, bool keeps_result) = 0;
    virtual codec::Call function_call_from(const Any& name, const Arguments& data) = 0;
    // Reads the range now, and returns its handle.
    virtual OUString hold_range(const Reference<css::table::XCellRange>& range) = 0;
};

// The engine's view of a Calc document.
class UnoSheets final : public engine::Sheets {
public:
    UnoSheets(const Reference<XComponentContext>& context, const Document& document, CallMaker& calls)
        : context_(context), document_(document), calls_(calls) {}

    [[nodiscard]] bool calculates_automatically() const override;
    [[nodiscard]] bool rounds_values() const override { return document_.rounds_values(); }
    [[nodiscard]] std::vector<Block> used_blocks() const override;
    [[nodiscard]] std::vector<Formula> formulas_in(const Block& block) const override;
    [[nodiscard]] std::optional<Formula> formula_at(const Position& position) const override;
    [[nodiscard]] bool calls_unknown(const Position& position, std::u16string_view function) const override;
    [[nodiscard]] std::vector<engine::NamedExpression> names() const override;
    [[nodiscard]] std::vector<std::u16string> sheet_names() const override;
    [[nodiscard]] std::vector<std::u16string> table_names() const override;
    [[nodiscard]] std::string name_of(const Block& block) const override { return document_.name_of(block); }
    [[nodiscard]] std::unique_ptr<engine::Tracked> track(const Block& block) const override;
    [[nodiscard]] engine::Shown shown(const Position& position) const override;

    [[nodiscard]] std::optional<Block> block_in(std::int32_t sheet, std::u16string_view argument) const override;
    [[nodiscard]] std::optional<std::u16string> code_in(std::int32_t sheet,
                                                        std::u16string_view argument) const override;
    [[nodiscard]] engine::RebuiltCall rebuild(const engine::CallText& text) const override;

    [[nodiscard]] std::optional<std::string> obstacle(const Block& present, const Block& wanted) const override;
    [[nodiscard]] bool is_frozen(const Formula& formula) const override;
    [[nodiscard]] std::vector<engine::FormatPart> formats(const Block& block) const override;

    std::vector<Block> take_changed() override;
    std::vector<Block> compute(const Block& block) override { return error_areas(document_.range(block)); }
    void compute_inputs(const Position& position) override;
    void compute_everything() override;
    void with_autocalculate(const std::function<void()>& work) override;

    void apply(const engine::Edit& edit) override;
    void update_pictures(const std::vector<Formula>& formulas) override;
    [[nodiscard]] std::vector<Position> picture_owners(const std::vector<Formula>& formulas) const override;
    void finish_edits() override;
    void join_undo_step() override;
    bool take_undone_formats() override { return std::exchange(*has_undone_formats_, false); }

    void note_formats_of(const Position& spill) override;
    std::vector<Block> mend_formats() override;

private:
    [[nodiscard]] std::optional<Any> value_of(const engine::CallText& text, std::u16string_view argument) const;
    void begin_edits();
    void make(const Change& change);
    std::vector<Block> format_new_rows(const Block& before, const Block& after);
    void carry_out(const engine::SetFormula& edit);
    void carry_out(const engine::SetFormat& edit);
    void carry_out(const engine::WidenColumn& edit);
    void carry_out(const engine::PlacePicture& edit);

    Reference<XComponentContext> context_;
    const Document& document_;
    UnknownFunctions unknown_functions_{document_};
    CallMaker& calls_;
    mutable ArgumentReader arguments_{document_};
    mutable std::optional<Formats> formats_; // anew for each settle step, since the user can delete a format
    ChangedBlocks changed_{document_};
    TornArrays torn_{document_};
    ChartRanges charts_{document_};
    UnmodifiedCharts unmodified_charts_{context_, document_};
    std::shared_ptr<LastTables> last_tables_ = std::make_shared<LastTables>();
    std::optional<QuietEdit> quiet_;
    bool was_unmodified_ = false; // as the present edits began
    std::vector<Change> changes_;
    std::shared_ptr<bool> has_undone_formats_ = std::make_shared<bool>(false);
    std::map<Position, engine::OutcomePtr> new_pictures_;
    PictureTrail picture_trail_;
    std::map<Position, GeneralCells> general_cells_;
};

} // namespace pyforcalc::calc
