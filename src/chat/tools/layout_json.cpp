#include "chat/tools/layout_json.hpp"

#include "chat/tools/reply_text.hpp"
#include "chat/tools/sheet_objects.hpp"
#include "codec/cell_name.hpp"
#include "office/strings.hpp"

#include <com/sun/star/awt/FontSlant.hpp>
#include <com/sun/star/awt/FontWeight.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XConditionalFormats.hpp>
#include <com/sun/star/sheet/XSheetAnnotation.hpp>
#include <com/sun/star/sheet/XSheetAnnotationShapeSupplier.hpp>
#include <com/sun/star/sheet/XSheetAnnotationsSupplier.hpp>
#include <com/sun/star/sheet/XSheetCellCursor.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>
#include <com/sun/star/sheet/XUniqueCellFormatRangesSupplier.hpp>
#include <com/sun/star/style/XStyleFamiliesSupplier.hpp>
#include <com/sun/star/table/BorderLine2.hpp>
#include <com/sun/star/table/CellHoriJustify.hpp>
#include <com/sun/star/text/XSimpleText.hpp>
#include <com/sun/star/util/XMergeable.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

namespace pyforcalc::chat {
namespace {

using LookOwner = calc::Reference<calc::css::beans::XPropertySet>;

template <typename Value>
Value look_property(const LookOwner& owner, const rtl::OUString& name) {
    Value value{};
    owner->getPropertyValue(name) >>= value;
    return value;
}

// Calc has -1 for no fill, and for the automatic colour of text.
Json color_json(sal_Int32 color) {
    std::ostringstream text;
    text << '#' << std::hex << std::uppercase << std::setfill('0') << std::setw(6) << (color & 0xFFFFFF);
    return color == -1 ? Json() : Json(text.str());
}

// Of a cell or a style.
Json look_of(const calc::Document& document, const LookOwner& cell) {
    constexpr std::array<const char*, 6> alignments{"general", "left", "center", "right", "justify", "fill"};
    const auto formats = calc::as<calc::css::util::XNumberFormatsSupplier>(document.model())->getNumberFormats();
    const auto key = look_property<sal_Int32>(cell, "NumberFormat");
    const auto code = look_property<rtl::OUString>(formats->getByKey(key), "FormatString");
    auto borders = Json::array();
    for (const auto& side : std::array<rtl::OUString, 4>{"Top", "Bottom", "Left", "Right"}) {
        if (look_property<calc::css::table::BorderLine2>(cell, side + "Border2").LineWidth > 0) {
            borders.push_back(calc::to_utf8(side.toAsciiLowerCase()));
        }
    }
    const auto alignment = look_property<calc::css::table::CellHoriJustify>(cell, "HoriJustify");
    return {{"number_format", calc::is_general(key) ? "General" : shortened(calc::to_utf8(code), brief_text)},
            {"font", shortened(calc::to_utf8(look_property<rtl::OUString>(cell, "CharFontName")), brief_text)},
            {"size", std::round(look_property<double>(cell, "CharHeight") * 10) / 10},
            {"bold", look_property<float>(cell, "CharWeight") > calc::css::awt::FontWeight::NORMAL},
            {"italic", look_property<calc::css::awt::FontSlant>(cell, "CharPosture") != calc::css::awt::FontSlant_NONE},
            {"underline", look_property<sal_Int16>(cell, "CharUnderline") != 0},
            {"strikethrough", look_property<sal_Int16>(cell, "CharStrikeout") != 0},
            {"font_color", color_json(look_property<sal_Int32>(cell, "CharColor"))},
            {"fill", color_json(look_property<sal_Int32>(cell, "CellBackColor"))},
            {"align", alignments.at(static_cast<std::size_t>(alignment))},
            {"wrap", look_property<bool>(cell, "IsTextWrapped")},
            {"borders", borders}};
}

Json default_look(const calc::Document& document) {
    const auto families = calc::as<calc::css::style::XStyleFamiliesSupplier>(document.model())->getStyleFamilies();
    const auto styles = calc::as<calc::css::container::XNameAccess>(families->getByName("CellStyles"));
    return look_of(document, calc::as<calc::css::beans::XPropertySet>(styles->getByName("Default")));
}

std::vector<calc::Block> blocks_of_ranges(const calc::Reference<calc::css::sheet::XSheetCellRanges>& ranges) {
    const auto addresses = ranges->getRangeAddresses();
    std::vector<calc::Block> blocks;
    for (const auto& address : calc::items(addresses)) {
        blocks.push_back(calc::block_of(address));
    }
    return blocks;
}

// The areas of each group have all their attributes in common, merging included.
std::vector<std::vector<calc::Block>> groups_formatted_alike(const calc::Document& document, const calc::Block& block) {
    const auto groups =
        calc::as<calc::css::sheet::XUniqueCellFormatRangesSupplier>(document.range(block))->getUniqueCellFormatRanges();
    std::vector<std::vector<calc::Block>> found;
    found.reserve(groups->getCount());
    for (sal_Int32 index = 0; index < groups->getCount(); ++index) {
        found.push_back(blocks_of_ranges(calc::as<calc::css::sheet::XSheetCellRanges>(groups->getByIndex(index))));
    }
    return found;
}

// Without the sheet, which the reply names once.
std::string local_address(const calc::Block& block) {
    const auto name = [](const calc::Position& cell) {
        return codec::column_letters(cell.column) + std::to_string(cell.row + 1);
    };
    return name(block.first) + (block.first == block.last() ? "" : ":" + name(block.last()));
}

Json formats_json(const calc::Document& document, const calc::Block& block) {
    const auto usual = default_look(document);
    auto formats = Json::array();
    std::map<std::string, std::size_t> places;
    for (const auto& areas : groups_formatted_alike(document, block)) {
        const auto look = look_of(document, calc::as<calc::css::beans::XPropertySet>(document.cell(areas.at(0).first)));
        Json entry{{"cells", Json::array()}};
        for (const auto& [name, value] : look.items()) {
            if (value != usual.at(name)) {
                entry[name] = value;
            }
        }
        if (entry.size() == 1) {
            continue;
        }
        const auto key = entry.dump(-1, ' ', false, Json::error_handler_t::replace);
        const auto [place, is_new] = places.try_emplace(key, formats.size());
        if (is_new) {
            formats.push_back(std::move(entry));
        }
        for (const auto& area : areas) {
            formats[place->second]["cells"].push_back(local_address(area));
        }
    }
    return formats;
}

calc::Block with_merged_cells(const calc::Document& document, const calc::Block& block) {
    const auto cursor = document.sheet(block.first.sheet)
                            ->createCursorByRange(calc::as<calc::css::sheet::XSheetCellRange>(document.range(block)));
    cursor->collapseToMergedArea();
    return calc::block_of_cells(cursor);
}

bool starts_a_merge(const calc::Document& document, const calc::Block& block) {
    return calc::as<calc::css::util::XMergeable>(document.range(block))->getIsMerged() != 0;
}

Json merges_json(const calc::Document& document, const calc::Block& block) {
    std::set<calc::Block> merges;
    for (const auto& areas : groups_formatted_alike(document, with_merged_cells(document, block))) {
        for (const auto& area : starts_a_merge(document, areas.at(0)) ? areas : std::vector<calc::Block>()) {
            for (std::int32_t index = 0; index < area.rows * area.columns; ++index) {
                const calc::Position cell{.sheet = area.first.sheet,
                                          .row = area.first.row + index / area.columns,
                                          .column = area.first.column + index % area.columns};
                merges.insert(with_merged_cells(document, {.first = cell}));
            }
        }
    }
    auto names = Json::array();
    for (const auto& merge : merges) {
        if (merge.meets(block)) {
            names.push_back(local_address(merge));
        }
    }
    return names;
}

calc::Reference<calc::css::sheet::XSheetAnnotations> comments_of_sheet(const calc::Document& document,
                                                                       std::int32_t sheet) {
    return calc::as<calc::css::sheet::XSheetAnnotationsSupplier>(document.sheet(sheet))->getAnnotations();
}

Json comments_json(const calc::Document& document, const calc::Block& block) {
    const auto all = comments_of_sheet(document, block.first.sheet);
    auto comments = Json::array();
    for (sal_Int32 index = 0, count = all->getCount(); index < count; ++index) {
        const auto comment = calc::as<calc::css::sheet::XSheetAnnotation>(all->getByIndex(index));
        if (const auto cell = calc::position_of(comment->getPosition()); block.contains(cell)) {
            // Newer offices have no text for a comment from an .xlsx file until its shape is made.
            calc::as<calc::css::sheet::XSheetAnnotationShapeSupplier>(comment)->getAnnotationShape();
            const auto text = calc::to_utf8(calc::as<calc::css::text::XSimpleText>(comment)->getString());
            comments.push_back({{"cell", local_address({.first = cell})}, {"text", shortened(text, 10 * brief_text)}});
        }
    }
    return comments;
}

// The first and the last line of each run that is hidden, by hand or by a filter.
std::vector<std::pair<std::int32_t, std::int32_t>> hidden_runs(const calc::Document& document, const calc::Block& block,
                                                               std::int32_t calc::Position::* line,
                                                               std::int32_t calc::Block::* count) {
    // Whole lines, since those that cross the block may all be hidden.
    auto lines = document.whole_sheet(block.first.sheet);
    lines.first.*line = block.first.*line;
    lines.*count = block.*count;
    std::map<std::int32_t, std::int32_t> visible{{block.last().*line + 1, 0}};
    for (const auto& area :
         blocks_of_ranges(calc::as<calc::css::sheet::XCellRangesQuery>(document.range(lines))->queryVisibleCells())) {
        visible[area.first.*line] = std::max(visible[area.first.*line], area.last().*line);
    }
    std::vector<std::pair<std::int32_t, std::int32_t>> runs;
    auto next = block.first.*line;
    for (const auto& [first, last] : visible) {
        if (first > next) {
            runs.emplace_back(next, first - 1);
        }
        next = std::max(next, last + 1);
    }
    return runs;
}

Json hidden_rows_json(const calc::Document& document, const calc::Block& block) {
    auto names = Json::array();
    for (const auto& [first, last] : hidden_runs(document, block, &calc::Position::row, &calc::Block::rows)) {
        names.push_back(std::to_string(first + 1) + ":" + std::to_string(last + 1));
    }
    return names;
}

Json hidden_columns_json(const calc::Document& document, const calc::Block& block) {
    auto names = Json::array();
    for (const auto& [first, last] : hidden_runs(document, block, &calc::Position::column, &calc::Block::columns)) {
        names.push_back(codec::column_letters(first) + ":" + codec::column_letters(last));
    }
    return names;
}

Json conditionally_formatted_json(const calc::Document& document, const calc::Block& block) {
    const auto sheet = calc::as<calc::css::beans::XPropertySet>(document.sheet(block.first.sheet));
    const auto formats = calc::as<calc::css::sheet::XConditionalFormats>(sheet->getPropertyValue("ConditionalFormats"))
                             ->getConditionalFormats();
    auto names = Json::array();
    for (const auto& format : calc::items(formats)) {
        const auto ranges = calc::as<calc::css::beans::XPropertySet>(format)->getPropertyValue("Range");
        for (const auto& area : blocks_of_ranges(calc::as<calc::css::sheet::XSheetCellRanges>(ranges))) {
            if (area.meets(block)) {
                names.push_back(local_address(area));
            }
        }
    }
    return names;
}

} // namespace

void add_layout(Json& reply, const calc::Document& document, const calc::Block& block) {
    const auto unmodified = keep_unmodified(document);
    const auto sheet = block.first.sheet;
    const Json lists{{"formats", formats_json(document, block)},
                     {"conditionally_formatted", conditionally_formatted_json(document, block)},
                     {"comments", comments_json(document, block)},
                     {"merged", merges_json(document, block)},
                     {"hidden_rows", hidden_rows_json(document, block)},
                     {"hidden_columns", hidden_columns_json(document, block)},
                     {"charts", charts_on(document, sheet)},
                     {"pictures", pictures_on(document, sheet)},
                     {"pivot_tables", pivot_tables_on(document, sheet)}};
    auto layout = Json::object();
    for (const auto& [name, list] : lists.items()) {
        ReplyRoom room(reply_characters / 4);
        for (const auto& item : list) {
            if (!room.take(item)) {
                add_note(reply, std::to_string(list.size() - layout[name].size()) + " more of layout." + name +
                                    " are left out.");
                break;
            }
            layout[name].push_back(item);
        }
    }
    reply["layout"] = std::move(layout);
}

void mention_layout(Json& entry, const calc::Document& document, std::int32_t sheet) {
    const auto unmodified = keep_unmodified(document);
    const auto used = document.used_block(sheet);
    const auto hidden = [&](std::int32_t calc::Position::* line, std::int32_t calc::Block::* count) {
        std::size_t lines = 0;
        for (const auto& [first, last] : hidden_runs(document, used, line, count)) {
            lines += last - first + 1;
        }
        return lines;
    };
    const auto objects = ObjectCounts::of(document, sheet);
    const Json counts{{"charts", objects.charts},
                      {"pictures", objects.pictures},
                      {"pivot_tables", objects.pivot_tables},
                      {"comments", comments_of_sheet(document, sheet)->getCount()},
                      {"hidden_rows", hidden(&calc::Position::row, &calc::Block::rows)},
                      {"hidden_columns", hidden(&calc::Position::column, &calc::Block::columns)}};
    for (const auto& [name, count] : counts.items()) {
        if (count > 0) {
            entry["also_has"][name] = count;
        }
    }
    if (starts_a_merge(document, used)) {
        entry["also_has"]["merged_cells"] = true;
    }
}

} // namespace pyforcalc::chat
