#include "ui/editor/preview_grid.hpp"

#include "ui/screen_reader.hpp"

#include <com/sun/star/accessibility/XAccessible.hpp>
#include <com/sun/star/accessibility/XAccessibleContext.hpp>
#include <com/sun/star/awt/grid/XGridColumnModel.hpp>
#include <com/sun/star/awt/grid/XMutableGridDataModel.hpp>

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

// In the units of dialog files, of which an average letter has four.
sal_Int32 grid_column_width(const PreviewTable& table, std::size_t column) {
    constexpr sal_Int32 most_letters = 40;
    auto letters = table.columns[column].title.getLength();
    for (const auto& row : table.rows) {
        letters = std::max(letters, row[column].getLength());
    }
    return std::min(letters, most_letters) * 4 + 8;
}

} // namespace

void show_in_grid(const Controls& controls, const PreviewTable& table) {
    const auto data = as<css::awt::grid::XMutableGridDataModel>(controls.get("table", "GridDataModel"));
    const auto columns = as<css::awt::grid::XGridColumnModel>(controls.get("table", "ColumnModel"));
    data->removeAllRows();
    for (auto index = columns->getColumnCount(); index-- > 0;) {
        columns->removeColumn(index);
    }
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const auto column = columns->createColumn();
        column->setTitle(table.columns[index].title);
        column->setHorizontalAlign(table.columns[index].is_numeric ? css::style::HorizontalAlignment_RIGHT
                                                                   : css::style::HorizontalAlignment_LEFT);
        column->setColumnWidth(grid_column_width(table, index));
        column->setFlexibility(0);
        columns->addColumn(column);
    }
    const auto count = static_cast<sal_Int32>(table.rows.size());
    Sequence<Any> numbers(count);
    Sequence<Sequence<Any>> rows(count);
    for (sal_Int32 index = 0; index < count; ++index) {
        const auto& texts = table.rows[index];
        numbers.getArray()[index] <<= OUString::number(index + 1);
        auto& row = rows.getArray()[index];
        row.realloc(static_cast<sal_Int32>(texts.size()));
        std::ranges::transform(texts, row.getArray(), [](const OUString& text) { return Any(text); });
    }
    data->addRows(numbers, rows);
}

// It is among the dialog's children, and only while the grid counts as visible.
std::vector<Reference<XInterface>> hold_accessible_grid(const Controls& controls) {
    controls.at<css::awt::XWindow>("table")->setVisible(1);
    const auto grid = accessible_context_of(controls.at<css::awt::XControl>("table")->getPeer());
    const auto parent = grid.is() ? grid->getAccessibleParent() : nullptr;
    if (!parent.is()) {
        return {};
    }
    const auto dialog = parent->getAccessibleContext();
    std::vector<Reference<XInterface>> children;
    for (auto index = dialog->getAccessibleChildCount(); index-- > 0;) {
        children.emplace_back(dialog->getAccessibleChild(index));
    }
    return children;
}

} // namespace pyforcalc::ui::editor
