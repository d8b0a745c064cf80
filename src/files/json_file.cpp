#include "files/json_file.hpp"

#include "files/exported_cells.hpp"
#include "office/strings.hpp"
#include "platform/files.hpp"

#include <com/sun/star/container/XNamed.hpp>

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

std::string json_string_of(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_of_exported(const ExportedCell& cell) {
    switch (cell.type) {
    case ExportedCell::Type::number:
        return cell.text;
    case ExportedCell::Type::logical:
        return cell.text == "TRUE" ? "true" : "false";
    case ExportedCell::Type::error:
        return R"({"error": )" + json_string_of(cell.text) + "}";
    case ExportedCell::Type::time:
    case ExportedCell::Type::text:
        break;
    }
    return cell.text.empty() ? "null" : json_string_of(cell.text);
}

} // namespace

void write_json(const Document& document, const std::vector<Block>& blocks, const std::filesystem::path& file) {
    std::string text = R"({"version": 1, "sheets": {)";
    for (const auto& block : blocks) {
        const auto name = as<css::container::XNamed>(document.sheet(block.first.sheet))->getName();
        text += (text.ends_with('{') ? "\n" : ",\n") + json_string_of(to_utf8(name)) + ": [";
        for_each_exported_row(document, block, [&](const std::vector<ExportedCell>& row) {
            text += text.ends_with('[') ? "\n  [" : ",\n  [";
            for (const auto& cell : row) {
                text += (&cell == row.data() ? "" : ", ") + json_of_exported(cell);
            }
            text += "]";
        });
        text += "\n]";
    }
    platform::write_text(file, text + "}}\n");
}

} // namespace pyforcalc::calc
