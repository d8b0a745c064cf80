#include "generated/codec_values.hpp"

#include "codec/frame.hpp"

namespace pyforcalc::generated {
namespace {

using namespace codec;

Shape any_shape(Source& source, bool may_be_vector) {
    const std::size_t sides = source.one_in(16) ? 80 : 5;
    const auto rows = static_cast<std::uint32_t>(source.below(sides));
    return may_be_vector && source.one_in(8) ? Shape{rows, 1, true}
                                             : Shape{rows, static_cast<std::uint32_t>(source.below(sides))};
}

GridBuilder filled(Source& source, Shape shape, std::size_t cells) {
    GridBuilder builder(shape);
    for (; cells > 0; --cells) {
        Cell cell{.type = any<CellType>(source)};
        if (cell.type == CellType::text) {
            cell.text = any<std::u16string_view>(source);
        } else if (cell.type == CellType::error) {
            cell.error = any<CellError>(source);
        } else if (cell.is_numeric()) {
            cell.number = any<double>(source);
        }
        builder.add(cell);
    }
    return builder;
}

Grid grid_of(Source& source, Shape shape) {
    auto parts = filled(source, shape, shape.cells()).finish().parts();
    // The wire also allows what no builder makes: any bits under any kind.
    if (!parts.values.empty() && source.one_in(4)) {
        const auto index = source.below(parts.values.size());
        parts.values[index] = any<double>(source);
    }
    return Grid::verify(std::move(parts));
}

DataFrame valid_frame(Source& source) {
    const auto shape = any_shape(source, false);
    return {grid_of(source, {1, shape.columns}), grid_of(source, shape)};
}

Image valid_image(Source& source) {
    const auto side = [&] { return 1 + any<std::uint32_t>(source) % 10'000'000; };
    Image image{any<ImageFormat>(source), side(), side(), any<std::string>(source)};
    image.bytes.insert(0, image.format == ImageFormat::png ? "\x89PNG\r\n\x1a\n" : "<svg/>");
    return image;
}

CalcRange valid_range(Source& source) {
    return {any<std::u16string>(source), grid_of(source, any_shape(source, false))};
}

void write_result(Writer& writer, Source& source) {
    const auto policy = any<WirePolicy>(source);
    if (!source.one_in(2)) {
        pack_grid(writer, source.keep(any<Grid>(source)), policy);
    } else if (source.one_in(2)) {
        pack_image(writer, source.keep(valid_image(source)));
    } else {
        pack_dataframe(writer, source.keep(valid_frame(source)), policy);
    }
}

void write_arguments(Writer& writer, Source& source) {
    const auto policy = any<WirePolicy>(source);
    if (source.one_in(3)) {
        pack_handle(writer, any<HandleId>(source));
    } else if (source.one_in(2)) {
        pack_calc_range(writer, source.keep(valid_range(source)), policy);
    } else {
        MultiData arguments(source.below(4));
        for (auto& argument : arguments) {
            argument = source.one_in(3) ? Argument(any<HandleId>(source)) : Argument(valid_range(source));
        }
        pack_multi_data(writer, source.keep(std::move(arguments)), policy);
    }
}

void write_text(Writer& writer, Source& source) {
    writer.counted(any<std::string_view>(source));
}

void write_reply(Writer& writer, Source& source) {
    const bool failed = source.one_in(4);
    writer.number(any<std::uint32_t>(source));
    writer.number<std::uint32_t>(failed ? 1 : 0);
    write_text(writer, source);
    if (failed) {
        write_text(writer, source);
        write_text(writer, source);
    } else {
        write_result(writer, source);
    }
}

void write_frame(Writer& writer, Source& source) {
    writer = begin_frame(any<FrameType>(source));
    if (source.one_in(2)) {
        write_reply(writer, source);
    }
    end_frame(writer);
}

Writer valid_message(Source& source) {
    constexpr std::array writers{write_text,      write_result, write_result, write_result, write_arguments,
                                 write_arguments, write_reply,  write_frame,  write_frame};
    Writer writer;
    writers.at(source.below(writers.size()))(writer, source);
    return writer;
}

void damage(Bytes& bytes, Source& source) {
    const auto place = source.below(bytes.size() + 1);
    if (source.one_in(4)) {
        bytes.resize(source.one_in(2) ? bytes.size() + 1 + source.below(8) : place);
    } else if (place < bytes.size() && source.one_in(2)) {
        bytes[place] = static_cast<std::byte>(source.bits(1));
    } else if (const auto field = place / 4 * 4; field + 4 <= bytes.size()) {
        const auto number = any<std::uint32_t>(source);
        std::memcpy(&bytes[field], &number, sizeof number);
    }
}

} // namespace

Grid make(As<Grid>, Source& source) {
    return grid_of(source, any_shape(source, true));
}

GridBuilder make(As<GridBuilder>, Source& source) {
    const auto shape = any_shape(source, true);
    return filled(source, shape, source.one_in(4) ? source.below(shape.cells() + 3) : shape.cells());
}

ColumnSurvey make(As<ColumnSurvey>, Source& source) {
    ColumnSurvey survey;
    for (const auto& cell : any<std::vector<Cell>>(source)) {
        if (cell.is_numeric()) {
            survey.note(cell.type, cell.number);
        }
    }
    return survey;
}

DataFrame make(As<DataFrame>, Source& source) {
    return source.one_in(4) ? DataFrame{any<Grid>(source), any<Grid>(source)} : valid_frame(source);
}

Image make(As<Image>, Source& source) {
    return source.one_in(4) ? make<Image>(As<Image>{}, source) : valid_image(source);
}

Writer make(As<Writer>, Source& source) {
    auto writer = source.one_in(2) ? valid_message(source) : Writer();
    if (source.one_in(8)) {
        writer.number<std::uint32_t>(0);
    }
    return writer;
}

ByteView make(As<ByteView>, Source& source) {
    const auto faults = source.one_in(2) ? 1 + source.below(3) : 0;
    // Chosen first, because a large message uses up the source.
    const auto choices = std::array{source.bits(8), source.bits(8), source.bits(8)};
    Source damages({reinterpret_cast<const char*>(choices.data()), sizeof choices});
    auto bytes = valid_message(source).joined();
    for (std::size_t fault = 0; fault < faults; ++fault) {
        damage(bytes, damages);
    }
    // A copy has no spare capacity, so ASan sees a read past its end.
    return source.keep(Bytes(bytes));
}

Reader make(As<Reader>, Source& source) {
    return Reader(any<ByteView>(source));
}

std::string show(As<Grid>, const Grid& grid) {
    const auto& parts = grid.parts();
    return "Grid" + text_of(std::tie(parts.shape, parts.column_kinds, parts.values, parts.cell_kinds,
                                     parts.text_indexes, parts.text_strings, parts.string_ends, parts.string_units));
}

std::string show(As<GridBuilder>, GridBuilder builder) try {
    return "GridBuilder of " + text_of(std::move(builder).finish());
} catch (const WireError& error) {
    return std::string("GridBuilder that ") + error.what();
}

std::string show(As<ColumnSurvey>, const ColumnSurvey& survey) {
    const auto [seen, fractional] = std::bit_cast<std::array<unsigned, 2>>(survey);
    return "ColumnSurvey" + text_of(std::tuple(seen, fractional));
}

std::string show(As<Writer>, const Writer& writer) {
    return "Writer" + text_of(writer.joined());
}

std::string show(As<Reader>, Reader reader) {
    Bytes bytes;
    while (reader.remaining() > 0) {
        bytes.push_back(reader.number<std::byte>());
    }
    return "Reader" + text_of(bytes);
}

} // namespace pyforcalc::generated
