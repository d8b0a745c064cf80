#include "codec/envelopes.hpp"
#include "codec/frame.hpp"
#include "codec/messages.hpp"
#include "codec/samples.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::codec::samples {
namespace {

// An odd status is a failure's.
Bytes reply_with_remarks(std::uint32_t status) {
    Writer writer;
    writer.number(std::uint32_t{5});
    writer.number(status);
    writer.counted(std::string("out"));
    writer.counted(std::string("held"));
    if (status % 2 == 0) {
        pack_grid(writer, grid_of({{number(1)}}), binary);
    } else {
        writer.counted(std::string("why"));
        writer.counted(std::string("where"));
    }
    return writer.joined();
}

TEST(FormFrame, IsACallWithItsFormAndHandleAfterIt) {
    constexpr HandleId handle{.high = 1, .low = 2};
    Call call{.code = u"k", .arguments = {HandleId{.high = 3, .low = 4}}};
    const auto plain = pack_call(9, call, binary).joined();
    call.form = u"values\nlink\tk";
    const auto bytes = pack_call(9, call, binary, handle).joined();
    const auto header = unpack_frame_header(ByteView(bytes).first(frame_header_size));
    EXPECT_EQ(header.type, FrameType::form);
    EXPECT_EQ(header.payload_size, bytes.size() - frame_header_size);
    EXPECT_TRUE(std::equal(plain.begin() + frame_header_size, plain.end(), bytes.begin() + frame_header_size));
    Reader rest(ByteView(bytes).subspan(plain.size()));
    EXPECT_EQ(rest.counted<std::u16string>(), call.form);
    EXPECT_EQ(unpack_handle(rest), handle);
    EXPECT_EQ(rest.remaining(), 0U);
}

TEST(ReplyRemarks, ComeWithAResultOrAFailure) {
    const auto computed = unpack_reply(reply_with_remarks(2));
    EXPECT_EQ(computed.output + ' ' + computed.remarks, "out held");
    EXPECT_EQ(std::get<Grid>(computed.result).at(0), number(1));
    const auto failed = unpack_reply(reply_with_remarks(3));
    EXPECT_EQ(failed.remarks, "held");
    EXPECT_EQ(std::get<Failure>(failed.result), (Failure{.message = "why", .traceback = "where"}));
}

TEST(ReplyRemarks, AreRefusedIfCutShortOrUnannounced) {
    const auto whole = reply_with_remarks(2);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_THROW(unpack_reply(ByteView(whole).first(size)), WireError) << size;
    }
    for (const auto status : {0U, 1U, 6U, 7U}) {
        EXPECT_THROW(unpack_reply(reply_with_remarks(status)), WireError) << status;
    }
}

} // namespace
} // namespace pyforcalc::codec::samples
