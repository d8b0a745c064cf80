#pragma once

// What a workbook's Python cells gave, as files. docs/reference/audit.md has the format.

#include "audit/canonical_json.hpp"
#include "codec/cell_name.hpp"

#include <array>
#include <map>
#include <stdexcept>
#include <vector>

#include <nlohmann/json.hpp>

namespace pyforcalc::audit {

inline constexpr const char* manifest_file = "manifest.json";
inline constexpr const char* cells_file = "cells.jsonl";
inline constexpr const char* script_file = "script.json";
// In the order of writing: a manifest never precedes what it vouches for.
inline constexpr std::array record_file_names{cells_file, script_file, manifest_file};

// The bytes of each, by name.
using RecordFiles = std::map<std::string, std::string>;

// `snapshot` holds workbook, limits, versions, script and cells.
RecordFiles files_of(const Json& snapshot);

// Whether this is the manifest of a record that this version could have written, even if it is damaged.
bool is_own_manifest(const std::string& text);

class CorruptRecord : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class LaterRecord : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct RecordedCell {
    std::string address;
    codec::CellName name;
    Json result;             // a rectangle of rows, with at least one value
    bool has_failed = false; // and shows it
};

struct Record {
    std::string sha256;
    std::map<std::string, Json> limits;
    std::map<std::string, Json> versions; // packages too, by their own names
    std::vector<RecordedCell> cells;

    // Throws CorruptRecord or LaterRecord, with just the cause.
    static Record verify(const RecordFiles& files);
};

} // namespace pyforcalc::audit
