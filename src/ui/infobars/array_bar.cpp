#include "ui/infobars/array_bar.hpp"

#include "formula/formula_text.hpp"
#include "office/configuration.hpp"
#include "office/listeners.hpp"
#include "ui/editor/formula_writing.hpp"
#include "ui/editor/references.hpp"
#include "workbook/settle_news.hpp"

#include <com/sun/star/frame/InfobarType.hpp>
#include <com/sun/star/frame/XInfobarProvider.hpp>
#include <com/sun/star/util/XModifyBroadcaster.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace pyforcalc::ui {
namespace {

constexpr const char* array_bar_id = "org.pyforcalc.array";

bool is_python_table_of_fixed_size(const calc::Formula& formula) {
    constexpr auto giving_tables = std::to_array<std::u16string_view>(
        {u"CHOOSECOLS", u"CHOOSEROWS", u"DROP", u"FILTER", u"HSTACK", u"SORT", u"SORTBY", u"TAKE", u"TEXTSPLIT",
         u"TOCOL", u"TOROW", u"TRANSPOSE", u"UNIQUE", u"VSTACK", u"WRAPCOLS", u"WRAPROWS"});
    if (!formula.is_array || calc::FormulaText::parse(formula.text).calls.empty()) {
        return false;
    }
    const auto tokens = calc::tokens_without_spaces(formula.text);
    return tokens.size() > 1 && std::ranges::count(giving_tables, calc::short_name_of(tokens[1].text)) != 0;
}

class ArrayBar {
public:
    explicit ArrayBar(const View& view)
        : view_(view), bars_(as<css::frame::XInfobarProvider>(view.frame->getController())),
          settling_(calc::follow_settling(view.document().model(), [this] { update(); })) {}

    // The cursor is still on the cell that the user has entered.
    void note_edit() { edited_.insert(view_.active_cell()); }

    void spill() {
        if (const auto array = array_at(shown_ ? shown_->first() : std::nullopt)) {
            const auto call = u'=' + std::u16string(calc::own::py.api_name) + u"(\"data\";";
            editor::write_formula(view_, array->block.first, call + array->text.substr(1) + u')', false);
        }
        hide();
    }

private:
    [[nodiscard]] std::optional<calc::Formula> array_at(const std::optional<calc::Position>& cell) const {
        const auto document = view_.document();
        auto formula = cell && cell->sheet < document.sheet_count() ? document.formula_at(*cell) : std::nullopt;
        return formula && is_python_table_of_fixed_size(*formula) ? formula : std::nullopt;
    }

    void update() {
        if (shown_ && !array_at(shown_->first())) {
            hide();
        }
        for (const auto& cell : std::exchange(edited_, {})) {
            const auto array = array_at(cell);
            if (array && (!shown_ || shown_->first() != array->block.first) &&
                calc::are_spills_enabled(view_.context)) {
                show({.first = array->block.first});
            }
        }
    }

    void show(const calc::Block& cell) {
        hide();
        shown_.emplace(view_.document(), cell);
        const css::beans::StringPair button("Make It Spill", "org.pyforcalc:SpillArray");
        bars_->appendInfobar(from_utf8(array_bar_id),
                             from_utf8(view_.document().name_of(cell) + " may show only a part of its result."),
                             "Calc has fixed its size, so it can't follow Python's table.",
                             css::frame::InfobarType::WARNING, {&button, 1}, 1);
    }

    void hide() {
        shown_.reset();
        if (bars_->hasInfobar(from_utf8(array_bar_id)) != 0) {
            bars_->removeInfobar(from_utf8(array_bar_id));
        }
    }

    View view_;
    Reference<css::frame::XInfobarProvider> bars_;
    std::set<calc::Position> edited_;        // since the last settle step
    std::optional<editor::LiveBlock> shown_; // also if the user has closed the bar
    std::shared_ptr<void> settling_;
};

auto& array_bars() {
    static auto* const bars = new std::map<const css::frame::XController*, std::shared_ptr<ArrayBar>>;
    return *bars;
}

} // namespace

void attach_array_bar(const View& view) {
    const auto controller = view.frame->getController();
    const auto bar = array_bars()[controller.get()] = std::make_shared<ArrayBar>(view);
    const auto document = as<css::util::XModifyBroadcaster>(controller->getModel());
    const auto edits = calc::on_modified([weak = std::weak_ptr(bar)] {
        if (const auto living = weak.lock()) {
            // A window that is closing has no cursor.
            error_of([&] { living->note_edit(); });
        }
    });
    document->addModifyListener(edits);
    controller->addEventListener(calc::on_disposing([key = controller.get(), document, edits] {
        array_bars().erase(key);
        document->removeModifyListener(edits);
    }));
}

void spill_typed_array(const View& view) {
    const auto bar = array_bars().at(view.frame->getController().get());
    bar->spill();
}

} // namespace pyforcalc::ui
