#pragma once

#include "formula/address.hpp"
#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/document/XUndoManager.hpp>
#include <com/sun/star/lang/XMultiServiceFactory.hpp>
#include <com/sun/star/sheet/XSpreadsheet.hpp>
#include <com/sun/star/table/CellAddress.hpp>
#include <com/sun/star/table/CellRangeAddress.hpp>
#include <com/sun/star/table/XCell.hpp>

#include <compare>
#include <functional>
#include <vector>

namespace pyforcalc::calc {

Position position_of(const css::table::CellAddress& address);
Block block_of(const css::table::CellRangeAddress& address);
Block block_of_cells(const Reference<XInterface>& cells);

// A block in parts of one number format each, with that format's key.
using FormatParts = std::vector<std::pair<Block, std::int32_t>>;

// Each language's formats start at a multiple of this, with General.
inline constexpr std::int32_t formats_per_language = 10'000;

inline bool is_general(std::int32_t format_key) {
    return format_key % formats_per_language == 0;
}

// A Calc document's cells, by position.
class Document {
public:
    explicit Document(const Reference<css::beans::XPropertySet>& model) : model_(model) {}

    [[nodiscard]] const Reference<css::beans::XPropertySet>& model() const { return model_; }
    [[nodiscard]] std::int32_t sheet_count() const;
    [[nodiscard]] Reference<css::sheet::XSpreadsheet> sheet(std::int32_t index) const;
    [[nodiscard]] Reference<css::table::XCell> cell(const Position& position) const;
    [[nodiscard]] Reference<css::table::XCellRange> range(const Block& block) const;
    [[nodiscard]] Block whole_sheet(std::int32_t index) const;
    // From A1 to the end of Calc's used area.
    [[nodiscard]] Block used_block(std::int32_t index) const;
    // "Sheet1.B2", "'My sheet'.A1:C4"
    [[nodiscard]] std::string name_of(const Block& block) const;

    [[nodiscard]] Reference<css::document::XUndoManager> undo_manager() const;
    [[nodiscard]] bool calculates_automatically() const;
    // Precision as shown.
    [[nodiscard]] bool rounds_values() const;
    // One of the services that only a document offers.
    template <typename Interface>
    [[nodiscard]] Reference<Interface> create(const OUString& service) const {
        return as<Interface>(as<css::lang::XMultiServiceFactory>(model_)->createInstance(service));
    }

    // Each formula that calls one of our functions, once, in order of sheet, row and column.
    [[nodiscard]] std::vector<Formula> python_formulas() const;
    // Each formula that fills a cell of the block, once, in the same order.
    [[nodiscard]] std::vector<Formula> formulas_in(const Block& block) const;
    // The formula that fills this cell, if any.
    [[nodiscard]] std::optional<Formula> formula_at(const Position& position) const;
    // Offices after 26.8 spill formulas by themselves. Such an array has no braces, so the functions above take each of
    // its cells for a plain formula.
    [[nodiscard]] bool is_in_dynamic_array(const Position& position) const;

    // Makes one call to Calc that leaves no Undo step. Calc switches Undo on again after every edit.
    void without_undo(const std::function<void()>& edit) const;
    void set_autocalculate(bool is_on) const;
    // These two leave no Undo step.
    // Enters the formula over whatever is there. Calc ignores this for an array on protected cells. Throws for
    // a cell of a dynamic array.
    void enter(const Formula& formula) const;
    // Takes one formula away and enters another, which it returns as Calc spells it. Comments and formats stay.
    // Throws if Calc refuses.
    Formula replace(const Formula& old_formula, const Formula& new_formula) const;
    // Computes the cell first if it is out of date. 0 if it shows no error.
    [[nodiscard]] std::int32_t error_at(const Position& position) const;
    // A number, text, or nothing for an error.
    [[nodiscard]] Any value_at(const Position& position) const;
    [[nodiscard]] std::int32_t number_format_at(const Position& position) const;
    [[nodiscard]] FormatParts number_formats(const Block& block) const;
    // Leaves no Undo step.
    void set_number_format(const std::vector<Block>& blocks, std::int32_t key) const;

    // Calc leaves a formula out of date until something reads it.
    void compute_outdated(const Block& block) const;
    void calculate_all() const;

private:
    Reference<css::beans::XPropertySet> model_;
};

} // namespace pyforcalc::calc
