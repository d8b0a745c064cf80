#include "ui/editor/failure_preview.hpp"

#include "code_text/source.hpp"
#include "codec/utf.hpp"
#include "formula/lexer.hpp"

#include <charconv>
#include <sstream>

namespace pyforcalc::ui::editor {
namespace {

struct TracebackFrame {
    std::size_t row = 0; // in the traceback
    std::string file;
    std::size_t line = 0;
};

// Those of the exception that ended the run come last.
struct TracebackFrames {
    std::vector<TracebackFrame> all;
    std::size_t first_of_last_exception = 0;
};

TracebackFrames frames_of_traceback(const std::string& traceback) {
    constexpr std::string_view before_file = "File \"";
    constexpr std::string_view before_line = "\", line ";
    TracebackFrames frames;
    std::istringstream rows(traceback);
    std::size_t row = 0;
    for (std::string text; std::getline(rows, text); ++row) {
        const auto start = text.find_first_not_of(" |"); // a group of exceptions has bars
        const auto end = text.find(before_line);
        if (text.starts_with("Traceback (")) {
            frames.first_of_last_exception = frames.all.size();
        } else if (end != std::string::npos && start > 0 && text.find(before_file) == start) {
            const auto name = start + before_file.size();
            auto& frame = frames.all.emplace_back(TracebackFrame{.row = row, .file = text.substr(name, end - name)});
            std::from_chars(text.data() + end + before_line.size(), text.data() + text.size(), frame.line);
        }
    }
    return frames;
}

// Each cell's code has a name of its own, and the outermost frame is that of the code that was run.
std::string own_file_in(const codec::Failure& failure, const TracebackFrames& frames, const OwnCode& code) {
    if (!code.file.empty()) {
        return code.file;
    }
    // The kernel's words for the failure of a cell that ours takes from.
    const bool is_of_another_cell = failure.message.find(" had to run again, and failed: ") != std::string::npos;
    if (is_of_another_cell || frames.first_of_last_exception >= frames.all.size()) {
        return "";
    }
    const auto& file = frames.all[frames.first_of_last_exception].file;
    return file.starts_with("<cell") ? file : "";
}

} // namespace

Preview failure_preview(const codec::Failure& failure, const OwnCode& code) {
    const code_text::Source source(code.text);
    auto frames = frames_of_traceback(failure.traceback);
    const auto own_file = own_file_in(failure, frames, code);
    std::erase_if(frames.all, [&](const TracebackFrame& frame) {
        return frame.file != own_file || frame.line == 0 || frame.line > source.line_count();
    });

    Preview preview;
    if (!frames.all.empty()) {
        const auto line = frames.all.back().line;
        const auto written = formula::without_spaces(source.line(line - 1).of(source.text()));
        preview.text = "Line " + std::to_string(line) + ": " + codec::utf8_of(written) + "\n";
        preview.code_lines = {{0, line}, {1, line}};
    }
    preview.text += failure.message + (failure.traceback.empty() ? "" : "\n\n");
    const auto rows_before = static_cast<std::size_t>(std::ranges::count(preview.text, '\n'));
    for (const auto& frame : frames.all) {
        preview.code_lines[rows_before + frame.row] = preview.code_lines[rows_before + frame.row + 1] = frame.line;
    }
    preview.text += failure.traceback;
    return preview;
}

} // namespace pyforcalc::ui::editor
