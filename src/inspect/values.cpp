#include "inspect/values.hpp"

#include "codec/egress.hpp"
#include "files/csv_field.hpp"
#include "kernel/handle_text.hpp"
#include "office/strings.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

audit::Json recorded_value(const codec::Cell& cell, std::int32_t null_date) {
    const auto as_iso = [&](const char* type, CsvNumberKind kind) {
        return audit::Json{{type, csv_number(cell.number, kind, std::chrono::sys_days(std::chrono::days(null_date)))}};
    };
    switch (cell.type) {
    case codec::CellType::blank:
        return nullptr;
    case codec::CellType::error:
        return {{"error", codec::error_name(cell.error)}};
    case codec::CellType::text:
        if (kernel::handle_id_in(cell.text)) {
            return {{"handle", recorded_text(kernel::handle_label_in(cell.text))}};
        }
        return recorded_text(cell.text);
    case codec::CellType::number:
        return cell.number;
    case codec::CellType::logical:
        return cell.number != 0;
    case codec::CellType::date:
        return as_iso("date", CsvNumberKind::date);
    default:
        return as_iso("time", CsvNumberKind::time);
    }
}

} // namespace

audit::Json recorded_text(std::u16string_view text) {
    auto utf8 = to_utf8(from_utf16(text));
    if (view_of(from_utf8(utf8)) == text) {
        return utf8;
    }
    return {{"utf16", std::vector<std::uint16_t>(text.begin(), text.end())}};
}

audit::Json recorded_rows(const codec::Grid& grid, std::int32_t null_date) {
    audit::Json rows(grid.shape().rows, audit::Json::array());
    grid.for_each([&](std::uint32_t row, std::uint32_t, const codec::Cell& cell) {
        rows[row].push_back(recorded_value(codec::shown(cell), null_date));
    });
    return rows;
}

audit::Json InputHasher::hashes_of(const codec::Call& call) {
    for (const auto& argument : call.arguments) {
        const auto* id = std::get_if<codec::HandleId>(&argument);
        if (const auto* held = id != nullptr ? session_.held_for(*id) : nullptr) {
            hash_handle(*held);
        }
    }
    return known_hashes_of(call);
}

audit::Json InputHasher::known_hashes_of(const codec::Call& call) const {
    auto hashes = audit::Json::array();
    for (const auto& argument : call.arguments) {
        const auto* range = std::get_if<codec::CalcRange>(&argument);
        hashes.push_back(range != nullptr ? audit::sha256_of(recorded_rows(range->grid, call.null_date))
                                          : handles_.at(std::get<codec::HandleId>(argument)));
    }
    // Which names a Python cell takes, or whether a table has a header, decides what the same cells mean.
    if (!call.form.empty()) {
        hashes.push_back(audit::sha256_of(recorded_text(call.form)));
    }
    return hashes;
}

void InputHasher::hash_handle(const kernel::Held& wanted) {
    const auto is_known = [&](const kernel::Held& held) { return handles_.contains(held.id); };
    kernel::for_each_inputs_first(wanted, is_known, [&](const kernel::Held& held) {
        if (const auto* range = std::get_if<codec::HeldRange>(&held.source)) {
            handles_[held.id] = audit::sha256_of(recorded_rows(range->range.grid, range->null_date));
        } else {
            const auto& making = std::get<codec::Call>(held.source);
            handles_[held.id] =
                audit::sha256_of({{"code", recorded_text(making.code)}, {"inputs", known_hashes_of(making)}});
        }
    });
}

} // namespace pyforcalc::calc
