#include "audit/record.hpp"

#include "environment/trust_digest.hpp"

#include <set>
#include <sstream>

namespace pyforcalc::audit {
namespace {

constexpr const char* record_format = "pyforcalc-record";
constexpr int record_version = 1;
constexpr const char* own_hash = "record_sha256";

void require_sound(bool holds, const std::string& fault) {
    if (!holds) {
        throw CorruptRecord(fault);
    }
}

// Whatever goes wrong in reading a file is that file's damage.
template <typename Read>
void read_part(const RecordFiles& files, const std::string& name, Read read) {
    require_sound(files.contains(name), name + " is missing or can't be read");
    try {
        read(files.at(name));
    } catch (const CorruptRecord& fault) {
        throw CorruptRecord(name + " " + fault.what());
    } catch (const Json::exception&) {
        throw CorruptRecord(name + " isn't the JSON of a record");
    } catch (const std::invalid_argument& fault) {
        throw CorruptRecord(name + " can't be used: " + fault.what());
    }
}

// Every version is hashed in this way, which tells a later record from a damaged one.
Json verified_manifest(const std::string& text) {
    auto manifest = parse_shallow(text);
    const auto claimed = manifest.at(own_hash).get<std::string>();
    manifest.erase(own_hash);
    require_sound(sha256_of(manifest) == claimed, "doesn't match its own SHA-256");
    const auto& version = manifest.at("version");
    require_sound(manifest.at("format") == record_format && version.is_number_integer() && version >= 1,
                  "is of no known format");
    if (version > record_version) {
        throw LaterRecord("it is from a later version of Python for Calc. Install that version");
    }
    return manifest;
}

RecordedCell cell_in(const std::string& line) {
    auto entry = parse_shallow(line);
    const auto address = entry.at("address").get<std::string>();
    const auto name = codec::CellName::parse(address);
    if (!name) {
        throw CorruptRecord("holds an address that is none: " + address);
    }
    auto& rows = entry.at("result");
    const auto fits = [&](const Json& row) { return row.is_array() && !row.empty() && row.size() == rows[0].size(); };
    require_sound(rows.is_array() && !rows.empty() && std::all_of(rows.begin(), rows.end(), fits),
                  "holds no rectangle of values for " + address);
    const bool has_failed = entry.contains("error") && rows[0][0].contains("error");
    return {.address = address, .name = *name, .result = std::move(rows), .has_failed = has_failed};
}

std::vector<RecordedCell> cells_in(const std::string& text) {
    std::vector<RecordedCell> cells;
    std::set<std::string> addresses;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        cells.push_back(cell_in(line));
        require_sound(addresses.insert(cells.back().address).second, "holds " + cells.back().address + " twice");
    }
    return cells;
}

} // namespace

RecordFiles files_of(const Json& snapshot) {
    RecordFiles files{{cells_file, ""}, {script_file, canonical(snapshot.at("script"))}};
    for (const auto& cell : snapshot.at("cells")) {
        files[cells_file].append(canonical(cell)).append("\n");
    }
    Json manifest{{"format", record_format}, {"version", record_version}};
    for (const char* part : {"workbook", "limits", "versions"}) {
        manifest[part] = snapshot.at(part);
    }
    for (const auto& [name, bytes] : files) {
        manifest["files"][name] = environment::digest_of_bytes(bytes);
    }
    manifest[own_hash] = sha256_of(manifest);
    files[manifest_file] = manifest.dump(2) + "\n";
    return files;
}

bool is_own_manifest(const std::string& text) {
    try {
        const auto manifest = parse_shallow(text);
        return manifest.at("format") == record_format && manifest.at("version") <= record_version;
    } catch (const std::exception&) {
        return false;
    }
}

Record Record::verify(const RecordFiles& files) {
    Record record;
    std::map<std::string, std::string> digests;
    read_part(files, manifest_file, [&](const std::string& text) {
        const auto manifest = verified_manifest(text);
        record.sha256 = sha256_of(manifest);
        manifest.at("files").get_to(digests);
        manifest.at("limits").get_to(record.limits);
        const auto& versions = manifest.at("versions");
        versions.at("packages").get_to(record.versions);
        // A package's name is in lower case, so none of these can be one.
        record.versions["Python"] = versions.at("python");
        record.versions["LibreOffice"] = versions.at("libreoffice");
        record.versions["Python for Calc"] = versions.at("extension");
    });
    for (const char* name : {cells_file, script_file}) {
        read_part(files, name, [&](const std::string& bytes) {
            require_sound(environment::digest_of_bytes(bytes) == digests[name],
                          "doesn't match its SHA-256 in the manifest");
        });
    }
    read_part(files, cells_file, [&](const std::string& text) { record.cells = cells_in(text); });
    return record;
}

} // namespace pyforcalc::audit
