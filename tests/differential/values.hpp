#pragma once

// The codec's values to and from the JSON of README.md.

#include "codec/grid_builder.hpp"
#include "codec/messages.hpp"

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

#include <array>

namespace pyforcalc::codec::differential {

using Json = nlohmann::json;

// In the order of CellType.
inline constexpr std::array<std::string_view, 8> type_names{"blank",   "error", "text", "number",
                                                            "logical", "date",  "time", "duration"};

template <typename Range>
Json in_hex(const char* name, const Range& items) {
    const std::string_view bytes(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
    std::string digits;
    boost::algorithm::hex_lower(bytes, std::back_inserter(digits));
    return {{name, digits}};
}

inline std::string bytes_from(const Json& json, const char* name = "bytes") {
    return boost::algorithm::unhex(json.at(name).get<std::string>());
}

inline std::u16string text_from(const Json& json) {
    const auto bytes = bytes_from(json, "utf16");
    std::u16string text(bytes.size() / 2, u'\0');
    std::memcpy(text.data(), bytes.data(), 2 * text.size());
    return text;
}

inline Cell cell_from(const Json& json) {
    if (json.is_null()) {
        return {};
    }
    if (json.contains("error")) {
        return Cell::of_error(json["error"]);
    }
    const auto* name = std::ranges::find(type_names, json.begin().key());
    if (name == type_names.end()) {
        throw std::invalid_argument("no such cell: " + json.dump());
    }
    return Cell::of_number(std::bit_cast<double>(json.front().get<std::uint64_t>()),
                           static_cast<CellType>(name - type_names.begin()));
}

inline Grid grid_from(const Json& json) {
    GridBuilder builder({.rows = json.at("rows"), .columns = json.at("columns"), .is_vector = json.at("ndim") == 1});
    for (const auto& cell : json.at("cells")) {
        if (cell.contains("utf16")) {
            builder.add_text(text_from(cell));
        } else {
            builder.add(cell_from(cell));
        }
    }
    return std::move(builder).finish();
}

inline CalcRange range_from(const Json& json) {
    return {.address = text_from(json.at("address")), .grid = grid_from(json.at("grid"))};
}

inline HandleId handle_from(const Json& json) {
    const auto bytes = bytes_from(json);
    Reader reader(std::as_bytes(std::span(bytes)));
    return {.high = reader.number<std::uint64_t>(), .low = reader.number<std::uint64_t>()};
}

inline MultiData arguments_from(const Json& json) {
    MultiData arguments;
    for (const auto& item : json) {
        arguments.push_back(item.contains("bytes") ? Argument(handle_from(item)) : Argument(range_from(item)));
    }
    return arguments;
}

inline Json described(const Cell& cell) {
    switch (cell.type) {
    case CellType::blank:
        return nullptr;
    case CellType::text:
        return in_hex("utf16", cell.text);
    case CellType::error:
        return {{"error", cell.error}};
    default:
        return {{type_names.at(static_cast<std::size_t>(cell.type)), std::bit_cast<std::uint64_t>(cell.number)}};
    }
}

inline Json described(const Grid& grid) {
    auto cells = Json::array();
    grid.for_each([&](std::uint32_t row, std::uint32_t column, const Cell& cell) {
        if (cell != grid.at(std::size_t{row} * grid.shape().columns + column)) {
            throw std::logic_error("Grid::at and Grid::for_each give different cells");
        }
        cells.push_back(described(cell));
    });
    Json json;
    json["ndim"] = grid.shape().is_vector ? 1 : 2;
    json["rows"] = grid.shape().rows;
    json["columns"] = grid.shape().columns;
    json["cells"] = std::move(cells);
    json["kinds"] = in_hex("bytes", grid.parts().column_kinds);
    json["is_numeric"] = is_numeric(grid);
    return json;
}

inline Json described(const CalcRange& range) {
    return {{"address", in_hex("utf16", range.address)}, {"grid", described(range.grid)}};
}

inline Json described(HandleId id) {
    return in_hex("bytes", std::array{id.high, id.low});
}

inline Json described(const DataFrame& frame) {
    return {{"labels", described(frame.labels)}, {"body", described(frame.body)}};
}

inline Json described(const Image& image) {
    return {{"format", image.format},
            {"width", image.width},
            {"height", image.height},
            {"content", in_hex("bytes", image.bytes)}};
}

inline Json described(const Failure& failure) {
    return {{"message", in_hex("utf8", failure.message)}, {"traceback", in_hex("utf8", failure.traceback)}};
}

template <typename... Values>
Json described(const std::variant<Values...>& any) {
    return std::visit([](const auto& value) { return described(value); }, any);
}

inline Json described(const MultiData& arguments) {
    auto items = Json::array();
    for (const auto& argument : arguments) {
        items.push_back(described(argument));
    }
    return items;
}

} // namespace pyforcalc::codec::differential
