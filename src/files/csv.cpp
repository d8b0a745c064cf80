#include "files/csv.hpp"

#include "files/csv_field.hpp"
#include "files/exported_cells.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace pyforcalc::calc {

void write_csv(const Document& document, std::int32_t sheet, const std::filesystem::path& file) {
    write_csv(document, filled_from_top_left(document, sheet), file);
}

void write_csv(const Document& document, const Block& block, const std::filesystem::path& file) {
    std::ofstream stream(file, std::ios::binary);
    const auto check = [&] {
        if (!stream) {
            throw std::runtime_error(std::generic_category().message(errno));
        }
    };
    for_each_exported_row(document, block, [&](const std::vector<ExportedCell>& row) {
        std::string line;
        for (const auto& cell : row) {
            const bool is_words = cell.type == ExportedCell::Type::text || cell.type == ExportedCell::Type::error;
            line += (&cell == row.data() ? "" : ",") + (is_words ? csv_text(cell.text) : cell.text);
        }
        // Readers skip an empty line, which would move the rows below it.
        stream << (line.empty() ? "\"\"" : line) << '\n';
        check();
    });
    stream.close();
    check();
}

} // namespace pyforcalc::calc
