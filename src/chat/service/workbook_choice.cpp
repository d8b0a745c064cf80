#include "chat/service/workbook_choice.hpp"

#include "office/strings.hpp"
#include "office/trust/source.hpp"

#include <com/sun/star/frame/XDesktop.hpp>
#include <com/sun/star/frame/XTitle.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace pyforcalc::chat {
namespace {

namespace css = calc::css;
using Model = calc::Reference<css::frame::XModel>;

// Those with a window, even a hidden one. That leaves out embedded workbooks, and any that is still loading.
std::vector<Model> open_workbooks(const calc::Reference<calc::XComponentContext>& context) {
    std::vector<Model> open;
    const auto desktop = calc::create<css::frame::XDesktop>(context, "com.sun.star.frame.Desktop");
    for (const auto components = desktop->getComponents()->createEnumeration(); components->hasMoreElements() != 0;) {
        const Model model(components->nextElement(), css::uno::UNO_QUERY);
        if (calc::Reference<css::sheet::XSpreadsheetDocument>(model, css::uno::UNO_QUERY).is() &&
            std::find(open.begin(), open.end(), model) == open.end()) {
            open.push_back(model);
        }
    }
    return open;
}

bool answers_to(const Model& workbook, const std::string& name) {
    const std::filesystem::path full = full_name_of(workbook);
    return std::ranges::any_of(std::array{full, full.filename(), full.stem()}, [&](const auto& form) {
        return calc::from_utf8(form.string()).equalsIgnoreAsciiCase(calc::from_utf8(name));
    });
}

} // namespace

std::string full_name_of(const Model& workbook) {
    const auto path = calc::local_path(workbook->getURL());
    return path ? path->string() : calc::to_utf8(calc::as<css::frame::XTitle>(workbook)->getTitle());
}

Model choose_workbook(const calc::Reference<calc::XComponentContext>& context, const std::string& name) {
    const auto open = open_workbooks(context);
    if (open.empty()) {
        throw std::runtime_error("No workbook is open in LibreOffice. Ask the user to open one.");
    }
    auto matches = open;
    std::erase_if(matches, [&](const Model& workbook) { return full_name_of(workbook) != name; });
    if (matches.empty()) {
        std::ranges::copy_if(open, std::back_inserter(matches),
                             [&](const Model& workbook) { return name.empty() || answers_to(workbook, name); });
    }
    if (matches.size() == 1) {
        return matches.front();
    }
    std::string names;
    for (const auto& workbook : open) {
        names += (names.empty() ? "\"" : ", \"") + full_name_of(workbook) + '"';
    }
    const std::string cause = matches.empty() ? "No open workbook has that name"
                              : name.empty()  ? "Several workbooks are open"
                                              : "Several open workbooks have that name";
    throw std::runtime_error(cause + ". Pass one of these as `workbook`: " + names);
}

} // namespace pyforcalc::chat
