#pragma once

// All that an .xlsx or .xlsm file holds of Python in Excel.

#include "codec/envelopes.hpp"
#include "excel/read/linked_drawings.hpp"
#include "excel/read/queries.hpp"
#include "excel/read/rich_values.hpp"
#include "excel/read/sheet_scan.hpp"
#include "excel/read/stored_code.hpp"

namespace pyforcalc::excel {

struct PythonBook {
    StoredCode code;
    SheetScan cells{};
    RichValues rich_values{};
    Queries queries{};
    std::vector<LinkedDrawing> drawings{};
    // Why each of these sheets couldn't be read to its end.
    std::map<std::int32_t, std::string> sheet_faults{};
    // What else couldn't be read, and why.
    std::set<std::string> faults{};

    // Throws archive::BadFile only if the code can't be read.
    static PythonBook read(PartReader& reader);

    // Nothing if the cell's cached value is a plain one.
    [[nodiscard]] std::optional<RichValue> rich_value_at(const formula::Position& position) const;
    // Runs `read`, and turns a BadFile into one of the faults. `what` is in the plural.
    void attempt(std::string_view what, const std::function<void()>& read);
};

// A picture that Python made. Throws archive::BadFile unless it is a PNG of a size that can be shown.
codec::Image image_of_png(std::string bytes);

} // namespace pyforcalc::excel
