#pragma once

#include "excel/read/part_reader.hpp"

namespace pyforcalc::excel {

// One of Power Query's. The file holds its rows only if it has loaded them into a table.
struct Query {
    std::u16string name;
    std::u16string table{};
};

// By id, as `query_key` gives it.
using Queries = std::map<std::u16string, Query>;

// An id without braces, in small letters.
std::u16string query_key(std::u16string_view id);

// Both throw archive::BadFile. The second takes the bytes that a DataMashup element encodes, and finds no tables.
Queries read_queries(PartReader& reader, const archive::XlsxParts& parts);
Queries queries_in_mashup(std::string_view bytes);

} // namespace pyforcalc::excel
