#include "ui/scripts/button_records.hpp"

#include "office/listeners.hpp"
#include "office/quiet_edit.hpp"
#include "office/user_properties.hpp"
#include "ui/scripts/button_shapes.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace pyforcalc::ui::scripts {
namespace {

// A number follows. The version is in the name, so that the records of a later one are left alone.
constexpr const char* button_property = "PyForCalc.Buttons1.";

std::string name_of_sheet_at(const calc::Document& document, std::int32_t sheet) {
    return to_utf8(as<css::container::XNamed>(document.sheet(sheet))->getName());
}

calc::StoredProperties records_of_buttons(const calc::Document& document) {
    calc::StoredProperties records;
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        for (const auto& shape : push_buttons_on(document, sheet)) {
            if (const auto button = button_of(document, sheet, shape)) {
                const nlohmann::json record{
                    {"script", to_utf8(button->script)},
                    {"label", to_utf8(button->label)},
                    {"sheet", name_of_sheet_at(document, sheet)},
                    {"cell", {sheet, button->cell.row, button->cell.column}},
                    {"box", {button->offset.X, button->offset.Y, button->size.Width, button->size.Height}}};
                records.emplace(button_property + std::to_string(records.size() + 1),
                                record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
            }
        }
    }
    return records;
}

// Throws if the record is damaged, or its sheet is gone.
Button button_in_record(const calc::Document& document, const std::string& text) {
    const auto record = nlohmann::json::parse(text);
    const auto number = [&](const char* list, std::size_t index, std::int32_t least) {
        constexpr double most = 100'000'000;
        const auto value = record.at(list).at(index).get<double>();
        if (value < least || value > most) {
            throw std::out_of_range("A button's record is damaged");
        }
        return static_cast<std::int32_t>(value);
    };
    calc::Position cell{.sheet = number("cell", 0, 0), .row = number("cell", 1, 0), .column = number("cell", 2, 0)};
    // Another program may have moved the sheet, or else renamed it.
    for (std::int32_t sheet = 0; sheet < document.sheet_count(); ++sheet) {
        if (name_of_sheet_at(document, sheet) == record.at("sheet").get<std::string>()) {
            cell.sheet = sheet;
        }
    }
    constexpr std::int32_t leftmost = -100'000'000;
    return {.script = from_utf8(record.at("script").get<std::string>()),
            .label = from_utf8(record.at("label").get<std::string>()),
            .cell = cell,
            .offset = {number("box", 0, leftmost), number("box", 1, leftmost)},
            .size = {number("box", 2, 1), number("box", 3, 1)}};
}

bool has_button_like(const calc::Document& document, const Button& wanted) {
    return std::ranges::any_of(push_buttons_on(document, wanted.cell.sheet), [&](const auto& shape) {
        const auto found = button_of(document, wanted.cell.sheet, shape);
        return found && found->script == wanted.script;
    });
}

// Where just the name was lost, the label tells which button it was.
void put_button_back(const calc::Document& document, const Button& button) {
    for (const auto& shape : push_buttons_on(document, button.cell.sheet)) {
        const auto model = as<css::beans::XPropertySet>(shape->getControl());
        if (!is_button_name(model->getPropertyValue("Name").get<OUString>()) &&
            model->getPropertyValue("Label").get<OUString>() == button.label) {
            document.without_undo([&] { model->setPropertyValue("Name", Any(button_name_for(button.script))); });
            return;
        }
    }
    add_button(document, button);
}

// An .xlsx file loses this. A button that took the keyboard would make its script think that a cell is being edited.
void leave_keyboard_to_sheet(const calc::Document& document, std::int32_t sheet) {
    for (const auto& shape : push_buttons_on(document, sheet)) {
        const auto model = as<css::beans::XPropertySet>(shape->getControl());
        if (is_button_name(model->getPropertyValue("Name").get<OUString>()) &&
            model->getPropertyValue("FocusOnClick") == Any(true)) {
            const calc::QuietEdit quiet(document);
            document.without_undo([&] { model->setPropertyValue("FocusOnClick", Any(false)); });
        }
    }
}

void store_button_records(const calc::Document& document, const calc::StoredProperties& records) {
    if (calc::stored_properties(document.model(), button_property) != records) {
        const calc::QuietEdit quiet(document);
        calc::store_properties(document.model(), button_property, records);
    }
}

// In an open workbook there are no records, or a second window would bring back a button that was deleted.
void restore_buttons(const calc::Document& document) {
    std::vector<Button> missing;
    std::set<std::int32_t> sheets;
    for (const auto& [name, record] : calc::stored_properties(document.model(), button_property)) {
        contain([&, &text = record] {
            auto button = button_in_record(document, text);
            sheets.insert(button.cell.sheet);
            if (!has_button_like(document, button)) {
                missing.push_back(std::move(button));
            }
        });
    }
    if (!missing.empty()) {
        const calc::QuietEdit quiet(document);
        for (const auto& button : missing) {
            contain([&] { put_button_back(document, button); });
        }
    }
    for (const auto sheet : sheets) {
        contain([&] { leave_keyboard_to_sheet(document, sheet); });
    }
    store_button_records(document, {});
}

} // namespace

void keep_buttons_through_saves(const calc::Document& document) {
    restore_buttons(document);
    as<css::document::XDocumentEventBroadcaster>(document.model())
        ->addDocumentEventListener(calc::on_document_event([](const css::document::DocumentEvent& event) {
            const auto& name = event.EventName;
            if (name.startsWith("OnSave") || name.startsWith("OnCopyTo")) {
                const calc::Document saved(as<css::beans::XPropertySet>(event.Source));
                const bool is_over = name.endsWith("Done") || name.endsWith("Failed");
                store_button_records(saved, is_over ? calc::StoredProperties() : records_of_buttons(saved));
            }
        }));
}

} // namespace pyforcalc::ui::scripts
