#pragma once

#include "codec/egress.hpp"
#include "office/settle/edit_log.hpp"

#include <map>

namespace pyforcalc::calc {

// In the document's language, so that TRUE reads as it does elsewhere. An existing format is found, not added again.
std::int32_t add_format(const Document& document, const char* code);

// A date with its time would show as ### in a column of the usual width. A width that the user set stays.
std::optional<WidthChange> widening_for_datetime(const Document& document, const Position& column);

// Number formats for dates, times and logicals. Ours end in `;@`, which tells them from the user's in any file.
class Formats {
public:
    explicit Formats(const Document& document) : document_(document) {}

    // What it takes for `block` to suit a result that starts at its first cell; with no result, to be rid of our
    // formats.
    std::vector<Change> plan(const Block& block, const codec::Result* typed_result);

private:
    void plan_column(const Block& part, std::int32_t present, const Position& origin, const codec::Result& result,
                     std::vector<Change>& changes);
    void plan_width(const Position& column, std::int32_t key, std::vector<Change>& changes);
    std::int32_t key_for(codec::Kind kind);
    bool is_ours(std::int32_t key);

    const Document& document_;
    std::map<codec::Kind, std::int32_t> keys_;
    std::map<std::int32_t, bool> ours_;
};

} // namespace pyforcalc::calc
