#include "ui/code_view/palette.hpp"

namespace pyforcalc::ui::code_view {
namespace {

int channel(Color color, int shift) {
    return (color >> shift) & 0xFF;
}

Color mixed(Color base, Color other, int percent) {
    Color color = 0;
    for (const int shift : {16, 8, 0}) {
        color |= (channel(base, shift) * (100 - percent) + channel(other, shift) * percent) / 100 << shift;
    }
    return color;
}

} // namespace

Palette Palette::of(const Reference<css::awt::XStyleSettings>& style) {
    const Color paper = style->getFieldColor();
    const Color ink = style->getFieldTextColor();
    const bool is_dark = channel(paper, 8) < channel(ink, 8);
    Palette palette{.paper = paper,
                    .ink = ink,
                    .faint_ink = mixed(paper, ink, 65),
                    .border = mixed(paper, ink, 25),
                    .margin = mixed(paper, ink, 6),
                    .current_line = mixed(paper, ink, 4),
                    .selection = mixed(paper, style->getHighlightColor(), is_dark ? 55 : 30),
                    .match = mixed(paper, 0xFFC800, is_dark ? 25 : 40),
                    .fault = is_dark ? 0xFF7B72 : 0xD01818,
                    .tokens = is_dark ? std::array{0x82B4FF, 0x5FD7D7, 0xF0D080, 0xE0A8F0, 0x9CD88C, 0xA8A8A8, ink}
                                      : std::array{0x1040C0, 0x006878, 0x805000, 0x9020A0, 0x187018, 0x686868, ink}};
    if (style->getHighContrastMode() != 0) {
        palette.tokens.fill(ink);
        palette.faint_ink = ink;
    }
    return palette;
}

} // namespace pyforcalc::ui::code_view
