// The UNO object whose methods are the spreadsheet functions. Calc calls it under the office's lock, on any thread.

#include "office/cell_ranges.hpp"
#include "office/component.hpp"
#include "office/from_calc.hpp"
#include "office/place_text.hpp"
#include "office/strings.hpp"
#include "office/to_calc.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <org/pyforcalc/XFunctions.hpp>

namespace pyforcalc::calc {
namespace {

class AddIn : public Component<org::pyforcalc::XFunctions> {
public:
    using Document = Reference<css::beans::XPropertySet>;

    explicit AddIn(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.AddIn"), office_(Office::get(context)) {
        office_->watch_all_workbooks();
    }

    Any SAL_CALL python(const Document& document, const Any& code, const Any& data1, const Any& data2, const Any& data3,
                        const Any& data4, const Any& data5, const Any& data6, const Any& data7, const Any& data8,
                        const Any& data9, const Any& data10, const Any& data11, const Sequence<Any>& more) override {
        return run(document, code,
                   {&data1, &data2, &data3, &data4, &data5, &data6, &data7, &data8, &data9, &data10, &data11}, more,
                   false);
    }

    Any SAL_CALL py(const Document& document, const Any& code, const Any& data1, const Any& data2, const Any& data3,
                    const Any& data4, const Any& data5, const Any& data6, const Any& data7, const Any& data8,
                    const Any& data9, const Any& data10, const Any& data11, const Sequence<Any>& more) override {
        return python(document, code, data1, data2, data3, data4, data5, data6, data7, data8, data9, data10, data11,
                      more);
    }

    Any SAL_CALL range(const Document& document, const Reference<css::table::XCellRange>& reference) override {
        return cell_value(document, [&](Workbook& workbook) { return workbook.range(reference); });
    }

    Any SAL_CALL object(const Document& document, const Any& code, const Any& data1, const Any& data2, const Any& data3,
                        const Any& data4, const Any& data5, const Any& data6, const Any& data7, const Any& data8,
                        const Any& data9, const Any& data10, const Any& data11, const Sequence<Any>& more) override {
        return run(document, code,
                   {&data1, &data2, &data3, &data4, &data5, &data6, &data7, &data8, &data9, &data10, &data11}, more,
                   true);
    }

    Any SAL_CALL error(const Document& document, const Reference<css::table::XCellRange>& cell) override {
        return cell_value(document, [&](Workbook& workbook) { return workbook.error_message(cell); });
    }

    Any SAL_CALL texts(const Document& document) override { return part_of_last_result(document, texts_to_calc); }

    Any SAL_CALL numbers(const Document& document) override { return part_of_last_result(document, numbers_to_calc); }

    Any SAL_CALL cell(const Document& document, const Any& code, const Any& is_object,
                      const Sequence<Any>& more) override {
        return cell_value(document,
                          [&](Workbook& workbook) { return workbook.python_cell(code, is_object, items(more)); });
    }

    Any SAL_CALL call(const Document& document, const Any& name, const Any& data1, const Any& data2, const Any& data3,
                      const Any& data4, const Any& data5, const Any& data6, const Any& data7, const Any& data8,
                      const Any& data9, const Any& data10, const Any& data11, const Sequence<Any>& more) override {
        return cell_value(document, [&](Workbook& workbook) {
            return workbook.function(name, arguments_from({&data1, &data2, &data3, &data4, &data5, &data6, &data7,
                                                           &data8, &data9, &data10, &data11},
                                                          more));
        });
    }

    Any SAL_CALL spill(const Document& document, const Reference<css::table::XCellRange>& first) override {
        return cell_value(document, [&](Workbook& workbook) { return workbook.spill(first); });
    }

    Any SAL_CALL at(const Reference<css::table::XCellRange>& reference, const Any& detail) override {
        Any value = to_calc(codec::CellError::ref);
        contain([&] {
            if (reference.is() && !spans_sheets(reference)) {
                value <<=
                    Place{.block = block_of_cells(reference), .detail = std::u16string(lone_text_in(detail))}.text();
            }
        });
        return value;
    }

private:
    Any run(const Document& document, const Any& code, const std::array<const Any*, numbered_parameters>& numbered,
            const Sequence<Any>& more, bool keeps_result) noexcept {
        return cell_value(document, [&](Workbook& workbook) {
            return workbook.run(code, arguments_from(numbered, more), keeps_result);
        });
    }

    Any part_of_last_result(const Document& document, Any (*part_of)(const codec::Result&)) noexcept {
        return cell_value(document, [&](Workbook& workbook) {
            const auto& outcome = workbook.last_outcome();
            return outcome ? part_of(outcome->result) : to_calc(codec::CellError::na);
        });
    }

    template <typename Compute>
    Any cell_value(const Document& document, Compute compute) noexcept {
        if (office_->is_python_paused()) {
            return to_calc(codec::CellError::na);
        }
        Any value = to_calc(codec::CellError::value);
        contain([&] { value = compute(*office_->calling_workbook(document)); });
        return value;
    }

    std::shared_ptr<Office> office_;
};

} // namespace
} // namespace pyforcalc::calc

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_add_in(css::uno::XComponentContext* context,
                                                                       const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::calc::AddIn>(context);
}
