#include "office/audience.hpp"

#include "formula/lexer.hpp"
#include "office/cell_ranges.hpp"
#include "office/drawings.hpp"
#include "office/occasion.hpp"
#include "platform/system.hpp"

#include <com/sun/star/awt/PosSize.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XDataPilotTablesSupplier.hpp>
#include <osl/process.h>

#include <algorithm>
#include <chrono>

namespace pyforcalc::calc {
namespace {

bool was_started_without_windows() {
    for (sal_uInt32 index = 0; index < osl_getCommandArgCount(); ++index) {
        OUString word;
        osl_getCommandArg(index, &word.pData);
        const auto option = word.startsWith("--") ? word.copy(1) : word;
        if (option == "-headless" || option == "-convert-to" || option == "-cat" || option == "-print-to-file") {
            return true;
        }
    }
    return false;
}

bool is_hidden(const Document& document) {
    const auto arguments = as<css::frame::XModel>(document.model())->getArgs();
    return std::ranges::any_of(items(arguments), [](const auto& argument) {
        return (argument.Name == "Hidden" || argument.Name == "Preview") && argument.Value == Any(true);
    });
}

// A chart takes the cells' first values for its layout, and a pivot table keeps its own copy of them.
bool has_chart_or_pivot_table(const Document& document) {
    for (std::int32_t index = 0, count = document.sheet_count(); index < count; ++index) {
        if (table_charts(document, index)->hasElements() != 0 ||
            as<css::sheet::XDataPilotTablesSupplier>(document.sheet(index))->getDataPilotTables()->hasElements() != 0) {
            return true;
        }
    }
    return false;
}

// The API spells MULTIPLE.OPERATIONS as TABLE.
bool calls_multiple_operations(std::u16string_view text) {
    return std::ranges::any_of(tokens_of(text), [](const auto& token) {
        return token.kind == TokenKind::function &&
               (is_same_name(token.text, u"TABLE") || is_same_name(token.text, u"MULTIPLE.OPERATIONS"));
    });
}

bool holds_multiple_operations(const Document& document, const Block& area) {
    const auto last = area.last();
    for (auto cell = area.first; cell.column <= last.column; ++cell.column) {
        for (cell.row = area.first.row; cell.row <= last.row; ++cell.row) {
            if (const auto formula = document.formula_at(cell)) {
                if (calls_multiple_operations(formula->text)) {
                    return true;
                }
                cell.row = std::max(cell.row, formula->block.last().row);
            }
        }
    }
    return false;
}

// This reads every formula. So that a large workbook stays usable, the answer lasts ten times as long as that took.
bool has_multiple_operations(const Document& document) {
    using Clock = std::chrono::steady_clock;
    static struct {
        const void* model = nullptr;
        Clock::time_point expiry;
        bool answer = false;
    } last;
    const auto start = Clock::now();
    if (last.model != document.model().get() || start >= last.expiry) {
        last.answer = false;
        for (std::int32_t index = 0, count = document.sheet_count(); index < count && !last.answer; ++index) {
            last.answer = std::ranges::any_of(formula_areas(document.sheet(index)), [&](const Block& area) {
                return holds_multiple_operations(document, area);
            });
        }
        last.model = document.model().get();
        last.expiry = start + (Clock::now() - start) * 10;
    }
    return last.answer;
}

} // namespace

bool tries_out_values(const Document& document) {
    return document.model()->getPropertyValue("IsIterationEnabled").get<bool>() || has_multiple_operations(document);
}

bool office_has_windows() {
    static const bool has_windows = !was_started_without_windows();
    return has_windows;
}

void count_hidden_view(const Reference<XInterface>& document) {
    const auto controller = as<css::frame::XModel>(document)->getCurrentController();
    if (office_has_windows() || !controller.is()) {
        return;
    }
    const auto frame = controller->getFrame();
    if (is_hidden(Document(as<css::beans::XPropertySet>(document)))) {
        frame->getContainerWindow()->setVisible(1);
        // Only rows and columns that fit in the view can be frozen, and a hidden one has no size.
        frame->getComponentWindow()->setPosSize(0, 0, 1600, 1200, css::awt::PosSize::SIZE);
        frame->getContainerWindow()->setVisible(0);
    }
    // The .xlsx filter reads whichever view is the active one.
    frame->deactivate();
    frame->activate();
}

bool calculates_for_a_person(const Document& document) {
    bool is_safe = false;
    contain([&] {
        if (document.model().is() && !is_hidden(document)) {
            const auto occasion = occasion_of(platform::frames_on_stack(), platform::own_binary().filename().string());
            const bool is_known =
                occasion == Occasion::showing || (occasion == Occasion::loading && !has_chart_or_pivot_table(document));
            is_safe = is_known && !tries_out_values(document);
        }
    });
    return is_safe;
}

} // namespace pyforcalc::calc
