#include "excel/read/queries.hpp"

#include "codec/utf.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/endian/conversion.hpp>

namespace pyforcalc::excel {
namespace {

constexpr std::size_t most_queries = 10'000;
constexpr const char* damaged_queries = "its list of queries is damaged";

std::string from_base64(std::string text) {
    namespace iterators = boost::archive::iterators;
    using Bytes = iterators::transform_width<iterators::binary_from_base64<std::string::const_iterator>, 8, 6>;
    std::erase_if(text, [](char letter) { return letter == '=' || letter == ' ' || letter == '\n' || letter == '\t'; });
    // The decoder reads whole groups of four.
    text.append((4 - text.size() % 4) % 4, 'A');
    try {
        return {Bytes(text.cbegin()), Bytes(text.cend())};
    } catch (const iterators::dataflow_exception&) {
        throw archive::BadFile(damaged_queries);
    }
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
    if (count > bytes.size()) {
        throw archive::BadFile(damaged_queries);
    }
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

std::uint32_t take_number(std::string_view& bytes) {
    return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(take_bytes(bytes, 4).data()));
}

std::string_view take_section(std::string_view& bytes) {
    const auto length = take_number(bytes);
    return take_bytes(bytes, length);
}

// "Section1/My%20query"
std::u16string query_name_in(std::string_view path) {
    std::string name;
    for (path.remove_prefix(path.find('/') + 1); !path.empty();) {
        unsigned char byte = 0;
        const bool is_escape = path.size() > 2 && path[0] == '%' &&
                               std::from_chars(path.data() + 1, path.data() + 3, byte, 16).ptr == path.data() + 3;
        name += is_escape ? static_cast<char>(byte) : path[0];
        path.remove_prefix(is_escape ? 3 : 1);
    }
    return codec::utf16_of(name);
}

std::string mashup_in(PartReader& reader, const std::string& part) {
    std::string text;
    bool is_in_mashup = false;
    reader.read_xml(part, {.on_start = [&](const archive::XmlTag& tag) { is_in_mashup = tag.name() == "DataMashup"; },
                           .on_text = [&](std::string_view piece) { text += is_in_mashup ? piece : ""; }});
    return from_base64(std::move(text));
}

std::string attribute_in(PartReader& reader, const std::string& part, std::string_view element, std::string_view name) {
    std::string value;
    const auto on_start = [&](const archive::XmlTag& tag) {
        if (tag.name() == element) {
            value = tag[name];
        }
    };
    reader.read_xml(part, {.on_start = on_start});
    return value;
}

// By the id of the connection that fills each.
std::map<std::string, std::u16string> loaded_tables(PartReader& reader, const archive::XlsxParts& parts) {
    std::map<std::string, std::u16string> tables;
    std::size_t count = 0;
    for (const auto& sheet : parts.sheets) {
        for (const auto& table : reader.related(sheet.part, "table")) {
            check_count(++count, most_queries, sheet.part, "tables");
            if (const auto sources = reader.related(table, "querytable"); !sources.empty()) {
                tables.emplace(attribute_in(reader, sources.front(), "queryTable", "connectionId"),
                               archive::unescaped(attribute_in(reader, table, "table", "displayName")));
            }
        }
    }
    return tables;
}

// The list of queries names their tables too, but keeps a table's old name until the next refresh.
void add_tables(PartReader& reader, const archive::XlsxParts& parts, const std::string& connections, Queries& queries) {
    const auto tables = loaded_tables(reader, parts);
    std::map<std::u16string, Query*> by_command;
    for (auto& [id, query] : queries) {
        by_command[u"SELECT * FROM [" + boost::replace_all_copy(query.name, u"]", u"]]") + u']'] = &query;
    }
    auto table = tables.end();
    const auto on_start = [&](const archive::XmlTag& tag) {
        if (tag.name() == "connection") {
            table = tables.find(std::string(tag["id"]));
        } else if (tag.name() == "dbPr" && table != tables.end()) {
            if (const auto query = by_command.extract(archive::unescaped(tag["command"]))) {
                query.mapped()->table = std::exchange(table, tables.end())->second;
            }
        }
    };
    reader.read_xml(connections, {.on_start = on_start});
}

} // namespace

std::u16string query_key(std::u16string_view id) {
    auto key = boost::to_lower_copy(codec::utf8_of(id), std::locale::classic());
    std::erase_if(key, [](char letter) { return letter == '{' || letter == '}'; });
    return codec::utf16_of(key);
}

// [MS-QDEFF]: a version, then sections that each start with their length. The third has a version and the list.
Queries queries_in_mashup(std::string_view bytes) {
    constexpr std::size_t longest_path = 1000;
    const std::string part = "DataMashup";
    take_number(bytes);
    take_section(bytes);
    take_section(bytes);
    auto metadata = take_section(bytes);
    take_number(metadata);
    const auto list = take_section(metadata);

    Queries queries;
    std::string path;
    bool is_in_path = false;
    const auto on_start = [&](const archive::XmlTag& tag) {
        is_in_path = tag.name() == "ItemPath";
        if (is_in_path) {
            path.clear();
        } else if (tag.name() == "Entry" && tag["Type"] == "QueryID" && tag["Value"].starts_with('s')) {
            queries[query_key(codec::utf16_of(tag["Value"].substr(1)))] = {.name = query_name_in(path)};
            check_count(queries.size(), most_queries, part, "queries");
        }
    };
    archive::read_xml(
        part, [&](const archive::TakeBytes& take) { take(list); },
        {.on_start = on_start,
         .on_end = [&](std::string_view) { is_in_path = false; },
         .on_text =
             [&](std::string_view piece) { path += piece.substr(0, is_in_path ? longest_path - path.size() : 0); }});
    return queries;
}

Queries read_queries(PartReader& reader, const archive::XlsxParts& parts) {
    Queries queries;
    for (const auto& relation : parts.relations) {
        if (const auto mashup = relation.kind == "customxml" ? mashup_in(reader, relation.part) : ""; !mashup.empty()) {
            queries = queries_in_mashup(mashup);
            break;
        }
    }
    if (const auto connections = parts.part_of_kind("connections")) {
        add_tables(reader, parts, *connections, queries);
    }
    return queries;
}

} // namespace pyforcalc::excel
