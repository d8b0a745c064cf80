#pragma once

#include "ui/code_view/painter.hpp"
#include "ui/controls.hpp"

namespace pyforcalc::ui::code_view {

// The office's field of several lines may show a screen reader no text. A reader speaks each new name of the control
// that has the keyboard, so the name then tells where the caret is.
class Narrator {
public:
    explicit Narrator(Controls controls);

    void follow(const Scene& scene, bool is_text_new);
    // Makes the name fit for the keyboard's return.
    void name_line(const Scene& scene);

private:
    void say(std::u16string words);

    Controls controls_;
    bool is_needed_;
    std::size_t caret_ = 0;
    std::size_t line_ = 0;
    std::u16string said_;
};

} // namespace pyforcalc::ui::code_view
