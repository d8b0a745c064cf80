#include "chat/tools/reply_text.hpp"
#include "chat/tools/sheet_objects.hpp"
#include "edit/address.hpp"
#include "files/unattended.hpp"
#include "office/chart_refresh.hpp"
#include "office/typed_range.hpp"

#include <com/sun/star/awt/XToolkit.hpp>
#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/graphic/XGraphicProvider.hpp>
#include <com/sun/star/io/XSeekable.hpp>
#include <com/sun/star/io/XStream.hpp>
#include <com/sun/star/sheet/XSheetCellCursor.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>
#include <com/sun/star/style/XStyleFamiliesSupplier.hpp>
#include <com/sun/star/view/XRenderable.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace pyforcalc::chat {
namespace {

// Models scale a larger picture down, which blurs its text. Calc draws text and charts at 100% only.
constexpr std::int32_t most_picture_pixels = 1'560;

calc::Sequence<calc::css::beans::PropertyValue>
drawing_options(std::initializer_list<std::pair<const char*, calc::Any>> options) {
    std::vector<calc::css::beans::PropertyValue> values;
    for (const auto& [name, value] : options) {
        values.emplace_back(rtl::OUString::createFromAscii(name), 0, value,
                            calc::css::beans::PropertyState_DIRECT_VALUE);
    }
    return {values.data(), static_cast<sal_Int32>(values.size())};
}

// Each side that runs to the sheet's edge ends with the last cell, merged cell or shape.
calc::Block part_with_something_to_see(const calc::Document& document, const calc::Block& asked) {
    const auto sheet = asked.first.sheet;
    const auto used = calc::used_part(document, asked);
    const auto merged =
        document.sheet(sheet)->createCursorByRange(calc::as<calc::css::sheet::XSheetCellRange>(document.range(used)));
    merged->collapseToMergedArea();
    auto things = cells_under_shapes(document, sheet);
    things.push_back(calc::block_of_cells(merged));
    auto block = used;
    for (const auto& thing : things) {
        if (const auto part = thing.overlap(asked)) {
            block.rows = std::max(block.rows, part->last().row - block.first.row + 1);
            block.columns = std::max(block.columns, part->last().column - block.first.column + 1);
        }
    }
    return block;
}

class RangePainter {
public:
    explicit RangePainter(const ToolCall& call)
        : context_(call.office.context()), document_(call.workbook.document()),
          toolkit_(calc::create<calc::css::awt::XToolkit>(context_, "com.sun.star.awt.Toolkit")),
          pixels_per_unit_(toolkit_->createScreenCompatibleDevice(1, 1)->getInfo().PixelPerMeterX / 100'000) {}

    [[nodiscard]] calc::css::awt::Size pixels_of(const calc::Block& block) const {
        const auto bounds = bounds_of_cells(document_, block);
        return {static_cast<sal_Int32>(std::lround(bounds.Width * pixels_per_unit_)),
                static_cast<sal_Int32>(std::lround(bounds.Height * pixels_per_unit_))};
    }

    // At least its first cell.
    [[nodiscard]] calc::Block part_that_fits(calc::Block block) const {
        const auto cut = [&](std::int32_t calc::Block::* lines, sal_Int32 calc::css::awt::Size::* pixels) {
            const auto counts = std::views::iota(2, block.*lines + 1);
            const auto too_many = std::ranges::partition_point(counts, [&](std::int32_t count) {
                calc::Block strip{.first = block.first};
                strip.*lines = count;
                return pixels_of(strip).*pixels <= most_picture_pixels;
            });
            block.*lines = 1 + static_cast<std::int32_t>(too_many - counts.begin());
        };
        cut(&calc::Block::rows, &calc::css::awt::Size::Height);
        cut(&calc::Block::columns, &calc::css::awt::Size::Width);
        return block;
    }

    [[nodiscard]] std::string png_of(const calc::Block& block) const {
        const auto size = pixels_of(block);
        const auto device = toolkit_->createScreenCompatibleDevice(size.Width, size.Height);
        // With RenderToGraphic, Calc draws just these cells, and no page around them.
        calc::as<calc::css::view::XRenderable>(document_.model())
            ->render(0, calc::Any(document_.range(block)),
                     drawing_options({{"RenderDevice", calc::Any(device)},
                                      {"RenderToGraphic", calc::Any(true)},
                                      {"IsPrinter", calc::Any(false)},
                                      {"IsIncludeEmptyPages", calc::Any(true)}}));
        // Calc leaves the device counting 1/100 mm from the sheet's corner, or pixels if it has drawn a grid.
        const auto area = prints_grid(block.first.sheet) ? calc::css::awt::Rectangle(0, 0, size.Width, size.Height)
                                                         : bounds_of_cells(document_, block);
        return encoded(device->createBitmap(area.X, area.Y, area.Width, area.Height));
    }

private:
    [[nodiscard]] bool prints_grid(std::int32_t sheet) const {
        const auto name =
            calc::as<calc::css::beans::XPropertySet>(document_.sheet(sheet))->getPropertyValue("PageStyle");
        const auto families = calc::as<calc::css::style::XStyleFamiliesSupplier>(document_.model())->getStyleFamilies();
        const auto styles = calc::as<calc::css::container::XNameAccess>(families->getByName("PageStyles"));
        return calc::as<calc::css::beans::XPropertySet>(styles->getByName(name.get<rtl::OUString>()))
                   ->getPropertyValue("PrintGrid") == calc::Any(true);
    }

    [[nodiscard]] std::string encoded(const calc::Reference<calc::css::awt::XBitmap>& bitmap) const {
        const auto graphics =
            calc::create<calc::css::graphic::XGraphicProvider>(context_, "com.sun.star.graphic.GraphicProvider");
        const auto stream = calc::create<calc::css::io::XStream>(context_, "com.sun.star.comp.MemoryStream");
        graphics->storeGraphic(graphics->queryGraphic(drawing_options({{"Bitmap", calc::Any(bitmap)}})),
                               drawing_options({{"OutputStream", calc::Any(stream)},
                                                {"MimeType", calc::Any(rtl::OUString("image/png"))}}));
        const auto seekable = calc::as<calc::css::io::XSeekable>(stream);
        seekable->seek(0);
        calc::Sequence<sal_Int8> bytes;
        stream->getInputStream()->readBytes(bytes, static_cast<sal_Int32>(seekable->getLength()));
        if (bytes.getLength() == 0) {
            throw std::runtime_error("LibreOffice couldn't draw these cells");
        }
        return {calc::items(bytes).begin(), calc::items(bytes).end()};
    }

    calc::Reference<calc::XComponentContext> context_;
    const calc::Document& document_;
    calc::Reference<calc::css::awt::XToolkit> toolkit_;
    double pixels_per_unit_; // of 1/100 mm
};

std::string what_is_cut(const calc::Document& document, const calc::Block& whole, const calc::Block& shown) {
    std::string rest;
    for (const auto& part : whole.beyond(shown)) {
        rest += (rest.empty() ? "" : " and ") + document.name_of(part);
    }
    return document.name_of(whole) + " is too large for one picture. Left out: " + rest + ".";
}

} // namespace

ToolReply render_range(const ToolCall& call) {
    call.workbook.settle();
    const auto& document = call.workbook.document();
    const auto unmodified = keep_unmodified(document);
    calc::refresh_charts(document, calc::is_unattended(document.model()) ? calc::Redraw::all : calc::Redraw::changed);
    const auto whole =
        part_with_something_to_see(document, calc::block_at(document, call.arguments.at("range").get<std::string>()));
    const RangePainter painter(call);
    const auto shown = painter.part_that_fits(whole);
    if (const auto size = painter.pixels_of(shown); size.Width == 0 || size.Height == 0) {
        throw std::invalid_argument("There is nothing to see: the rows or columns of " + document.name_of(shown) +
                                    " are hidden");
    }
    ToolReply reply{.value = {{"range", document.name_of(shown)}}, .png_pictures = {painter.png_of(shown)}};
    if (shown != whole) {
        add_note(reply.value, what_is_cut(document, whole, shown));
    }
    return reply;
}

} // namespace pyforcalc::chat
