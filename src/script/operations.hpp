#pragma once

#include "script/step.hpp"
#include "workbook/trial.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::script {

using Json = nlohmann::json;

// One request from a script. It comes from other people's code, so each accessor checks what it reads, and throws.
struct Operation {
    Step& step;
    Trial& trial;
    const Json& request;
    const codec::Result& data;  // the cells or the picture that came with it
    codec::MultiData& returned; // cells for the answer

    [[nodiscard]] const Document& document() const { return step.document(); }
    [[nodiscard]] bool has(const char* key) const { return request.contains(key) && !request[key].is_null(); }
    [[nodiscard]] bool flag(const char* key) const { return has(key) && request[key].get<bool>(); }
    [[nodiscard]] OUString text(const char* key) const;
    [[nodiscard]] std::int32_t number(const char* key, std::int32_t least, std::int32_t most) const;
    [[nodiscard]] std::int32_t sheet() const;
    [[nodiscard]] Block block() const { return block_from(request); }
    // From an object with `sheet` and `block`.
    [[nodiscard]] Block block_from(const Json& place) const;
    // The same in the other direction.
    [[nodiscard]] Json place_of(const Block& block) const;

    // Calc ignores most edits to a protected sheet in silence.
    void check_unprotected(std::int32_t sheet) const;
    // For a change that leaves the cells' contents alone.
    void begin_change(const std::string& what, const Block& block) const;
};

// A number from a request. Throws unless it is whole and within these.
std::int32_t whole_number(const Json& value, std::int32_t least, std::int32_t most);
css::table::CellAddress address_of(const Position& position);
css::table::CellRangeAddress address_of(const Block& block);
Any property_of(const Reference<XInterface>& object, const OUString& name);
void set_property(const Reference<XInterface>& object, const OUString& name, const Any& value);
// Any of UNO's enums, as its number.
std::int32_t enum_number(const Any& value);

// By name. Each gives its answer, or throws.
using Operations = std::map<std::string, Json (*)(const Operation&)>;

Operations sheet_operations();
Operations reading_operations();
Operations writing_operations();
Operations moving_operations();
Operations filter_operations();
Operations table_operations();
Operations format_operations();
Operations condition_operations();
Operations validity_operations();
Operations label_operations();
Operations picture_operations();
Operations chart_operations();
Operations pivot_operations();

Json perform(const Operation& operation);

} // namespace pyforcalc::script
