#include "ui/sidebar/traceback_places.hpp"

#include "codec/utf.hpp"
#include "office/strings.hpp"
#include "workbook/variables.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

struct CellFrame {
    std::size_t index;   // of its line in the traceback
    std::size_t number;  // of the line of code, from 1
    std::string source;  // that line, trimmed
    bool is_in_function; // and not among the cell's own statements
};

std::vector<std::string> lines_of_text(std::string_view text) {
    std::vector<std::string> lines;
    boost::split(lines, text, [](char letter) { return letter == '\n'; });
    return lines;
}

// By the name of their file, as in `File "<cell 3>"`.
std::map<std::string, std::vector<CellFrame>> frames_of_cells(const std::vector<std::string>& lines) {
    constexpr std::string_view before_number = R"(>", line )";
    std::map<std::string, std::vector<CellFrame>> frames;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        // Bars frame the tracebacks of an exception group.
        const auto trimmed = [&](std::size_t at) { return boost::trim_copy_if(lines[at], boost::is_any_of(" \t|")); };
        const auto line = trimmed(index);
        const auto end = line.find(before_number);
        if (!line.starts_with(R"(File "<cell)") || end == std::string::npos) {
            continue;
        }
        const auto rest = std::string_view(line).substr(end + before_number.size());
        if (const auto number = calc::number_in<std::size_t>(rest.substr(0, rest.find(',')))) {
            frames[line.substr(0, end + 2)].push_back(
                {.index = index,
                 .number = *number,
                 .source = index + 1 < lines.size() ? trimmed(index + 1) : "",
                 .is_in_function = rest.find(", in ") != std::string_view::npos && !rest.ends_with("<module>")});
        }
    }
    return frames;
}

// The worker shows the references in another cell's code as dots.
bool has_these_lines(std::u16string_view code, const std::vector<CellFrame>& frames) {
    const auto lines = lines_of_text(codec::utf8_of(code));
    return std::ranges::all_of(frames, [&](const CellFrame& frame) {
        return frame.number >= 1 && frame.number <= lines.size() &&
               std::ranges::equal(frame.source, boost::trim_copy(lines[frame.number - 1]),
                                  [](char shown, char stored) { return shown == stored || shown == '.'; });
    });
}

// Among the cells that it takes variables from, and theirs in turn; the nearest first.
std::optional<calc::Position> source_with(calc::Workbook& workbook, const calc::Formula& reader,
                                          const std::vector<CellFrame>& frames) {
    constexpr std::size_t most_searched = 200;
    std::vector pending{reader};
    std::set<calc::Position> seen;
    for (std::size_t next = 0; next < pending.size() && seen.size() < most_searched; ++next) {
        for (const auto& [position, names] : calc::variables_taken_by(workbook, pending[next])) {
            auto formula = seen.insert(position).second ? workbook.document().formula_at(position) : std::nullopt;
            const auto cell = formula ? calc::python_cell_within(*formula) : std::nullopt;
            if (!formula || !cell) {
                continue;
            }
            if (has_these_lines(cell->code, frames)) {
                return position;
            }
            pending.push_back(std::move(*formula));
        }
    }
    return std::nullopt;
}

std::optional<calc::Position> cell_with(calc::Workbook& workbook, const calc::Formula& failed,
                                        const std::vector<CellFrame>& frames) {
    if (std::ranges::all_of(frames, &CellFrame::is_in_function)) {
        return source_with(workbook, failed, frames);
    }
    // Another cell's statements run only when its variables have to be made again.
    const auto own = calc::python_cell_within(failed);
    return !own || has_these_lines(own->written_code(), frames)
               ? failed.block.first
               : source_with(workbook, failed, frames).value_or(failed.block.first);
}

} // namespace

std::string with_cells_named(calc::Workbook& workbook, const calc::Formula& failed, const std::string& traceback) {
    auto lines = lines_of_text(traceback);
    for (const auto& [file, frames] : frames_of_cells(lines)) {
        const auto cell = cell_with(workbook, failed, frames);
        const auto place = cell ? workbook.document().name_of({.first = *cell}) : "Another cell";
        for (const auto& frame : frames) {
            auto& line = lines[frame.index];
            line.replace(line.find(file), file.size(), place);
        }
    }
    return boost::join(lines, "\n");
}

} // namespace pyforcalc::ui
