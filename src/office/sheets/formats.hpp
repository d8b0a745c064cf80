#pragma once

#include "engine/edit.hpp"
#include "office/document.hpp"

#include <map>

namespace pyforcalc::calc {

// In the document's language, so that TRUE reads as it does elsewhere. An existing format is found, not added again.
std::int32_t add_format(const Document& document, const char* code);

// In 1/100 mm.
struct WidthChange {
    Position column;
    std::int32_t before = 0;
    std::int32_t after = 0;
};

// A date with its time would show as ### in a column of the usual width. A width that the user set stays.
std::optional<WidthChange> widening_for_datetime(const Document& document, const Position& column);

// The number formats that we give to dates, times and logicals. They end in `;@`, which tells them from the user's in
// any file.
class Formats {
public:
    explicit Formats(const Document& document) : document_(document) {}

    std::int32_t key_for(engine::Format format);
    engine::Format format_of(std::int32_t key);
    std::vector<engine::FormatPart> parts_of(const Block& block);

private:
    const Document& document_;
    std::map<engine::Format, std::int32_t> keys_;
    std::map<std::int32_t, engine::Format> formats_;
};

} // namespace pyforcalc::calc
