#pragma once

#include "edit/block_entry.hpp"
#include "files/unattended.hpp"

#include <nlohmann/json_fwd.hpp>

namespace pyforcalc::calc {

// Puts the values of the command's --set and --input into a workbook.
class BatchInputs {
public:
    BatchInputs(const Reference<XComponentContext>& context, Workbook& workbook, WarningHandler warn)
        : context_(context), workbook_(workbook), warn_(std::move(warn)) {}

    // Takes a "fill" request. Throws with just the cause.
    void enter(const nlohmann::ordered_json& request);
    // Call once the workbook is computed: only then do Python cells have their references.
    void warn_of_data_left_out() const;

private:
    struct Growth {
        Block before;
        Block after;
    };

    BlockEntry entry_for_sheet(const std::string& name, const nlohmann::ordered_json& rows);
    [[nodiscard]] BlockEntry entry_for_cell(const std::string& address, const nlohmann::ordered_json& value) const;
    void guard_trust(const BlockEntry& entry, bool is_trust_given);
    void warn_of_short_references(const Growth& growth) const;

    Reference<XComponentContext> context_;
    Workbook& workbook_;
    WarningHandler warn_;
    std::vector<Growth> growths_;
    bool has_guarded_trust_ = false;
};

} // namespace pyforcalc::calc
