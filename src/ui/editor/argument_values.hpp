#pragma once

#include "kernel/settings.hpp"
#include "ui/uno.hpp"
#include "workbook/trial.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::ui::editor {

// What a formula's arguments would hand to Python. Throws, with just the cause.
class ArgumentValues {
public:
    ArgumentValues(calc::Workbook& workbook, const calc::Position& formula, bool is_array, const kernel::Limits& limits)
        : engine_(workbook.engine()), document_(workbook.document()), formula_(formula), is_array_(is_array),
          limits_(limits) {}

    calc::TrialArgument of(std::u16string_view argument);
    Any plain(std::u16string_view argument);
    [[nodiscard]] bool has_used_spare_cells() const { return has_used_spare_cells_; }

private:
    [[nodiscard]] Any read(const calc::Block& block, bool is_range) const;
    Any compute(const std::u16string& expression, std::int32_t rows = 1, std::int32_t columns = 1);

    engine::Engine& engine_;
    const calc::Document& document_;
    calc::Position formula_;
    bool is_array_;
    kernel::Limits limits_;
    bool has_used_spare_cells_ = false;
};

} // namespace pyforcalc::ui::editor
