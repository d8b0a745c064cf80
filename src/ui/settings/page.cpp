#include "ui/settings/page.hpp"

#include "office/configuration.hpp"
#include "ui/message_box.hpp"

#include <com/sun/star/awt/XListBox.hpp>
#include <com/sun/star/beans/XHierarchicalPropertySet.hpp>
#include <com/sun/star/configuration/theDefaultProvider.hpp>
#include <com/sun/star/util/XChangesBatch.hpp>
#include <com/sun/star/util/XFlushable.hpp>

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

namespace pyforcalc::ui {
namespace {

constexpr const char* our_settings = "/org.pyforcalc.Settings";

} // namespace

void Page::warn(const std::string& message) const {
    MessageBox{.context = context_, .parent = as<css::awt::XControl>(window_)->getPeer()}.warn(message);
}

Any Page::setting(const OUString& path) const {
    return as<css::container::XHierarchicalNameAccess>(calc::open_settings(context_, from_utf8(our_settings)))
        ->getByHierarchicalName(path);
}

void Page::change_setting(const OUString& path, const Any& value) const {
    if (setting(path) == value) {
        return;
    }
    const auto settings = calc::open_settings(context_, from_utf8(our_settings), calc::SettingsUse::change);
    if (error_of(
            [&] { as<css::beans::XHierarchicalPropertySet>(settings)->setHierarchicalPropertyValue(path, value); })) {
        throw std::runtime_error("The setting " + to_utf8(path) +
                                 " can't be changed. An administrator may have locked it.");
    }
    as<css::util::XChangesBatch>(settings)->commitChanges();
    // The command reads the file.
    as<css::util::XFlushable>(css::configuration::theDefaultProvider::get(context_))->flush();
}

std::string Page::text_in(const OUString& field) const {
    return to_utf8(controls_.get(field, "Text").get<OUString>().trim());
}

void Page::show_text(const OUString& field, const std::string& text) const {
    controls_.set(field, "Text", Any(from_utf8(text)));
}

// A lone tilde would mark a mnemonic.
void Page::show_label(const OUString& label, const std::string& text) const {
    controls_.set(label, "Label", Any(from_utf8(boost::replace_all_copy(text, "~", "~~"))));
}

void Page::show_items(const OUString& list, const std::vector<std::string>& lines) const {
    Sequence<OUString> entries(static_cast<sal_Int32>(lines.size()));
    std::ranges::transform(lines, entries.getArray(), from_utf8);
    controls_.set(list, "StringItemList", Any(entries));
}

Sequence<sal_Int16> Page::selection_in(const OUString& list) const {
    return controls_.at<css::awt::XListBox>(list)->getSelectedItemsPos();
}

void Page::load_switch(const OUString& box, const OUString& path) const {
    controls_.set(box, "State", Any(static_cast<sal_Int16>(setting(path).get<bool>())));
}

void Page::save_switch(const OUString& box, const OUString& path) const {
    change_setting(path, Any(controls_.get(box, "State").get<sal_Int16>() != 0));
}

} // namespace pyforcalc::ui
