#include "files/excel_import/findings.hpp"

#include "office/listeners.hpp"
#include "office/typed_range.hpp"
#include "workbook/office.hpp"
#include "workbook/settle_news.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/lang/XComponent.hpp>

namespace pyforcalc::calc {
namespace {

// Never destroyed: at exit the UNO objects that it refers to are gone already.
std::map<const css::beans::XPropertySet*, ExcelReport>& excel_reports() {
    static auto* const reports = new std::map<const css::beans::XPropertySet*, ExcelReport>;
    return *reports;
}

} // namespace

ExcelReport& ExcelReport::of(const Reference<XComponentContext>& context, const Document& document) {
    const auto* key = document.model().get();
    const auto [report, is_new] = excel_reports().try_emplace(key, context, document);
    if (is_new) {
        as<css::lang::XComponent>(document.model())->addEventListener(on_disposing([key] {
            excel_reports().erase(key);
        }));
    }
    return report->second;
}

ExcelReport* ExcelReport::find(const Document& document) {
    const auto found = excel_reports().find(document.model().get());
    return found != excel_reports().end() ? &found->second : nullptr;
}

void ExcelReport::add_unconverted(const Position& cell, const std::string& reason) {
    if (unconverted_.insert(cell).second) {
        findings_.unconverted.push_back(
            {.address = document_.name_of({.first = cell}), .text = "It couldn't be converted from Excel: " + reason});
    }
}

void ExcelReport::add_remark(const std::string& address, const std::string& text) {
    findings_.remarks.push_back({.address = address, .text = text});
}

void ExcelReport::compare_with(std::map<Position, excel::CachedResult> cached, std::set<Position> opaque) {
    cached_ = std::move(cached);
    opaque_ = std::move(opaque);
    settling_ = follow_settling(document_.model(), [this] { contain([&] { compare(); }); });
    compare();
}

const ExcelFindings& ExcelReport::findings() {
    compare();
    return findings_;
}

// The flag for a modified document is no sign: calculating sets it too.
bool ExcelReport::is_edited() {
    const auto undo = document_.undo_manager();
    is_edited_ = is_edited_ || undo->isUndoPossible() != 0 || undo->isRedoPossible() != 0;
    return is_edited_;
}

void ExcelReport::compare() {
    if (cached_.empty() || is_edited()) {
        cached_.clear();
        return;
    }
    const auto office = Office::get(context_);
    const auto workbook = office->workbook(document_.model());
    if (office->is_python_paused() || workbook->is_calculating()) {
        return;
    }
    const auto saved = workbook->engine().saved_results();
    std::vector<engine::CellNote> differences;
    for (const auto& [position, cached] : cached_) {
        const auto formula = document_.formula_at(position);
        if (!formula || saved.contains(position) || unconverted_.contains(position)) {
            continue;
        }
        std::optional<std::string> difference;
        const auto error = error_of([&, &first = position, &result = cached] {
            const auto here = read_typed_range(context_, document_.model(), document_.range(formula->block),
                                               office->settings().limits);
            difference = excel::difference_from(result, here.grid, first,
                                                [&](const Position& cell) { return opaque_.contains(cell); });
        });
        if (difference || error) {
            differences.push_back(
                {.address = document_.name_of({.first = position}),
                 .text = error ? "It couldn't be compared with what Excel saved: " + *error : *difference});
        }
    }
    // Reading a cell may have started its calculation.
    if (!workbook->is_calculating()) {
        findings_.differences = std::move(differences);
    }
}

} // namespace pyforcalc::calc
