#include "excel/write/area.hpp"

#include "archive/xlsx_parts.hpp"
#include "codec/cell_name.hpp"
#include "codec/utf.hpp"
#include "formula/lexer.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

namespace pyforcalc::excel::write {
namespace {

constexpr std::int32_t rows_in_a_sheet = 1 << 20;
constexpr std::int32_t columns_in_a_sheet = 1 << 14;
// Until 7.4, Calc's sheets ended here.
constexpr std::int32_t columns_in_an_older_sheet = 1 << 10;

std::u16string in_apostrophes(const std::u16string& name) {
    return u'\'' + boost::replace_all_copy(name, std::u16string(u"'"), std::u16string(u"''")) + u'\'';
}

std::optional<std::int32_t> sheet_written_as(std::u16string_view text, const SheetNames& sheets) {
    const auto found = std::ranges::find_if(sheets, [&](const std::u16string& name) {
        return formula::is_same_name(text, name) || formula::is_same_name(text, in_apostrophes(name));
    });
    return found == sheets.end() ? std::nullopt : std::optional(static_cast<std::int32_t>(found - sheets.begin()));
}

// Gives whole columns their rows, and whole rows their columns.
std::string with_both_corners(std::string cells) {
    const auto colon = cells.find(':');
    if (colon != std::string::npos && cells.find_first_of("0123456789") == std::string::npos) {
        return cells.insert(colon, "1") + std::to_string(rows_in_a_sheet);
    }
    if (colon != std::string::npos && cells.find_first_not_of("0123456789:") == std::string::npos) {
        return "A" + cells.insert(colon + 1, codec::column_letters(columns_in_a_sheet - 1));
    }
    return cells;
}

std::string cell_address(const formula::Position& position, const char* dollar = "") {
    return dollar + codec::column_letters(position.column) + dollar + std::to_string(position.row + 1);
}

} // namespace

std::optional<Area> Area::parse(std::u16string_view text, Syntax syntax, const SheetNames& sheets,
                                std::optional<std::int32_t> own_sheet) {
    if (syntax == Syntax::ods) {
        if (!text.starts_with(u'[') || !text.ends_with(u']')) {
            return std::nullopt;
        }
        text = text.substr(1, text.size() - 2);
    }
    const auto sheet_part = text.substr(0, text.rfind(syntax == Syntax::ods ? u'.' : u'!') + 1);
    auto name = sheet_part.substr(0, sheet_part.size() - 1);
    name.remove_prefix(syntax == Syntax::ods && name.starts_with(u'$') ? 1 : 0);
    const auto sheet = name.empty() ? own_sheet : sheet_written_as(name, sheets);

    auto cells = codec::utf8_of(text.substr(sheet_part.size()));
    const auto dollars = std::erase(cells, '$');
    const bool is_absolute = dollars == 2 || dollars == 4;
    const auto block = sheet ? archive::block_named(with_both_corners(cells), *sheet) : std::nullopt;
    if (!block || block->last().column >= columns_in_a_sheet || (!own_sheet && !is_absolute)) {
        return std::nullopt;
    }
    return Area{.block = *block, .sheet_part = std::u16string(sheet_part), .is_absolute = is_absolute};
}

bool Area::reaches_last_row() const {
    return block.rows > 1 && block.last().row == rows_in_a_sheet - 1;
}

bool Area::reaches_last_column() const {
    const auto end = block.last().column + 1;
    return block.columns > 1 && (end == columns_in_a_sheet || end == columns_in_an_older_sheet);
}

std::u16string Area::text_for(const formula::Block& cells, Syntax syntax) const {
    const char* dollar = is_absolute ? "$" : "";
    const auto text =
        sheet_part + codec::utf16_of(cell_address(cells.first, dollar) + (syntax == Syntax::ods ? ":." : ":") +
                                     cell_address(cells.last(), dollar));
    return syntax == Syntax::ods ? u'[' + text + u']' : text;
}

std::string address_of(const formula::Block& block) {
    return cell_address(block.first) + (block.first == block.last() ? "" : ":" + cell_address(block.last()));
}

std::string place_of(const formula::Position& position, const SheetNames& sheets) {
    const auto& name = sheets.at(position.sheet);
    const auto tokens = formula::tokens_of(name);
    const bool is_plain = tokens.size() == 1 && tokens.front().kind == formula::TokenKind::name;
    return codec::utf8_of(is_plain ? name : in_apostrophes(name)) + "." + cell_address(position);
}

std::string excel_reference_to(const formula::Position& position, const SheetNames& sheets) {
    return codec::utf8_of(in_apostrophes(sheets.at(position.sheet))) + "!" + cell_address(position);
}

} // namespace pyforcalc::excel::write
