#include "kernel/handles.hpp"

#include "kernel/handle_text.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::kernel {
namespace {

codec::HeldRange held_cell(const codec::Cell& cell, std::u16string address = u"Sheet1.A1") {
    return {.range = {.address = std::move(address), .grid = codec::Grid::of_one(cell)}};
}

codec::HandleId add_object_of(Handles& handles, std::u16string code, codec::MultiData arguments = {}) {
    const auto id = random_handle_id();
    handles.add_object(id, u"list", {.code = std::move(code), .arguments = std::move(arguments), .keeps_result = true});
    return id;
}

TEST(HandleText, CarriesTheIdAfterALabelThatAFileCanHold) {
    const codec::HandleId id{.high = 0x8000'0000'0000'0001, .low = 0xFEDC'BA98'7654'3210};
    const auto text = handle_text(std::u16string(u"a\n😀") + char16_t{0xD800}, id);
    EXPECT_TRUE(text.starts_with(u"a?😀?"));
    EXPECT_EQ(handle_id_in(text), id);
    EXPECT_FALSE(handle_id_in(text.substr(0, text.size() - 1)));
    EXPECT_FALSE(handle_id_in(text + u" "));
    EXPECT_LT(handle_text(std::u16string(100'000, u'x'), id).size(), 255U);
}

TEST(Handles, ARangesHandleCoversItsAddressValuesTypesAndNullDate) {
    Handles handles;
    const auto one = codec::Cell::of_number(1);
    auto from_1904 = held_cell(one);
    from_1904.null_date = -24107;
    std::set<std::optional<codec::HandleId>> ids;
    for (const auto& range :
         {held_cell(one), held_cell(one), held_cell(one, u"Sheet1.A2"), from_1904, held_cell(codec::Cell::of_number(2)),
          held_cell(codec::Cell::of_number(1, codec::CellType::date))}) {
        ids.insert(handle_id_in(handles.add_range(range)));
    }
    EXPECT_EQ(ids.size(), 5U);
    EXPECT_FALSE(ids.contains(handle_id_in(Handles().add_range(held_cell(one)))));
}

TEST(Handles, ACallsKeyCoversItsHandlesAndWhetherItKeeps) {
    const codec::Call call{.code = u"data", .arguments = {codec::HandleId{.high = 1, .low = 2}}};
    auto keeping = call;
    keeping.keeps_result = true;
    EXPECT_NE(key_of(call), key_of(keeping));
    EXPECT_NE(key_of(call), key_of({.code = u"data", .arguments = {codec::HandleId{.high = 1, .low = 3}}}));
}

TEST(Handles, AForgottenObjectComesBackWithItsCall) {
    Handles handles;
    const auto text = handle_text(u"list", add_object_of(handles, u"[1]"));
    handles.keep_only({});
    handles.revive_result_of({.code = u"[2]", .keeps_result = true});
    EXPECT_EQ(handles.find(text), nullptr);
    handles.revive_result_of({.code = u"[1]", .keeps_result = true});
    EXPECT_NE(handles.find(text), nullptr);
}

TEST(Handles, TheSurplusIsWhatTheSameCodeHasReplaced) {
    Handles handles;
    const auto shown = add_object_of(handles, u"busy");
    handles.keep_only({handle_text(u"list", shown)});
    const auto quiet = add_object_of(handles, u"quiet");
    std::vector<codec::HandleId> busy;
    while (!handles.is_crowded()) {
        busy.push_back(add_object_of(handles, u"busy"));
    }
    handles.set_aside_surplus(3);
    for (const auto id : {shown, quiet, busy.back()}) {
        EXPECT_TRUE(handles.belongs_in_worker(id));
    }
    EXPECT_FALSE(handles.belongs_in_worker(busy.front()));
    handles.use(busy.front());
    EXPECT_TRUE(handles.belongs_in_worker(busy.front()));
}

TEST(Handles, AnObjectKeepsALongChainOfInputsUntilItGoes) {
    Handles handles;
    auto last = add_object_of(handles, u"0");
    const std::weak_ptr first = handles.use(last);
    for (int link = 0; link < 20'000; ++link) {
        last = add_object_of(handles, u"data + 1", {last});
    }
    handles.keep_only({handle_text(u"list", last)});
    EXPECT_FALSE(first.expired());
    handles.keep_only({});
    EXPECT_TRUE(first.expired());
}

} // namespace
} // namespace pyforcalc::kernel
