#include "ui/editor/argument_list.hpp"

#include "ui/editor/picked_blocks.hpp"

#include <com/sun/star/awt/XListBox.hpp>
#include <com/sun/star/awt/XTextComponent.hpp>

namespace pyforcalc::ui::editor {

void show_items(const Controls& controls, const OUString& id, const std::vector<OUString>& labels, std::size_t choice) {
    controls.set(id, "StringItemList", Any(Sequence<OUString>(labels.data(), static_cast<sal_Int32>(labels.size()))));
    const auto selected = static_cast<sal_Int16>(std::min(choice, labels.size() - 1));
    controls.set(id, "SelectedItems", Any(Sequence<sal_Int16>(&selected, labels.empty() ? 0 : 1)));
}

void ArgumentList::show(std::size_t choice) {
    show_items(controls_, "arguments", draft_.argument_labels(), choice);
    show_choice();
}

void ArgumentList::show_choice() {
    const auto index = chosen();
    if (const auto text = from_utf16(index ? draft_.argument_text(*index) : u""); text != field_text()) {
        controls_.set("argument", "Text", Any(text));
    }
    known_text_ = field_text();
    show_buttons();
}

void ArgumentList::show_buttons() const {
    const auto index = chosen();
    controls_.set("replace", "Enabled", Any(index.has_value()));
    controls_.set("remove", "Enabled", Any(index.has_value()));
    controls_.set("typed", "Enabled", Any(index && draft_.position() && draft_.can_be_typed(*index)));
    controls_.set("typed", "State", Any(static_cast<sal_Int16>(index && draft_.is_typed(*index))));
}

void ArgumentList::add() {
    const auto error = error_of([&] {
        for (const auto& block : picked_blocks(view_)) {
            draft_.add_argument(block);
        }
    });
    show(std::numeric_limits<std::size_t>::max());
    if (error) {
        throw std::runtime_error(*error);
    }
}

void ArgumentList::replace() {
    const auto blocks = picked_blocks(view_);
    if (blocks.size() != 1) {
        throw std::runtime_error("an argument is one range. Select just one in the sheet");
    }
    if (const auto index = chosen()) {
        draft_.replace_argument(*index, blocks.front());
        show();
    }
}

void ArgumentList::add_empty() {
    const auto index = draft_.argument_labels().size();
    draft_.write_argument(index, u"");
    show(index);
}

void ArgumentList::take_text() {
    const auto text = field_text();
    if (std::exchange(known_text_, text) != text) {
        const auto index = chosen().value_or(0);
        draft_.write_argument(index, view_of(text));
        show_items(controls_, "arguments", draft_.argument_labels(), index);
        show_buttons();
    }
}

void ArgumentList::remove() {
    if (const auto index = chosen()) {
        draft_.remove_argument(*index);
        show();
    }
}

void ArgumentList::switch_typing() {
    if (const auto index = chosen()) {
        draft_.set_typed(*index, controls_.get("typed", "State").get<sal_Int16>() != 0);
        show();
    }
}

std::optional<std::size_t> ArgumentList::chosen() const {
    const auto index = controls_.at<css::awt::XListBox>("arguments")->getSelectedItemPos();
    return index >= 0 ? std::optional<std::size_t>(index) : std::nullopt;
}

OUString ArgumentList::field_text() const {
    return controls_.at<css::awt::XTextComponent>("argument")->getText();
}

} // namespace pyforcalc::ui::editor
