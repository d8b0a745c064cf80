#include "platform/system.hpp"
#include "ui/settings/page.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace pyforcalc::ui {
namespace {

struct LimitField {
    const char* name; // of the setting, and of its field
    const char* title;
    std::optional<sal_Int64> least; // only a whole number has one

    [[nodiscard]] OUString id() const { return from_utf8(name); }
    [[nodiscard]] OUString path() const { return "Limits/" + id(); }

    // Nothing if the text is no value for this limit. A comma may part thousands or decimals, so it is refused.
    [[nodiscard]] Any parse(const std::string& text) const {
        if (least) {
            const auto count = calc::number_in<sal_Int64>(text);
            return count && *count >= *least ? Any(*count) : Any();
        }
        const auto seconds = calc::number_in<double>(text);
        return seconds && std::isfinite(*seconds) && *seconds > 0 ? Any(*seconds) : Any();
    }

    [[nodiscard]] std::string complaint(const std::string& text) const {
        const auto wanted = least ? "a whole number from " + std::to_string(*least) + " up, in at most 18 digits"
                                  : std::string("a number above 0, such as 60 or 0.5");
        return title + (" must be " + wanted) + ", not \"" + text + "\".";
    }
};

constexpr std::array limit_fields{
    LimitField{.name = "TimeoutSeconds", .title = "Time for one call", .least = std::nullopt},
    LimitField{.name = "CellsIn", .title = "Cells into one call", .least = 1},
    LimitField{.name = "CellsOut", .title = "Cells out of one call", .least = 1},
    LimitField{.name = "MemoryMegabytes", .title = "Memory for one workbook", .least = 0},
    LimitField{.name = "PictureMegabytes", .title = "Size of one picture", .least = 1},
    LimitField{.name = "OutputKilobytes", .title = "Printed output of one call", .least = 0},
    LimitField{.name = "ScratchMegabytes", .title = "Scratch folder of the sandbox", .least = 1},
};

class FormulasPage : public Page {
public:
    using Page::Page;

    void load() override {
        for (const auto& field : limit_fields) {
            show_text(field.id(), text_in_force(field));
        }
        load_switch("spill", "Spill/Enabled");
        show_first_problem();
    }

    void save() override {
        std::string problems;
        const auto attempt = [&](const auto& change) {
            if (const auto error = error_of(change)) {
                problems.append(*error).append("\n\n");
            }
        };
        for (const auto& field : limit_fields) {
            attempt([&] { save_limit(field); });
        }
        attempt([&] { save_switch("spill", "Spill/Enabled"); });
        if (!problems.empty()) {
            throw std::runtime_error(problems + "Your other changes were saved.");
        }
    }

    void react(const OUString& /*event*/) override { show_first_problem(); }

private:
    [[nodiscard]] std::string text_in_force(const LimitField& field) const {
        const auto value = setting(field.path());
        if (field.least) {
            return std::to_string(value.get<sal_Int64>());
        }
        std::array<char, 32> digits{};
        constexpr int precision = 15;
        return {digits.data(),
                std::to_chars(digits.begin(), digits.end(), value.get<double>(), std::chars_format::general, precision)
                    .ptr};
    }

    void save_limit(const LimitField& field) const {
        const auto text = text_in(field.id());
        const auto before = text_in_force(field);
        if (text == before) {
            return;
        }
        const auto value = field.parse(text);
        if (!value.hasValue()) {
            throw std::runtime_error(field.complaint(text) + " It stays at " + before + ".");
        }
        change_setting(field.path(), value);
    }

    void show_first_problem() const {
        for (const auto& field : limit_fields) {
            if (const auto text = text_in(field.id()); !field.parse(text).hasValue()) {
                show_label("problem", field.complaint(text));
                return;
            }
        }
        const auto timeout = platform::environment_variable("PYFORCALC_TIMEOUT");
        show_label("problem",
                   timeout ? "The variable PYFORCALC_TIMEOUT overrides the time for one call with " + *timeout + "."
                           : "");
    }
};

} // namespace

std::shared_ptr<Page> make_formulas_page(const Reference<XComponentContext>& context,
                                         const Reference<css::awt::XWindow>& window) {
    return std::make_shared<FormulasPage>(context, window);
}

} // namespace pyforcalc::ui
