#include "files/copies/save_messages.hpp"

#include "files/unattended.hpp"
#include "office/audience.hpp"
#include "office/strings.hpp"

#include <com/sun/star/frame/InfobarType.hpp>
#include <com/sun/star/frame/XInfobarProvider.hpp>
#include <com/sun/star/frame/XModel.hpp>

namespace pyforcalc::calc {
namespace {

// Null if the document has no window. Any older bar with this id goes.
Reference<css::frame::XInfobarProvider> bars_without(const Document& document, const OUString& id) {
    Reference<css::frame::XInfobarProvider> bars(as<css::frame::XModel>(document.model())->getCurrentController(),
                                                 css::uno::UNO_QUERY);
    if (!bars.is() || !office_has_windows()) {
        return {};
    }
    if (bars->hasInfobar(id) != 0) {
        bars->removeInfobar(id);
    }
    return bars;
}

} // namespace

void tell_about_save(const Document& document, const Reference<XInterface>& handler, const SaveNotes& notes,
                     const std::optional<std::string>& error) {
    if (tell_absent_user(handler, notes, error)) {
        return;
    }
    const OUString id("org.pyforcalc.saved");
    const auto bars = bars_without(document, id);
    if (!bars.is()) {
        std::ranges::for_each(error ? SaveNotes{"Nothing was saved: " + *error} : notes, log_error);
        return;
    }
    constexpr std::size_t most_in_a_bar = 4;
    if (error) {
        bars->appendInfobar(id, "Nothing was saved:", from_utf8(*error + "."), css::frame::InfobarType::DANGER, {}, 1);
    } else if (!notes.empty()) {
        bars->appendInfobar(id, "Saved, but it will differ in Excel.",
                            from_utf8(first_notes(notes, most_in_a_bar, " ")), css::frame::InfobarType::WARNING, {}, 1);
    }
}

void tell_about_lacking_code(const Document& document) {
    const std::string note =
        "The saved file lacks Python code that couldn't be read from Excel's file. Keep the original";
    if (warn_absent_user(note)) {
        return;
    }
    const OUString id("org.pyforcalc.saved_without_code");
    if (const auto bars = bars_without(document, id); bars.is()) {
        bars->appendInfobar(id, "Code is missing.", from_utf8(note + "."), css::frame::InfobarType::WARNING, {}, 1);
    } else {
        log_error(note);
    }
}

std::string first_notes(const SaveNotes& notes, std::size_t most, const std::string& separator) {
    std::string text;
    for (const auto& note : std::span(notes).first(std::min(most, notes.size()))) {
        text.append(text.empty() ? "" : separator).append(note).append(note.ends_with('.') ? "" : ".");
    }
    if (notes.size() > most) {
        text += separator + "And " + std::to_string(notes.size() - most) + " more; pyforcalc run lists them all.";
    }
    return text;
}

} // namespace pyforcalc::calc
