#include "engine/code_reader.hpp"

namespace pyforcalc::engine {

const kernel::CodeNames* CodeReader::names_of(const std::u16string& code) {
    if (const auto known = names_.find(id_of_code(code)); known != names_.end()) {
        return &known->second;
    }
    // A request would end the call that is in the background.
    if (parts_.background.is_busy() || fault_) {
        return nullptr;
    }
    const auto reply = parts_.runner.ask({.service = u"names", .text = code}).result;
    if (auto names = kernel::CodeNames::parse(reply)) {
        return &names_.emplace(id_of_code(code), std::move(*names)).first->second;
    }
    const auto* failure = std::get_if<codec::Failure>(&reply);
    fault_ = failure != nullptr ? *failure : codec::Failure{.message = "Python could not read the code"};
    parts_.saved.note_failure(*fault_);
    return nullptr;
}

void CodeReader::follow_script() {
    constexpr std::size_t most_codes = 20'000;
    if (auto script = parts_.runner.initialization_script(); script != script_ || names_.size() > most_codes) {
        script_ = std::move(script);
        names_.clear();
    }
}

} // namespace pyforcalc::engine
