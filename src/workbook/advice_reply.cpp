#include "workbook/advice_reply.hpp"

#include "codec/utf.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>
#include <span>

namespace pyforcalc::calc {
namespace {

constexpr std::size_t longest_advice_reply = 1'000'000;
constexpr std::size_t most_completions = 500;
constexpr std::size_t most_advised_names = 32;
constexpr std::size_t longest_advised_text = 1000;

std::span<const nlohmann::json> first_items(const nlohmann::json& list, std::size_t most) {
    const auto& items = list.get_ref<const nlohmann::json::array_t&>();
    return std::span(items).first(std::min(items.size(), most));
}

std::size_t offset_up_to(const nlohmann::json& number, std::size_t last) {
    if (!number.is_number_unsigned() || number.get<std::size_t>() > last) {
        throw std::out_of_range("a place outside the code");
    }
    return number.get<std::size_t>();
}

std::u16string line_to_show(const nlohmann::json& text) {
    auto line = codec::utf16_of(text.get_ref<const std::string&>());
    std::ranges::replace_if(line, [](char16_t unit) { return unit < u' '; }, u' ');
    return line.substr(0, longest_advised_text);
}

// It may be offered as a package to install, and is looked for as a file.
bool is_plain_module_name(std::string_view name) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return !name.empty() && name.size() <= 100 && name.find_first_not_of(allowed) == std::string_view::npos;
}

} // namespace

AdviceReply read_advice_reply(std::u16string_view reply, const CodeQuestion& question) {
    if (reply.size() > longest_advice_reply) {
        throw std::length_error("too long a reply");
    }
    const auto said = nlohmann::json::parse(codec::utf8_of(reply));
    AdviceReply read{.advice = {.question = question,
                                .replaced_from = offset_up_to(said.at("from"), question.caret),
                                .signature = line_to_show(said.at("signature")),
                                .parameter = line_to_show(said.at("parameter")),
                                .lacks_library = !said.at("has_jedi").get<bool>()}};
    auto& advice = read.advice;
    if (const auto& fault = said.at("fault"); !fault.is_null()) {
        const auto end = offset_up_to(fault.at(1), question.code.size());
        advice.fault = {.begin = offset_up_to(fault.at(0), end), .end = end, .message = line_to_show(fault.at(2))};
    }
    for (const auto& completion : first_items(said.at("completions"), most_completions)) {
        // It goes into the code, so it is never cut or mended.
        if (auto text = line_to_show(completion.at(0)); completion.at(0) == codec::utf8_of(text)) {
            advice.completions.push_back(
                {.text = std::move(text), .kind = line_to_show(completion.at(1)).substr(0, 24)});
        }
    }
    for (const auto& module : first_items(said.at("missing"), most_advised_names)) {
        if (auto name = module.get<std::string>(); is_plain_module_name(name)) {
            advice.missing_modules.push_back(std::move(name));
        }
    }
    for (const auto& reference : first_items(said.at("references"), most_advised_names)) {
        read.references.push_back(codec::utf8_of(line_to_show(reference)));
    }
    return read;
}

} // namespace pyforcalc::calc
