#pragma once

// What there is to say about a workbook that came from Excel, as of its opening.

#include "engine/reports.hpp"
#include "excel/read/difference.hpp"
#include "office/document.hpp"

#include <map>
#include <set>

namespace pyforcalc::calc {

struct ExcelFindings {
    std::vector<engine::CellNote> unconverted{};
    std::vector<engine::CellNote> differences{};
    // About pictures, and parts of the file that hold no code.
    std::vector<engine::CellNote> remarks{};

    [[nodiscard]] bool empty() const { return unconverted.empty() && differences.empty() && remarks.empty(); }
};

// One for each open workbook that has Python in Excel. Use it only under the office's lock.
class ExcelReport {
public:
    // The first makes one, which goes when the document closes. The second gives null if there is none.
    static ExcelReport& of(const Reference<XComponentContext>& context, const Document& document);
    static ExcelReport* find(const Document& document);

    ExcelReport(const Reference<XComponentContext>& context, const Document& document)
        : context_(context), document_(document) {}

    // The first reason for a cell is the one that counts.
    void add_unconverted(const Position& cell, const std::string& reason);
    void add_remark(const std::string& address, const std::string& text);
    // Results are compared with these after each calculation, until the workbook is first edited.
    void compare_with(std::map<Position, excel::CachedResult> cached, std::set<Position> opaque);

    const ExcelFindings& findings();
    [[nodiscard]] bool is_edited();

    std::string file_fault; // why some of the file's code couldn't be read
    bool has_unread_code = false;
    bool has_cells_without_code = false;  // also if the file never had it
    std::optional<OUString> original_url; // of the file with that code, noted before the first save

private:
    void compare();

    Reference<XComponentContext> context_;
    Document document_;
    ExcelFindings findings_;
    std::set<Position> unconverted_;
    std::map<Position, excel::CachedResult> cached_;
    std::set<Position> opaque_;
    std::shared_ptr<void> settling_;
    bool is_edited_ = false;
};

} // namespace pyforcalc::calc
