#include "ui/code_view/narrator.hpp"

#include "code_text/narration.hpp"
#include "ui/screen_reader.hpp"

namespace pyforcalc::ui::code_view {

Narrator::Narrator(Controls controls)
    : controls_(std::move(controls)), is_needed_(!shows_its_text_to_screen_readers(controls_, "code")) {}

void Narrator::follow(const Scene& scene, bool is_text_new) {
    const auto line = scene.source.line_at(scene.caret);
    if (!scene.has_focus) {
        name_line(scene);
    } else if (!is_text_new) {
        say(code_text::spoken_move(scene.source, caret_, scene.caret, scene.selection));
    } else if (line != line_) { // the reader echoes typing by itself
        say(code_text::spoken_line(scene.source, scene.caret));
    }
    caret_ = scene.caret;
    line_ = line;
}

void Narrator::name_line(const Scene& scene) {
    say(u"Code, " + code_text::spoken_line(scene.source, scene.caret));
}

void Narrator::say(std::u16string words) {
    if (is_needed_) {
        said_ = words == said_ ? words + u' ' : std::move(words); // a name that stays the same isn't spoken
        name_for_screen_readers(controls_, "code", from_utf16(said_));
    }
}

} // namespace pyforcalc::ui::code_view
