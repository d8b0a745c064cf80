#pragma once

#include "engine/sheets.hpp"
#include "formula/python_cell.hpp"
#include "formula/xl_reference.hpp"
#include "kernel/remarks.hpp"

namespace pyforcalc::engine {

// What the workbook has names for, as a formula on this sheet sees them.
KnownNames known_names(const Sheets& sheets, std::int32_t sheet);

// As "B2", which is how a Python cell names itself.
std::u16string own_address_at(const Position& position);

// Writes the references of Python cells. It reads the workbook's names once, so one serves a single binding.
class ReferenceWriter {
public:
    explicit ReferenceWriter(const Sheets& sheets) : sheets_(sheets) {}

    // The cell with a mark and an argument for each string that its code gives to xl. It has no links yet.
    PythonCell with_references(const Position& position, const PythonCell& stored, const kernel::CodeNames& names);
    [[nodiscard]] PythonCell::Link link(const Position& source, const Position& reader,
                                        const kernel::Names& names) const;
    // True if one of those strings has named nothing that the workbook has.
    [[nodiscard]] bool has_unresolved() const { return has_unresolved_; }

private:
    std::optional<XlReference> resolve(std::int32_t sheet, std::u16string_view text);

    const Sheets& sheets_;
    std::map<std::int32_t, KnownNames> known_names_; // by sheet
    bool has_unresolved_ = false;
};

} // namespace pyforcalc::engine
