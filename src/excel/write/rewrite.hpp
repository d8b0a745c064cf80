#pragma once

// Turns a file that Calc has written into one for Excel, or into one that needs no extension. It works on the file
// alone, so the open workbook isn't touched and no code runs. docs/reference/excel-save.md has the behaviour.

#include "codec/cell.hpp"
#include "formula/address.hpp"

#include <filesystem>
#include <functional>
#include <map>

namespace pyforcalc::excel::write {

enum class Aim : std::uint8_t {
    save,       // Excel's format. What Excel can't have stays in ours.
    excel_copy, // Excel's format. What Excel can't have becomes values.
    values_copy,
};

struct Picture {
    std::string name; // of its shape
    formula::Position owner;
    bool is_hidden = false;
    bool lies_in_its_cell = false;
};

// The code of a cell that couldn't be converted.
struct KeptScript {
    std::u16string code;
    // Calc garbles references to tables in such a cell. One for each argument, and empty where Calc's text counts.
    std::vector<std::u16string> tables{};
};

// What only the open workbook knows.
struct Facts {
    std::u16string script{};
    bool shares_namespace = false;
    bool follows_excel = false;
    // By number, for the cells that still call Excel's PY.
    std::map<std::size_t, KeptScript> kept_scripts{};
    std::vector<Picture> pictures{};
    // The text that describes a handle's object. Empty if there is none.
    std::function<std::u16string(std::u16string_view handle)> preview_of = [](std::u16string_view) {
        return std::u16string();
    };
    // An .ods file has errors only in the user's language.
    std::function<std::optional<codec::CellError>(const formula::Position&)> error_at = [](const formula::Position&) {
        return std::optional<codec::CellError>();
    };
};

// Something that the user should know about the new file.
struct Note {
    std::string place; // "Sheet1.B2", a name, or empty for the whole workbook
    std::string text;

    bool operator==(const Note&) const = default;
};
using Notes = std::vector<Note>;

// Both throw std::runtime_error, and may then leave a part of `to` behind.
Notes rewrite_xlsx(const std::filesystem::path& from, const std::filesystem::path& to, Aim aim, const Facts& facts);
Notes rewrite_ods_with_values(const std::filesystem::path& from, const std::filesystem::path& to, const Facts& facts);

} // namespace pyforcalc::excel::write
