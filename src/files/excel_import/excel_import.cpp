#include "files/excel_import/excel_import.hpp"

#include "archive/saved_cells.hpp"
#include "excel/read/py_call.hpp"
#include "files/excel_import/cell_entry.hpp"
#include "files/excel_import/kept_scripts.hpp"
#include "files/excel_import/picture_places.hpp"
#include "files/excel_import/source_file.hpp"
#include "kernel/handle_text.hpp"
#include "office/options.hpp"
#include "office/quiet_edit.hpp"
#include "office/scoped.hpp"
#include "office/scripts.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/util/XProtectable.hpp>

#include <ranges>

namespace pyforcalc::calc {
namespace {

using RichKind = excel::RichValue::Kind;

class ExcelImport {
public:
    ExcelImport(const Reference<XComponentContext>& context, const Document& document, const archive::ZipReader& zip)
        : context_(context), document_(document), reader_(zip), book_(excel::PythonBook::read(reader_)),
          office_(Office::get(context)), workbook_(office_->workbook(document.model())),
          report_(ExcelReport::of(context, document)) {}

    void run() {
        convert();
        for (const auto& [sheet, fault] : book_.sheet_faults) {
            report_.has_unread_code = true;
            report_.file_fault = "the file can't be read: " + fault;
            report_.add_unconverted({.sheet = std::min(sheet, document_.sheet_count() - 1)},
                                    "this sheet may lack Python cells, since " + report_.file_fault);
        }
        book_.attempt("saved values", [&] { compare_with_cached(); });
        for (const auto& fault : book_.faults) {
            report_.add_remark("Workbook", fault);
        }
    }

private:
    void convert() {
        std::optional<QuietEdit> quiet(std::in_place, document_);
        Scripts scripts;
        // A file that we saved may have ours too. Excel's script is the later one, and damage to ours doesn't matter.
        error_of([&] { scripts = read_scripts(document_.model()); });
        scripts.initialization = book_.code.initialization;
        write_scripts(document_.model(), scripts);
        set_follows_excel(document_.model(), true);
        const auto unprotected = unprotect_sheets();
        const bool is_manual = !document_.calculates_automatically();
        // The engine can link no cell on hold, and no protected spill, so it must finish before those are as they were.
        const bool must_finish = is_manual || !unprotected.empty();
        const auto awaiting = office_->await_python(must_finish);
        const AtExit restore([&, was_paused = office_->is_python_paused()] {
            office_->pause_python(was_paused);
            for (const auto& sheet : unprotected) {
                document_.without_undo([&] { sheet->protect({}); });
            }
            if (is_manual) {
                document_.set_autocalculate(false);
            }
        });
        office_->pause_python(office_->is_python_paused() && !must_finish);
        if (is_manual) {
            document_.set_autocalculate(true);
        }
        contain([&] { unlink_objects_in_use(document_, book_, report_); });
        formulas_ = enter_excel_formulas(*workbook_, book_, report_);
        contain([&] { place_excel_pictures(context_, document_, book_, formulas_, report_); });
        contain([&] { add_constant_pictures(); });
        if (!must_finish) {
            quiet.reset();
        }
        workbook_->adopt_saved_results(rich_results());
    }

    // Those with a password stay protected.
    [[nodiscard]] std::vector<Reference<css::util::XProtectable>> unprotect_sheets() const {
        std::set<std::int32_t> sheets;
        for (const auto& position : std::views::keys(book_.cells.formulas)) {
            sheets.insert(std::min(position.sheet, document_.sheet_count() - 1));
        }
        std::vector<Reference<css::util::XProtectable>> unprotected;
        for (const auto index : sheets) {
            const auto sheet = as<css::util::XProtectable>(document_.sheet(index));
            if (sheet->isProtected() != 0 &&
                !error_of([&] { document_.without_undo([&] { sheet->unprotect({}); }); })) {
                unprotected.push_back(sheet);
            }
        }
        return unprotected;
    }

    void add_constant_pictures() {
        constexpr std::size_t most_pictures = 2000;
        std::size_t count = 0;
        book_.attempt("pictures in cells", [&] {
            for (const auto& cell : book_.cells.rich_constants) {
                const auto rich = book_.rich_value_at(cell);
                // The other cells of a spill have no formula in the file.
                const auto formula =
                    rich && rich->kind == RichKind::picture ? document_.formula_at(cell) : std::nullopt;
                if (!rich || rich->kind != RichKind::picture || (formula && formula->is_array)) {
                    continue;
                }
                if (++count > most_pictures) {
                    throw archive::BadFile("there are more than " + std::to_string(most_pictures));
                }
                book_.attempt("pictures in cells", [&] {
                    add_picture_over_cell(context_, document_, cell, reader_.read_bytes(rich->image_part));
                });
            }
        });
    }

    // The saved results that a cell's plain value lacks.
    std::map<Position, codec::Result> rich_results() {
        std::set<Position> drawn;
        for (const auto& drawing : book_.drawings) {
            drawn.insert(drawing.source);
        }
        std::map<Position, codec::Result> results;
        for (const auto& cell : std::views::keys(formulas_)) {
            const auto rich = book_.rich_value_at(cell).value_or(excel::RichValue{});
            if (rich.kind == RichKind::picture || (!rich.image_part.empty() && drawn.contains(cell))) {
                book_.attempt("saved pictures",
                              [&] { results.emplace(cell, excel::image_of_png(reader_.read_bytes(rich.image_part))); });
            } else if (rich.kind == RichKind::object) {
                const auto label = kernel::handle_text(rich.name, kernel::random_handle_id());
                results.emplace(cell, codec::Grid::of_one(codec::Cell::of_text(label)));
            }
        }
        return results;
    }

    void compare_with_cached() {
        constexpr std::int64_t most_cells = 2'000'000;
        std::map<Position, excel::CachedResult> cached;
        std::vector<Block> blocks;
        std::int64_t cells = 0;
        for (const auto& [position, formula] : formulas_) {
            const auto rich = book_.rich_value_at(position);
            const auto size = std::int64_t{formula.block.rows} * formula.block.columns;
            if (rich && rich->kind == RichKind::exception) {
                cached[position].exception = rich->name.empty() ? u"#PYTHON!" : rich->name;
            } else if ((rich && size == 1) || !book_.cells.formulas.at(position).has_cached_value ||
                       book_.sheet_faults.contains(position.sheet)) {
                continue;
            } else if (cells + size > most_cells) {
                report_.add_remark(document_.name_of({.first = position}),
                                   "It is too large to compare with what Excel saved");
            } else {
                cells += size;
                blocks.push_back(formula.block);
            }
        }
        for (auto& [position, grid] : archive::saved_in_xlsx(reader_.zip(), blocks)) {
            cached[position].grid = std::move(grid);
        }
        const auto opaque = std::views::keys(book_.cells.rich_cells);
        report_.compare_with(std::move(cached), {opaque.begin(), opaque.end()});
    }

    const Reference<XComponentContext>& context_;
    const Document& document_;
    excel::PartReader reader_;
    excel::PythonBook book_;
    std::shared_ptr<Office> office_;
    std::shared_ptr<Workbook> workbook_;
    ExcelReport& report_;
    std::map<Position, Formula> formulas_; // as they were entered
};

} // namespace

bool import_excel_python(const Reference<XComponentContext>& context, const Document& document) {
    bool has_code = false;
    const auto error = error_of([&] {
        if (const auto source = ExcelSource::of(context, document)) {
            const archive::ZipReader zip(source->path);
            has_code = excel::StoredCode::is_in(zip);
            if (has_code) {
                ExcelImport(context, document, zip).run();
            }
        }
    });
    if (error) {
        // Whether a file that can't be opened has code shows only in its formulas.
        auto& report = ExcelReport::of(context, document);
        report.file_fault = "the file's code can't be read: " + *error;
        report.has_unread_code = has_code;
        if (has_code) {
            report.add_remark("Workbook", "The file's Python code couldn't be read: " + *error);
        }
    }
    return has_code && !error;
}

void report_unconverted(const Reference<XComponentContext>& context, const Document& document,
                        const std::vector<Position>& cells) {
    const auto kept = cells.empty() ? KeptScripts() : read_kept_scripts(document);
    for (const auto& cell : cells) {
        auto& report = ExcelReport::of(context, document);
        // As a file has it: with no = before it, and with commas.
        auto text = document.formula_at(cell).value_or(Formula{}).text.erase(0, 1);
        std::ranges::replace(text, u';', u',');
        if (const auto call = excel::PyCall::parse(text); call && kept.contains(call->script)) {
            report.add_unconverted(cell, "its code is kept, and goes back into the file when you save as .xlsx");
            continue;
        }
        report.has_cells_without_code = true;
        report.has_unread_code |= !report.file_fault.empty();
        report.add_unconverted(cell, report.file_fault.empty()
                                         ? "its code isn't in the file. A program that drops it may have saved the file"
                                         : report.file_fault);
    }
}

bool has_unread_excel_code(const Document& document) {
    const auto* report = ExcelReport::find(document);
    return report != nullptr && report->has_unread_code;
}

bool lacks_excel_code(const Document& document) {
    const auto* report = ExcelReport::find(document);
    return report != nullptr && (report->has_unread_code || report->has_cells_without_code);
}

} // namespace pyforcalc::calc
