#include "ui/infobars/excel_bar.hpp"

#include "audit/words.hpp"
#include "files/excel_import/findings.hpp"
#include "office/listeners.hpp"
#include "workbook/settle_news.hpp"

#include <com/sun/star/frame/InfobarType.hpp>
#include <com/sun/star/frame/XInfobarProvider.hpp>

#include <boost/algorithm/string/join.hpp>

namespace pyforcalc::ui {
namespace {

calc::ExcelFindings excel_findings_in(const View& view) {
    auto* report = calc::ExcelReport::find(view.document());
    return report != nullptr ? report->findings() : calc::ExcelFindings{};
}

std::string summary_of(const calc::ExcelFindings& findings) {
    std::vector<std::string> sentences;
    if (!findings.unconverted.empty()) {
        sentences.push_back(audit::counted(findings.unconverted.size(), "cell") + " couldn't be converted.");
    }
    if (!findings.differences.empty()) {
        sentences.push_back(audit::counted(findings.differences.size(), "cell") +
                            " gave other values than Excel saved.");
    }
    if (!findings.remarks.empty()) {
        sentences.emplace_back("Some of the file couldn't be taken over.");
    }
    return boost::join(sentences, " ");
}

class ExcelBar {
public:
    explicit ExcelBar(const View& view)
        : view_(view), bars_(as<css::frame::XInfobarProvider>(view.frame->getController())),
          settling_(calc::follow_settling(view.document().model(), [this] { update(); })) {
        update();
    }

private:
    void update() {
        const OUString id("org.pyforcalc.excel");
        const bool is_closed = !shown_.empty() && bars_->hasInfobar(id) == 0;
        const auto summary = is_closed ? shown_ : summary_of(excel_findings_in(view_));
        if (summary == shown_) {
            return;
        }
        if (!std::exchange(shown_, summary).empty()) {
            bars_->removeInfobar(id);
        }
        if (!summary.empty()) {
            const css::beans::StringPair list("Show the List", "org.pyforcalc:ExcelFindings");
            bars_->appendInfobar(id, "This workbook differs from Excel's.", from_utf8(summary),
                                 css::frame::InfobarType::WARNING, {&list, 1}, 1);
        }
    }

    View view_;
    Reference<css::frame::XInfobarProvider> bars_;
    std::string shown_;
    std::shared_ptr<void> settling_;
};

} // namespace

void attach_excel_bar(const View& view) {
    if (calc::ExcelReport::find(view.document()) != nullptr) {
        view.frame->getController()->addEventListener(
            calc::on_disposing([bar = std::make_shared<ExcelBar>(view)]() mutable { bar.reset(); }));
    }
}

void show_excel_findings(const View& view) {
    // More would not fit on a small screen.
    constexpr std::size_t most_of_a_kind = 6;
    const auto findings = excel_findings_in(view);
    std::vector<std::string> lines;
    for (const auto* notes : {&findings.remarks, &findings.unconverted, &findings.differences}) {
        for (const auto& note : std::span(*notes).first(std::min(notes->size(), most_of_a_kind))) {
            lines.push_back(note.address + ": " + note.text + ".");
        }
        if (notes->size() > most_of_a_kind) {
            lines.push_back("And " + std::to_string(notes->size() - most_of_a_kind) +
                            " more; pyforcalc check lists them all.");
        }
    }
    view.warn(lines.empty() ? "Nothing is known to differ from Excel." : boost::join(lines, "\n\n"));
}

} // namespace pyforcalc::ui
