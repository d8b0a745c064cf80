#include "ui/sidebar/result_words.hpp"

#include "codec/egress.hpp"

#include <rtl/math.hxx>

#include <algorithm>
#include <array>

namespace pyforcalc::ui {
namespace {

std::string shape_in_words(codec::Shape shape) {
    const auto counted = [](std::uint32_t count, const char* noun) {
        return std::to_string(count) + noun + (count == 1 ? "" : "s");
    };
    return counted(shape.rows, " row") + " × " + counted(shape.columns, " column");
}

std::string number_text(double number, rtl_math_StringFormat format, sal_Int32 digits) {
    return to_utf8(rtl::math::doubleToUString(number, format, digits, '.', true));
}

std::string two_digits(std::int64_t number) {
    return (number < 10 ? "0" : "") + std::to_string(number);
}

std::string clock_text(std::int64_t seconds) {
    return two_digits(seconds / 3600) + ":" + two_digits(seconds / 60 % 60) + ":" + two_digits(seconds % 60);
}

std::string moment_text(const codec::Cell& cell, std::int32_t null_date) {
    const std::chrono::seconds seconds(std::llround(cell.number * 86'400));
    if (cell.type != codec::CellType::date) {
        return (seconds.count() < 0 ? "-" : "") + clock_text(std::abs(seconds.count()));
    }
    const auto days = std::chrono::floor<std::chrono::days>(seconds);
    const std::chrono::year_month_day date(std::chrono::sys_days(days + std::chrono::days(null_date)));
    return std::to_string(static_cast<int>(date.year())) + "-" + two_digits(static_cast<unsigned>(date.month())) + "-" +
           two_digits(static_cast<unsigned>(date.day())) +
           (seconds == days ? "" : " " + clock_text((seconds - days).count()));
}

OUString preview_text(const codec::Cell& cell, std::int32_t null_date) {
    constexpr double last_day = 3e6;
    if (!cell.is_numeric()) {
        return cell.type == codec::CellType::error ? from_utf8(codec::error_name(cell.error))
                                                   : from_utf16(cell.text.substr(0, 24)).replace('\n', ' ');
    }
    if (cell.type == codec::CellType::logical) {
        return from_utf8(cell.number != 0 ? "True" : "False");
    }
    const bool is_moment = cell.type != codec::CellType::number && std::abs(cell.number) < last_day;
    return from_utf8(is_moment ? moment_text(cell, null_date) : number_text(cell.number, rtl_math_StringFormat_G, 10));
}

} // namespace

std::string words_for(const codec::Result& result) {
    if (std::holds_alternative<codec::Image>(result)) {
        return "Picture";
    }
    if (const auto* frame = std::get_if<codec::DataFrame>(&result)) {
        return "DataFrame, " + shape_in_words(frame->body.shape());
    }
    if (const auto shape = codec::shown_shape(result); shape.cells() > 1) {
        return "Array, " + shape_in_words(shape);
    }
    // In the order of codec::CellType.
    constexpr std::array names{"Blank", "Error value", "Text", "Number", "Logical", "Date", "Time", "Duration"};
    return names.at(static_cast<std::size_t>(codec::first_shown(result).type));
}

std::string words_for(std::chrono::duration<double> time) {
    const auto seconds = time.count();
    return seconds >= 1 ? number_text(seconds, rtl_math_StringFormat_F, 1) + " s"
                        : number_text(seconds * 1000, rtl_math_StringFormat_F, seconds < 0.01 ? 2 : 0) + " ms";
}

OUString cut_to(const OUString& text, sal_Int32 longest) {
    if (text.getLength() <= longest) {
        return text;
    }
    return text.copy(0, longest / 2) + from_utf8(" … ") + text.copy(text.getLength() - longest / 2);
}

OUString preview_of(const codec::HeldRange& held) {
    const auto shape = held.range.grid.shape();
    std::vector<OUString> lines(std::min(shape.rows, 10U));
    const auto columns = std::min(shape.columns, 8U);
    for (std::uint32_t column = 0; column < columns; ++column) {
        std::vector<OUString> texts;
        sal_Int32 width = 0;
        for (std::size_t row = 0; row < lines.size(); ++row) {
            texts.push_back(preview_text(held.range.grid.at(row * shape.columns + column), held.null_date));
            width = std::max(width, texts.back().getLength());
        }
        for (std::size_t row = 0; row < lines.size(); ++row) {
            const auto gap = width - texts[row].getLength() + (column == 0 ? 0 : 2);
            lines[row] += from_utf8(std::string(static_cast<std::size_t>(gap), ' ')) + texts[row];
        }
    }
    if (lines.size() < shape.rows || columns < shape.columns) {
        lines.push_back(from_utf8("…"));
    }
    OUString preview;
    for (const auto& line : lines) {
        preview += line + (&line == &lines.back() ? OUString() : OUString("\n"));
    }
    return preview;
}

} // namespace pyforcalc::ui
