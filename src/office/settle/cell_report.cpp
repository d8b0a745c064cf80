#include "office/settle/cell_report.hpp"

#include "office/error_codes.hpp"
#include "office/settle/blocked_spills.hpp"
#include "office/settle/call_arguments.hpp"
#include "office/settle/obstacles.hpp"
#include "office/settle/python_cell.hpp"
#include "office/strings.hpp"
#include "office/workbook.hpp"

#include <com/sun/star/sheet/XCellRangeData.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

class CellReporter {
public:
    CellReporter(Workbook& workbook, const Formula& formula, const CallClues& clues)
        : workbook_(workbook), document_(workbook.document()), formula_(formula), clues_(clues),
          text_(FormulaText::parse(formula.text)), error_(document_.error_at(formula.block.first)) {}

    CellReport report() {
        CellReport report;
        for (const auto& call : text_.calls) {
            report = report_call(call);
            if (report.error_cell ||
                (report.outcome && std::holds_alternative<codec::Failure>(report.outcome->result))) {
                break;
            }
            if (report.outcome && call.gives_handle) {
                handles_[std::u16string_view(formula_.text).substr(call.begin, call.end - call.begin)] = report.outcome;
            }
        }
        return report;
    }

private:
    using Texts = std::vector<std::u16string_view>;

    [[nodiscard]] std::int32_t sheet() const { return formula_.block.first.sheet; }

    CellReport report_call(const CallSite& call) {
        const auto arguments = arguments_of(formula_.text, call);
        CellReport report{.code = literal_of(arguments.front()), .error_cell = error_cell_in(arguments)};
        if (!report.code) {
            error_of([&] { report.code = code_from(value_of(arguments.front()).value()); });
        }
        if (report.error_cell) {
            return report;
        }
        const auto key = key_of_call(call, arguments);
        const auto& journal = workbook_.evaluator().answers();
        const auto* entry = key ? journal.find(*key) : nullptr;
        if (entry == nullptr) {
            report.outcome = only_likely_outcome(call, report.code, key.has_value());
            return report;
        }
        const bool is_on_show = !is_shown_whole(call) || is_shown(*entry);
        if (!is_on_show) {
            report.obstacle = obstacle_to(*entry->call.outcome);
        }
        if (is_on_show || report.obstacle) {
            report.outcome = entry->call.outcome;
        }
        return report;
    }

    [[nodiscard]] std::optional<Position> error_cell_in(const Texts& arguments) const {
        for (const auto argument : arguments) {
            const auto reference = reference_in(document_, sheet(), argument);
            if (const auto cell = reference ? first_error_in(document_, reference->block) : std::nullopt) {
                return cell;
            }
        }
        return std::nullopt;
    }

    std::optional<kernel::CallKey> key_of_call(const CallSite& call, const Texts& arguments) {
        std::optional<kernel::CallKey> key;
        // A call that can't be rebuilt is simply unknown.
        error_of([&] {
            std::vector<Any> values;
            for (const auto argument : arguments) {
                values.push_back(value_of(argument).value());
            }
            while (values.size() > 1 && !values.back().hasValue()) {
                values.pop_back();
            }
            const Arguments data(values.begin() + 1, values.end());
            key = kernel::key_of(workbook_.session().call_from(values.front(), data, call.gives_handle));
        });
        return key;
    }

    // As Calc passes it.
    std::optional<Any> value_of(std::u16string_view argument) {
        if (argument.empty()) {
            return Any();
        }
        if (const auto text = literal_of(argument)) {
            return Any(from_utf16(*text));
        }
        if (const auto number = number_in<double>(to_utf8(from_utf16(argument)))) {
            return Any(*number);
        }
        if (const auto made = handles_.find(argument); made != handles_.end()) {
            return Any(from_utf16(codec::first_shown(made->second->result).text));
        }
        const auto typed = typed_reference_in(document_, sheet(), argument);
        const auto reference = typed ? typed : reference_in(document_, sheet(), argument);
        // Reading more would make moving the cursor slow.
        constexpr std::int64_t most_cells = 200'000;
        if (!reference || std::int64_t{reference->block.rows} * reference->block.columns > most_cells) {
            return std::nullopt;
        }
        const auto cells = document_.range(reference->block);
        if (typed) {
            return Any(workbook_.session().hold_range(cells));
        }
        if (reference->is_range) {
            return Any(as<css::sheet::XCellRangeData>(cells)->getDataArray());
        }
        const auto& position = reference->block.first;
        const bool is_blank = document_.cell(position)->getType() == css::table::CellContentType_EMPTY;
        return is_blank ? Any(0.0) : document_.value_at(position);
    }

    [[nodiscard]] bool is_shown_whole(const CallSite& call) const {
        return &call == &text_.calls.back() &&
               (text_.is_one_call || (call.begin == 1 && call.end == formula_.text.size()));
    }

    // Equal calls share an entry, and all failures look alike.
    [[nodiscard]] bool is_shown(const kernel::Journal::Entry& entry) const {
        return face_of(entry.call.outcome->result) == face_ && (error_ == 0 || !entry.diverges);
    }

    [[nodiscard]] std::optional<std::string> obstacle_to(const kernel::Outcome& outcome) const {
        if (error_ != calc_code_of(codec::CellError::ref)) {
            return std::nullopt;
        }
        return find_obstacle(document_, formula_.block,
                             block_for(formula_.block.first, codec::shown_shape(outcome.result)));
    }

    // By code and by what the cell shows, where that leaves no doubt.
    kernel::OutcomePtr only_likely_outcome(const CallSite& call, const std::optional<std::u16string>& code,
                                           bool was_rebuilt) {
        const auto id = code ? std::optional(kernel::id_of_code(*code)) : std::nullopt;
        auto entries = workbook_.evaluator().answers().entries_since(clues_.entered_at.value_or(0), id);
        if (!clues_.entered_at) {
            // With fewer entries than uses, this cell's may be one of those that are missing.
            const auto uses = id && clues_.uses && !was_rebuilt ? clues_.uses(*id) : std::nullopt;
            if (!uses || entries.size() < *uses || ((error_ != 0 || !is_shown_whole(call)) && *uses > 1)) {
                return nullptr;
            }
        }
        if (is_shown_whole(call)) {
            std::erase_if(entries, [&](const auto* entry) { return !is_shown(*entry); });
        }
        const auto is_like_newest = [&](const kernel::Journal::Entry* entry) {
            const auto& newest = *entries.front()->call.outcome;
            return entry->call.outcome->output == newest.output && entry->call.outcome->result == newest.result;
        };
        return !entries.empty() && std::ranges::all_of(entries, is_like_newest) ? entries.front()->call.outcome
                                                                                : nullptr;
    }

    Workbook& workbook_;
    const Document& document_;
    const Formula& formula_;
    const CallClues& clues_;
    FormulaText text_;
    std::int32_t error_;
    Face face_ = face_at(document_, formula_.block.first);
    std::map<std::u16string_view, kernel::OutcomePtr> handles_; // by the text of the call that made each
};

} // namespace

CellReport report_on(Workbook& workbook, const Formula& formula, const CallClues& clues) {
    return CellReporter(workbook, formula, clues).report();
}

} // namespace pyforcalc::calc
