#include "audit/canonical_json.hpp"

#include "environment/trust_digest.hpp"

#include <charconv>
#include <map>

#include <boost/locale/encoding_utf.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::audit {
namespace {

// As ECMAScript writes it: the shortest digits, with an exponent only below 1e-6 and from 1e21.
std::string canonical_number(double number) {
    if (!std::isfinite(number)) {
        throw std::invalid_argument("JSON has no NaN or infinity");
    }
    std::array<char, 32> buffer{};
    const std::string_view scientific(
        buffer.data(),
        std::to_chars(buffer.begin(), buffer.end(), std::abs(number), std::chars_format::scientific).ptr);
    const std::string mantissa(scientific.substr(0, scientific.find('e')));
    const int exponent = std::stoi(std::string(scientific.substr(mantissa.size() + 1)));
    const std::string sign = number < 0 ? "-" : "";
    if (exponent < -6 || exponent >= 21) {
        return sign + mantissa + (exponent < 0 ? "e" : "e+") + std::to_string(exponent);
    }
    std::string digits = mantissa;
    std::erase(digits, '.');
    if (exponent < 0) {
        return sign + "0." + std::string(-exponent - 1, '0') + digits;
    }
    const auto whole = static_cast<std::size_t>(exponent) + 1;
    return sign + (digits.size() > whole ? digits.insert(whole, ".") : digits.append(whole - digits.size(), '0'));
}

void append_canonical(std::string& text, const Json& value) {
    const char* separator = "";
    if (value.is_object()) {
        std::map<std::u16string, Json::const_iterator> by_code_units;
        for (auto member = value.begin(); member != value.end(); ++member) {
            by_code_units.emplace(boost::locale::conv::utf_to_utf<char16_t>(member.key()), member);
        }
        text += '{';
        for (const auto& [units, member] : by_code_units) {
            text.append(std::exchange(separator, ",")).append(Json(member.key()).dump()).append(":");
            append_canonical(text, *member);
        }
        text += '}';
    } else if (value.is_array()) {
        text += '[';
        for (const auto& item : value) {
            text += std::exchange(separator, ",");
            append_canonical(text, item);
        }
        text += ']';
    } else {
        // The library escapes just what the RFC does, and in the same way.
        text += value.is_number() ? canonical_number(value.get<double>()) : value.dump();
    }
}

} // namespace

Json parse_shallow(const std::string& text) {
    constexpr int deepest = 8;
    return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
        return depth <= deepest ? true : throw std::invalid_argument("it is nested too deeply");
    });
}

std::string canonical(const Json& value) {
    std::string text;
    append_canonical(text, value);
    return text;
}

std::string sha256_of(const Json& value) {
    return environment::digest_of_bytes(canonical(value));
}

} // namespace pyforcalc::audit
