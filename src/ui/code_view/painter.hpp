#pragma once

#include "ui/code_view/palette.hpp"

#include <com/sun/star/awt/Point.hpp>
#include <com/sun/star/awt/Size.hpp>
#include <com/sun/star/awt/XDevice.hpp>
#include <com/sun/star/awt/XFont.hpp>
#include <com/sun/star/awt/XGraphics.hpp>

namespace pyforcalc::ui::code_view {

using code_text::Span;

// What is drawn on the code, besides its colours.
struct Marks {
    std::vector<Span> matches{}; // in order
    std::optional<Span> fault{};
    std::u16string signature{};
    std::u16string parameter{}; // the part of the signature that stands out
};

struct Scene {
    code_text::Source source{};
    bool is_python = true;
    Span selection{};
    std::size_t caret = 0; // one end of the selection
    bool has_focus = false;
    Marks marks{};
    css::awt::Size size{};
    int first_line = 0;
    int shift = 0; // pixels that are scrolled out of sight on the left
};

// Draws a scene, and knows where its text is. All lengths are in pixels.
class Painter {
public:
    Painter(const Reference<css::awt::XDevice>& window, int font_height);

    void paint(const Scene& scene, const Palette& palette);

    [[nodiscard]] int line_height() const { return line_height_; }
    [[nodiscard]] int letter_width() const { return letter_width_; }
    // Of the line numbers.
    [[nodiscard]] int margin_width(const Scene& scene) const;
    // The top of a caret at that offset.
    [[nodiscard]] css::awt::Point point_of(const Scene& scene, std::size_t offset) const;
    [[nodiscard]] std::size_t offset_at(const Scene& scene, const css::awt::Point& point) const;

private:
    // Where each unit starts, and where the last one ends.
    [[nodiscard]] std::vector<int> edges_of(std::u16string_view text, int left) const;
    [[nodiscard]] std::vector<int> edges_of_line(const Scene& scene, std::size_t line) const;
    void paint_line(const Scene& scene, const Palette& palette, std::size_t index, int top) const;
    void paint_signature(const Scene& scene, const Palette& palette) const;
    void write(std::u16string_view text, std::span<const int> edges, int top, Color color) const;
    void fill(int left, int top, int width, int height, Color color) const;

    Reference<css::awt::XDevice> window_;
    Reference<css::awt::XFont> font_;
    int letter_width_;
    int line_height_;
    // Drawn on first and then copied, so that nothing flickers.
    Reference<css::awt::XDevice> buffer_;
    Reference<css::awt::XGraphics> pen_;
    css::awt::Size buffer_size_;
};

} // namespace pyforcalc::ui::code_view
