#include "files/excel_import/cell_entry.hpp"

#include "engine/reference_writer.hpp"
#include "excel/read/calc_spelling.hpp"
#include "excel/read/py_call.hpp"
#include "files/excel_import/kept_scripts.hpp"
#include "files/excel_import/upstream.hpp"
#include "office/strings.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>

namespace pyforcalc::calc {
namespace {

std::optional<PythonCell> python_cell_in(const std::optional<Formula>& formula) {
    const auto text = FormulaText::parse(formula ? formula->text : u"");
    return formula && text.is_python_cell() ? PythonCell::of(formula->text, text.calls.back()) : std::nullopt;
}

class ExcelEntry {
public:
    ExcelEntry(Workbook& workbook, const excel::PythonBook& book, ExcelReport& report)
        : document_(workbook.document()), sheets_(workbook.sheets()), book_(book), report_(report),
          upstream_(document_) {
        for (const auto& drawing : book.drawings) {
            drawn_.insert(drawing.source);
        }
    }

    std::map<Position, Formula> enter_all() && {
        respell_names(document_.model(), 0);
        for (std::int32_t sheet = 0, count = document_.sheet_count(); sheet < count; ++sheet) {
            respell_names(as<css::beans::XPropertySet>(document_.sheet(sheet)), sheet);
        }
        // Python cells come last, so that their code doesn't run on inputs that are about to change.
        for (const bool is_python : {false, true}) {
            for (const auto& [position, found] : book_.cells.formulas) {
                if (found.py_call.empty() != is_python) {
                    enter_or_report(position, found);
                }
            }
        }
        report_.has_unread_code |= !write_kept_scripts(document_, kept_);
        return std::move(entered_);
    }

private:
    const KnownNames& known_on(std::int32_t sheet) {
        if (known_sheet_ != sheet) {
            known_ = engine::known_names(sheets_, sheet);
            known_sheet_ = sheet;
        }
        return known_;
    }

    std::u16string respelled(std::u16string_view text, std::int32_t sheet) {
        return excel::respelled_for_calc(text, book_.cells.field_names, known_on(sheet));
    }

    void respell_names(const Reference<css::beans::XPropertySet>& owner, std::int32_t sheet) {
        const auto names = as<css::container::XIndexAccess>(owner->getPropertyValue("NamedRanges"));
        for (sal_Int32 index = 0, count = names->getCount(); index < count; ++index) {
            const auto name = as<css::sheet::XNamedRange>(names->getByIndex(index));
            if (const auto content = to_utf16(name->getContent()); excel::needs_respelling(content)) {
                document_.without_undo([&] { name->setContent(from_utf16(respelled(content, sheet))); });
                known_sheet_.reset();
            }
        }
    }

    void enter_or_report(const Position& position, const excel::SheetScan::FoundFormula& found) {
        std::optional<Formula> loaded;
        // A cell past the edge of Calc's sheets throws.
        error_of([&] { loaded = document_.formula_at(position); });
        const bool is_loaded = loaded && loaded->block.first == position;
        const auto error = error_of([&] {
            if (!is_loaded) {
                throw std::runtime_error("Calc hasn't loaded the formula in row " + std::to_string(position.row + 1) +
                                         ", column " + std::to_string(position.column + 1));
            }
            found.py_call.empty() ? enter_respelled(*loaded, found.is_dynamic) : enter_python(*loaded, found.py_call);
        });
        if (error) {
            report_.has_unread_code |= !found.py_call.empty() && !keep_script(found.py_call, is_loaded);
            const auto sheet = std::min(position.sheet, document_.sheet_count() - 1);
            report_.add_unconverted(is_loaded ? position : Position{.sheet = sheet}, *error);
        }
    }

    void enter_respelled(const Formula& loaded, bool is_dynamic) {
        auto wanted = loaded;
        wanted.text = respelled(loaded.text, loaded.block.first.sheet);
        if (const auto text = FormulaText::parse(wanted.text); is_dynamic && text.is_one_call) {
            wanted.is_array = loaded.block.last() != loaded.block.first || text.needs_array;
            wanted.text = restyled(wanted.text, text.calls.back(), wanted.is_array, false);
        }
        // With a function that Calc lacks, entering it would only lose the value that Excel saved.
        const bool can_compute = calls_python(wanted.text) || wanted.text.find(u"_xlfn.") == std::u16string::npos;
        if (wanted != loaded && can_compute) {
            replace(loaded, wanted);
        }
        if (calls_python(wanted.text)) {
            entered_[wanted.block.first] = wanted;
        }
    }

    void enter_python(const Formula& loaded, std::u16string_view text) {
        const auto& position = loaded.block.first;
        const auto call = excel::PyCall::parse(text);
        if (!call) {
            throw std::runtime_error("its formula isn't one call of PY with a script's number and a type");
        }
        if (call->script >= book_.code.scripts.size()) {
            throw std::runtime_error("the file has no script number " + std::to_string(call->script));
        }
        auto [cell, flaw] =
            excel::convert_call(*call, book_.code.scripts[call->script], known_on(position.sheet), book_.queries);
        cell.is_object = cell.is_object && !drawn_.contains(position);
        cell.own_address = engine::own_address_at(position);
        link_to_last(cell, position);
        const bool spills = loaded.block.last() != position;
        const Formula wanted{
            .block = loaded.block,
            .text = cell.in_place_of(u"=", {.begin = 1, .end = 1, .code_argument = {}, .has_spill_mark = spills}),
            .is_array = spills};
        replace(loaded, wanted);
        if (const auto kept = python_cell_in(document_.formula_at(position));
            !kept || kept->code != cell.code || kept->links.size() != cell.links.size() || kept->own_address.empty()) {
            if (spills) {
                replace(document_.formula_at(position).value_or(wanted), loaded);
            } else {
                // A protected cell takes no array.
                document_.enter({.block = loaded.block, .text = loaded.text});
            }
            throw std::runtime_error("its code is longer than a formula in Calc can be");
        }
        if (!flaw.empty()) {
            report_.add_unconverted(position, flaw);
        }
        entered_[position] = wanted;
        unfollowed_ = position;
        if (!last_ || !cell.links.empty()) {
            last_ = position;
        }
    }

    // Only Python can tell which names a cell takes from others. Until it has, as on a machine with none, any earlier
    // cell may matter, and an edit there must not leave this one with its saved result.
    // A cell that an earlier one reads gets no link, which would close a circle. Later cells reach it through that one.
    void link_to_last(PythonCell& cell, const Position& position) {
        if (unfollowed_) {
            contain([&] { upstream_.add_inputs_of(*unfollowed_); });
            unfollowed_.reset();
        }
        if (last_ && !upstream_.contains(position)) {
            cell.links.push_back(engine::ReferenceWriter(sheets_).link(*last_, position, {"<order>"}));
        }
    }

    // False if there is no code to keep, or no formula to write it back to.
    bool keep_script(std::u16string_view text, bool is_loaded) {
        const auto call = excel::PyCall::parse(text);
        if (!is_loaded || !call || call->script >= book_.code.scripts.size()) {
            return false;
        }
        const auto [kept, is_new] = kept_.try_emplace(call->script);
        auto& [code, tables] = kept->second;
        code = book_.code.scripts[call->script];
        tables.resize(call->references.size());
        // Cells that share a script may read different tables.
        for (std::size_t index = 0; index < tables.size(); ++index) {
            const auto& argument = call->references[index];
            const bool is_table = argument.ends_with(u']') && (is_new || tables[index] == argument);
            tables[index] = is_table ? argument : u"";
        }
        return true;
    }

    // Calc lets a program write a plain formula into a protected cell, even over an array of one cell.
    void replace(const Formula& old_formula, const Formula& new_formula) const {
        if (!sheets_.is_frozen(old_formula)) {
            document_.replace(old_formula, new_formula);
        } else if (!new_formula.is_array) {
            document_.enter(new_formula);
        } else {
            throw std::runtime_error(
                "it is an array on a sheet that is protected by a password. In Excel, unprotect the sheet");
        }
    }

    const Document& document_;
    const engine::Sheets& sheets_;
    const excel::PythonBook& book_;
    ExcelReport& report_;
    std::set<Position> drawn_; // the cells that a drawing is linked to
    KnownNames known_;
    std::optional<std::int32_t> known_sheet_;
    std::optional<Position> last_;       // it depends on all the Python cells so far
    std::optional<Position> unfollowed_; // the latest of them, until `upstream_` has its inputs
    Upstream upstream_;
    KeptScripts kept_;
    std::map<Position, Formula> entered_;
};

} // namespace

std::map<Position, Formula> enter_excel_formulas(Workbook& workbook, const excel::PythonBook& book,
                                                 ExcelReport& report) {
    return ExcelEntry(workbook, book, report).enter_all();
}

} // namespace pyforcalc::calc
