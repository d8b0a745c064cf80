#include "ui/code_view/painter.hpp"

#include "ui/controls.hpp"

#include <algorithm>

namespace pyforcalc::ui::code_view {
namespace {

constexpr int line_padding = 1;
constexpr Color transparent = -1;

Reference<css::awt::XFont> code_font(const Reference<css::awt::XDevice>& device, int height) {
    auto font = monospace_font();
    font.Height = static_cast<sal_Int16>(height);
    return device->getFont(font);
}

bool is_plain(char16_t unit) {
    return unit < 0x80;
}

} // namespace

Painter::Painter(const Reference<css::awt::XDevice>& window, int font_height)
    : window_(window), font_(code_font(window_, font_height)),
      letter_width_(std::max((font_->getStringWidth("0000000000") + 5) / 10, 1)),
      line_height_(font_->getFontMetric().Ascent + font_->getFontMetric().Descent + 2 * line_padding) {}

int Painter::margin_width(const Scene& scene) const {
    const auto digits = static_cast<int>(std::to_string(scene.source.line_count()).size());
    return (std::max(digits, 2) + 2) * letter_width_;
}

// Only other scripts are measured: they may be wide, combine, or come from another font.
std::vector<int> Painter::edges_of(std::u16string_view text, int left) const {
    const int tab = 4 * letter_width_;
    std::vector edges{left};
    while (!text.empty()) {
        const int start = edges.back();
        if (is_plain(text.front())) {
            edges.push_back(start + (text.front() == u'\t' ? tab - (start - left) % tab : letter_width_));
            text.remove_prefix(1);
            continue;
        }
        const auto count = static_cast<std::size_t>(std::ranges::find_if(text, is_plain) - text.begin());
        Sequence<sal_Int32> ends;
        font_->getStringWidthArray(from_utf16(text.substr(0, count)), ends);
        for (std::size_t index = 0; index < count; ++index) {
            edges.push_back(std::max(edges.back(), start + (index < items(ends).size() ? items(ends)[index] : 0)));
        }
        text.remove_prefix(count);
    }
    return edges;
}

std::vector<int> Painter::edges_of_line(const Scene& scene, std::size_t line) const {
    return edges_of(scene.source.line(line).of(scene.source.text()),
                    margin_width(scene) + letter_width_ / 2 - scene.shift);
}

css::awt::Point Painter::point_of(const Scene& scene, std::size_t offset) const {
    const auto line = scene.source.line_at(offset);
    return {edges_of_line(scene, line).at(offset - scene.source.line(line).begin),
            (static_cast<int>(line) - scene.first_line) * line_height_};
}

std::size_t Painter::offset_at(const Scene& scene, const css::awt::Point& point) const {
    const auto line =
        static_cast<std::size_t>(std::clamp(scene.first_line + (point.Y + line_height_) / line_height_ - 1, 0,
                                            static_cast<int>(scene.source.line_count()) - 1));
    const auto edges = edges_of_line(scene, line);
    const auto start = scene.source.line(line).begin;
    std::size_t nearest = 0;
    for (std::size_t index = 1; index < edges.size(); ++index) {
        const bool splits_a_character = (scene.source.text()[start + index - 1] & 0xFC00) == 0xD800;
        if (!splits_a_character && std::abs(edges[index] - point.X) <= std::abs(edges[nearest] - point.X)) {
            nearest = index;
        }
    }
    return start + nearest;
}

void Painter::fill(int left, int top, int width, int height, Color color) const {
    pen_->setLineColor(color);
    pen_->setFillColor(color);
    pen_->drawRect(left, top, width, height);
}

// Only the part that can be seen, since a line may be very long.
void Painter::write(std::u16string_view text, std::span<const int> edges, int top, Color color) const {
    const auto first_beyond = [&](int x) {
        return std::min(static_cast<std::size_t>(std::ranges::upper_bound(edges, x) - edges.begin()), text.size());
    };
    const Span seen{.begin = first_beyond(-4 * letter_width_), .end = first_beyond(buffer_size_.Width)};
    if (seen.is_empty()) {
        return;
    }
    Sequence<sal_Int32> ends(static_cast<sal_Int32>(seen.size()));
    std::ranges::transform(edges.subspan(seen.begin + 1, seen.size()), ends.getArray(),
                           [&](int edge) { return edge - edges[seen.begin]; });
    pen_->setTextColor(color);
    pen_->drawTextArray(edges[seen.begin], top + line_padding, from_utf16(seen.of(text)).replace('\t', ' '), ends);
}

void Painter::paint_line(const Scene& scene, const Palette& palette, std::size_t index, int top) const {
    const auto line = scene.source.line(index);
    const auto text = line.of(scene.source.text());
    const auto edges = edges_of_line(scene, index);
    const auto column_of = [&](std::size_t offset) { return std::clamp(offset, line.begin, line.end) - line.begin; };
    const auto touches = [&](Span span) { return span.begin <= line.end && span.end > line.begin; };
    // A line break counts as one letter.
    const auto right_of = [&](Span span) {
        return edges[column_of(span.end)] + (span.end > line.end ? letter_width_ : 0);
    };
    const auto shade = [&](Span span, Color color) {
        if (const int left = edges[column_of(span.begin)]; touches(span) && !span.is_empty()) {
            fill(left, top, right_of(span) - left, line_height_, color);
        }
    };
    const bool has_caret = scene.source.line_at(scene.caret) == index;
    if (has_caret && scene.selection.is_empty()) {
        fill(0, top, scene.size.Width, line_height_, palette.current_line);
    }
    const auto& matches = scene.marks.matches;
    for (auto match = std::ranges::upper_bound(matches, line.begin, {}, &Span::end);
         match != matches.end() && touches(*match); ++match) {
        shade(*match, palette.match);
    }
    shade(scene.selection, palette.selection);

    std::size_t done = 0;
    const auto write_up_to = [&](std::size_t end, Color color) {
        write(text.substr(done, end - done), std::span(edges).subspan(done, end - done + 1), top, color);
        done = end;
    };
    for (const auto& token : scene.source.tokens_in(scene.is_python ? line : Span())) {
        if (token.kind != code_text::TokenKind::bracket) {
            write_up_to(column_of(token.span.begin), palette.ink);
            write_up_to(column_of(token.span.end), palette.ink_for(token.kind));
        }
    }
    write_up_to(text.size(), palette.ink);

    const auto fault = scene.marks.fault.value_or(Span());
    if (touches(fault)) {
        const int bottom = top + line_height_ - 1;
        pen_->setLineColor(palette.fault);
        for (int x = std::max(edges[column_of(fault.begin)], 0); x < std::min(right_of(fault), scene.size.Width);
             x += 4) {
            pen_->drawLine(x, bottom, x + 2, bottom - 2);
            pen_->drawLine(x + 2, bottom - 2, x + 4, bottom);
        }
    }
    const auto number = to_utf16(OUString::number(static_cast<sal_Int64>(index) + 1));
    const int margin = margin_width(scene);
    fill(0, top, margin, line_height_, palette.margin);
    write(number, edges_of(number, margin - static_cast<int>(number.size() + 1) * letter_width_), top,
          touches(fault) ? palette.fault
          : has_caret    ? palette.ink
                         : palette.faint_ink);
}

// Above the caret's line if there is room, and with the parameter in sight however long the signature is.
void Painter::paint_signature(const Scene& scene, const Palette& palette) const {
    auto text = scene.marks.signature;
    const auto& parameter = scene.marks.parameter;
    const int margin = margin_width(scene);
    const auto room = static_cast<std::size_t>(std::max((scene.size.Width - margin) / letter_width_ - 2, 8));
    const auto after_bracket = text.find(u'(') + 1;
    const auto find_parameter = [&] {
        if (text.compare(after_bracket, parameter.size(), parameter) == 0) {
            return after_bracket;
        }
        const auto found = text.find(u", " + parameter, after_bracket);
        return found == std::u16string::npos ? text.size() : found + 2;
    };
    if (const auto at = find_parameter(); at < text.size() && at > after_bracket && at + parameter.size() > room) {
        text.replace(after_bracket, at - after_bracket, u"…, ");
    }
    const auto at = std::min(find_parameter(), room - 1);
    if (text.size() > room) {
        text.replace(room - 1, std::u16string::npos, u"…");
    }
    const auto caret = point_of(scene, scene.caret);
    const int width = edges_of(text, 0).back() + letter_width_;
    const int left = std::max(std::min(caret.X, scene.size.Width - width - 1), margin);
    const int top = caret.Y >= line_height_ ? caret.Y - line_height_ : caret.Y + line_height_;
    pen_->setLineColor(palette.faint_ink);
    pen_->setFillColor(palette.margin);
    pen_->drawRect(left, top, width, line_height_);
    const auto edges = edges_of(text, left + letter_width_ / 2);
    const auto end = std::min(at + parameter.size(), text.size());
    if (end > at) {
        fill(edges[at], top + 1, edges[end] - edges[at], line_height_ - 2, palette.selection);
    }
    write(text, edges, top, palette.ink);
}

void Painter::paint(const Scene& scene, const Palette& palette) {
    const int width = scene.size.Width;
    const int height = scene.size.Height;
    if (width <= 0 || height <= 0) {
        return;
    }
    if (buffer_size_.Width != width || buffer_size_.Height != height) {
        buffer_ = window_->createDevice(width, height);
        pen_ = buffer_->createGraphics();
        pen_->setFont(font_);
        buffer_size_ = scene.size;
    }
    const int margin = margin_width(scene);
    fill(0, 0, width, height, palette.paper);
    fill(0, 0, margin, height, palette.margin);
    auto line = static_cast<std::size_t>(scene.first_line);
    for (int top = 0; top < height && line < scene.source.line_count(); top += line_height_) {
        paint_line(scene, palette, line++, top);
    }
    if (scene.has_focus) {
        for (const auto bracket : scene.source.brackets_at(scene.caret)) {
            if (const auto corner = point_of(scene, bracket.begin); corner.X >= margin) {
                pen_->setLineColor(palette.faint_ink);
                pen_->setFillColor(transparent);
                pen_->drawRect(corner.X, corner.Y, letter_width_ + 1, line_height_);
            }
        }
        if (!scene.marks.signature.empty()) {
            paint_signature(scene, palette);
        }
    }
    // Also without the keyboard, because cells that are selected in the sheet are written there.
    if (const auto caret = point_of(scene, scene.caret); caret.X >= margin) {
        fill(caret.X - 1, caret.Y, scene.has_focus ? 2 : 1, line_height_,
             scene.has_focus ? palette.ink : palette.faint_ink);
    }
    pen_->setLineColor(palette.border);
    pen_->setFillColor(transparent);
    pen_->drawRect(0, 0, width, height);
    window_->createGraphics()->copy(buffer_, 0, 0, width, height, 0, 0, width, height);
}

} // namespace pyforcalc::ui::code_view
