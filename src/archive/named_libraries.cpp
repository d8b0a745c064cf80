#include "archive/named_libraries.hpp"

#include "archive/xlsx_parts.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace pyforcalc::archive {
namespace {

struct LibrarySigns {
    std::u16string_view library;
    std::array<std::string_view, 4> signs;
};

// Each needs the first. Those of `xl` are the ends of a range's reference in a stored formula.
constexpr std::array<LibrarySigns, 3> library_signs{{
    {.library = u"numpy", .signs = {"np.", "numpy"}},
    {.library = u"pandas", .signs = {"pd.", "pandas", "&quot;:&quot;)", "headers=True"}},
    {.library = u"matplotlib.pyplot", .signs = {"plt.", "pyplot"}},
}};

class EnoughSeen : public std::exception {};

class LibrarySearch {
public:
    explicit LibrarySearch(const std::function<bool()>& is_late) : is_late_(is_late) {}

    // Looks at the pieces of the part that hold `marker`, and at each piece that follows one.
    void read(const ZipReader& zip, const std::string& part, std::string_view marker) {
        bool follows_marker = false;
        zip.read(part, largest_sheet_part, [&](std::string_view piece) {
            if (is_late_() || found_[1]) {
                throw EnoughSeen();
            }
            const bool has_marker = piece.find(marker) != std::string_view::npos;
            if (std::exchange(follows_marker, has_marker) || has_marker) {
                look_at(piece);
            }
        });
    }

    [[nodiscard]] std::vector<std::u16string> libraries() const {
        std::vector<std::u16string> names;
        for (std::size_t index = 0; index < found_.size(); ++index) {
            if (found_.at(index)) {
                names.emplace_back(library_signs.at(index).library);
            }
        }
        return names;
    }

private:
    void look_at(std::string_view piece) {
        const auto is_there = [&](std::string_view sign) {
            return !sign.empty() && piece.find(sign) != std::string_view::npos;
        };
        for (std::size_t index = 0; index < found_.size(); ++index) {
            if (std::ranges::any_of(library_signs.at(index).signs, is_there)) {
                found_.front() = found_.at(index) = true;
            }
        }
    }

    const std::function<bool()>& is_late_;
    std::array<bool, library_signs.size()> found_{};
};

} // namespace

std::vector<std::u16string> libraries_named_in(const ZipReader& zip, const std::function<bool()>& is_late) {
    // Excel's own initialization imports them all.
    if (zip.has("xl/pythonScripts.xml")) {
        return {u"numpy", u"pandas", u"matplotlib.pyplot"};
    }
    LibrarySearch search(is_late);
    try {
        if (zip.has("content.xml")) {
            if (zip.has("meta.xml")) {
                search.read(zip, "meta.xml", "PyForCalc.Scripts");
            }
            search.read(zip, "content.xml", "PYFORCALC.ADDIN.");
        }
        // Of the formulas in an .xlsx file, only Python cells run as it opens.
        for (const auto& part : zip.names()) {
            if (part.starts_with("xl/worksheets/") && part.ends_with(".xml")) {
                search.read(zip, part, "PYFORCALC.ADDIN.CELL");
            }
        }
    } catch (const EnoughSeen&) {
        return search.libraries();
    }
    return search.libraries();
}

} // namespace pyforcalc::archive
