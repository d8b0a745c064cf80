#include "workbook/code_helper.hpp"
#include "office/uno.hpp"
namespace pyforcalc::calc {
struct CodeHelper::State {
    std::optional<CodeQuestion> q;
};
CodeHelper::CodeHelper(Office&, Workbook&) : state_(new State) {}
CodeHelper::~CodeHelper() = default;
void CodeHelper::look_from(Office&, Workbook&, const CodePlace&) {}
void CodeHelper::ask(CodeQuestion q) {
    state_->q = q;
}
std::optional<Advice> CodeHelper::take() {
    if (!state_->q) {
        return {};
    }
    Advice a{.question = *state_->q};
    state_->q.reset();
    auto before = a.question.code.substr(0, a.question.caret);
    if (a.question.wants_completions && before.ends_with(u"sales.")) {
        a.replaced_from = a.question.caret;
        a.completions = {{u"units", u"column"}, {u"region", u"column"}, {u"groupby", u"function"}};
        a.signature = u"plot(x=None, y=None, kind='line')";
        a.parameter = u"y=None";
        a.missing_modules = {"sklearn"};
    }
    if (auto p = a.question.code.find(u"$$"); p != std::u16string::npos) {
        a.fault = {p, p + 2, u"invalid syntax"};
    }
    return a;
}
} // namespace pyforcalc::calc
