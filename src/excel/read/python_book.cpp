#include "excel/read/python_book.hpp"

#include "excel/read/py_call.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <boost/endian/conversion.hpp>

namespace pyforcalc::excel {
namespace {

// Cells can share a script, and each gets a copy of it.
void check_amount_of_code(const PythonBook& book) {
    constexpr std::size_t most_python_cells = 20'000;
    constexpr std::size_t most_code = 16'000'000;
    std::size_t cells = 0;
    std::size_t length = 0;
    for (const auto& found : std::views::values(book.cells.formulas)) {
        if (const auto call = PyCall::parse(found.py_call); call && call->script < book.code.scripts.size()) {
            ++cells;
            length += book.code.scripts[call->script].size();
        }
    }
    if (cells > most_python_cells) {
        throw archive::BadFile("it has more than " + std::to_string(most_python_cells) + " Python cells");
    }
    if (length > most_code) {
        throw archive::BadFile("its cells have more than " + std::to_string(most_code) + " characters of code");
    }
}

bool any_reads_a_query(const SheetScan& cells) {
    return std::ranges::any_of(std::views::values(cells.formulas), [](const SheetScan::FoundFormula& found) {
        const auto call = PyCall::parse(found.py_call);
        return call && call->reads_a_query();
    });
}

} // namespace

PythonBook PythonBook::read(PartReader& reader) {
    const auto parts = archive::XlsxParts::of(reader.zip());
    PythonBook book{.code = StoredCode::read(reader, parts)};
    for (std::int32_t sheet = 0; std::cmp_less(sheet, parts.sheets.size()); ++sheet) {
        // A sheet of Basic code has no part.
        if (parts.sheets[sheet].part.empty()) {
            continue;
        }
        try {
            book.cells.add_sheet(reader, parts.sheets[sheet].part, sheet);
        } catch (const archive::BadFile& fault) {
            book.sheet_faults[sheet] = fault.what();
        }
        book.attempt("links of pictures", [&] {
            constexpr std::size_t most_drawings = 20'000;
            std::ranges::move(read_linked_drawings(reader, parts, sheet), std::back_inserter(book.drawings));
            if (book.drawings.size() > most_drawings) {
                book.drawings.resize(most_drawings);
                throw archive::BadFile("it has more than " + std::to_string(most_drawings) + " of them");
            }
        });
    }
    check_amount_of_code(book);
    book.attempt("names", [&] { book.cells.add_defined_names(reader, parts.workbook); });
    if (!book.cells.rich_cells.empty()) {
        book.attempt("saved objects and pictures", [&] { book.rich_values = RichValues(reader, parts); });
    }
    if (any_reads_a_query(book.cells)) {
        book.attempt("queries", [&] { book.queries = read_queries(reader, parts); });
    }
    return book;
}

std::optional<RichValue> PythonBook::rich_value_at(const formula::Position& position) const {
    const auto found = cells.rich_cells.find(position);
    return found != cells.rich_cells.end() ? std::optional(rich_values.at(found->second)) : std::nullopt;
}

void PythonBook::attempt(std::string_view what, const std::function<void()>& read) {
    constexpr std::size_t most_faults = 20;
    try {
        read();
    } catch (const archive::BadFile& fault) {
        if (faults.size() < most_faults) {
            faults.insert("The file's " + std::string(what) + " couldn't be read: " + fault.what());
        }
    }
}

codec::Image image_of_png(std::string bytes) {
    using namespace std::string_view_literals;
    constexpr auto start = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"sv;
    constexpr std::uint32_t most_pixels_a_side = 8192;
    if (!bytes.starts_with(start) || bytes.size() < start.size() + 8) {
        throw archive::BadFile("one of them is no PNG");
    }
    // In 1/100 mm, at 96 pixels to the inch.
    const auto side = [&](std::size_t offset) {
        const auto pixels = boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&bytes[offset]));
        if (pixels == 0 || pixels > most_pixels_a_side) {
            throw archive::BadFile("one of them has a side of " + std::to_string(pixels) + " pixels");
        }
        return pixels * 2540 / 96;
    };
    return {.width = side(start.size()), .height = side(start.size() + 4), .bytes = std::move(bytes)};
}

} // namespace pyforcalc::excel
