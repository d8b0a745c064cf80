#include "ui/code_view/advisor.hpp"

#include "workbook/office.hpp"

namespace pyforcalc::ui::code_view {
namespace {

constexpr std::chrono::milliseconds poll_interval(15);

// An error at the end of the code or of a line has no width, and marks the character before it.
Span visible_span(const calc::Advice::Fault& fault, std::size_t size) {
    const auto begin = std::min(fault.begin, size);
    const auto end = std::min(fault.end, size);
    return end > begin ? Span{.begin = begin, .end = end} : Span{.begin = begin - (begin > 0 ? 1 : 0), .end = begin};
}

} // namespace

Advisor::Advisor(View view, const Controls& controls, CodeView& code, std::function<void()> to_advice)
    : view_(std::move(view)), code_(code), to_advice_(std::move(to_advice)), choices_(view_, controls, code),
      alarm_(view_.context, [this] { poll(); }), focus_alarm_(view_.context, [this] {
          if (!code_.scene().has_focus) {
              wants_completions_ = false;
              choices_.drop();
          }
      }) {}

void Advisor::close() {
    alarm_.disable();
    focus_alarm_.disable();
    choices_.close();
    place_.reset();
    helper_.reset();
}

void Advisor::look_from(const std::optional<calc::CodePlace>& place) {
    place_ = place;
    if (!place_) {
        advice_ = {};
        code_.mark([](Marks& marks) { marks = {.matches = marks.matches}; });
        to_advice_();
        return;
    }
    const auto office = calc::Office::get(view_.context);
    if (!helper_) {
        helper_ = std::make_unique<calc::CodeHelper>(*office, *view_.workbook());
    }
    helper_->look_from(*office, *view_.workbook(), *place_);
    ask();
}

void Advisor::start_afresh() {
    helper_.reset();
    look_from(place_);
}

bool Advisor::invites_completion() const {
    const auto& scene = code_.scene();
    const char16_t last = scene.caret > 0 ? scene.source.text()[scene.caret - 1] : u' ';
    const auto token = scene.source.token_before(scene.caret);
    if (token && token->kind == code_text::TokenKind::string) {
        return true; // it may be a column's name
    }
    const bool is_never_completed =
        token && (token->kind == code_text::TokenKind::comment || token->kind == code_text::TokenKind::number ||
                  token->kind == code_text::TokenKind::definition);
    return !is_never_completed && (code_text::is_word_unit(last) || last == u'.');
}

void Advisor::follow(bool is_text_new) {
    wants_completions_ = is_text_new && is_typing_ && invites_completion();
    wants_signature_ = wants_signature_ || (is_text_new && is_typing_);
    if (wants_completions_) {
        choices_.narrow();
    } else {
        choices_.hide();
    }
    is_typing_ = false;
    ask();
}

void Advisor::note_mouse() {
    is_typing_ = wants_completions_ = wants_signature_ = goes_to_fault_ = false;
    choices_.hide();
    code_.mark([](Marks& marks) { marks.signature.clear(); });
}

// The keyboard may be on its way between the code and the list.
void Advisor::note_lost_focus() {
    focus_alarm_.set(poll_interval);
}

bool Advisor::handle(KeyPress press, bool is_in_list) {
    const bool had_choices = choices_.is_open();
    is_typing_ = goes_to_fault_ = false;
    if (choices_.handle(press, is_in_list)) {
        wants_completions_ = false;
    } else if (press.is(key::SPACE, ctrl)) {
        wants_completions_ = code_.is_editable();
        wants_signature_ = true;
        ask();
    } else if (press.is(key::F8)) {
        goes_to_fault_ = true; // the mark may be that of the code a moment ago
        ask();
    } else if (press.is(key::ESCAPE) && !code_.scene().marks.signature.empty()) {
        note_mouse();
        to_advice_();
    } else {
        // A signature covers a line of code, so it goes when the user looks at other lines.
        if (!is_in_list && (press.is(key::UP) || press.is(key::DOWN))) {
            note_mouse();
        }
        constexpr char16_t delete_unit = 0x7F;
        is_typing_ = press.is(key::BACKSPACE) ? had_choices
                                              : press.event.KeyChar >= u' ' && press.event.KeyChar != delete_unit &&
                                                    (press.event.Modifiers & ctrl) == 0;
        return false;
    }
    return true;
}

void Advisor::ask() {
    if (place_) {
        const auto& scene = code_.scene();
        helper_->ask({.code = scene.source.text(), .caret = scene.caret, .wants_completions = wants_completions_});
        alarm_.set(poll_interval);
    }
}

void Advisor::poll() {
    if (!place_) {
        return;
    }
    code_.catch_up();
    auto advice = helper_->take();
    if (!advice) {
        alarm_.set(poll_interval);
        return;
    }
    advice_ = std::move(*advice);
    code_.mark([&](Marks& marks) {
        marks.fault =
            advice_.fault ? std::optional(visible_span(*advice_.fault, advice_.question.code.size())) : std::nullopt;
        marks.signature = wants_signature_ ? advice_.signature : u"";
        marks.parameter = advice_.parameter;
    });
    if (std::exchange(goes_to_fault_, false) && code_.scene().marks.fault) {
        code_.move_caret(code_.scene().marks.fault->begin, false);
    } else if (wants_completions_ && code_.scene().has_focus) {
        choices_.show(advice_.completions, advice_.replaced_from);
    }
    to_advice_();
}

} // namespace pyforcalc::ui::code_view
