#include "cli/trust.hpp"

#include "cli/installation.hpp"
#include "cli/text.hpp"
#include "environment/trust_lapse.hpp"
#include "environment/trust_store.hpp"

#include <algorithm>
#include <iostream>

#include <boost/algorithm/string/replace.hpp>

namespace pyforcalc::cli {
namespace {

environment::TrustStore users_trust_store() {
    return environment::TrustStore(Installation::find().user_profile());
}

environment::FileVersion version_to_trust(const std::string& book) {
    try {
        auto version = environment::FileVersion::of(book);
        if (!is_utf8(version.path.native())) {
            throw std::runtime_error("LibreOffice needs its path to be UTF-8. Rename it");
        }
        return version;
    } catch (const std::runtime_error& error) {
        throw BadInput("cannot trust " + book + ": " + error.what());
    }
}

} // namespace

Status add_trust(const std::vector<std::string>& books) {
    std::vector<environment::FileVersion> versions;
    std::ranges::transform(books, std::back_inserter(versions), version_to_trust);
    users_trust_store().change([&](environment::TrustStore::Entries& entries) {
        for (const auto& version : versions) {
            entries[version.path] = version.digest;
        }
    });
    return Status::success;
}

Status remove_trust(const std::vector<std::string>& books) {
    users_trust_store().change([&](environment::TrustStore::Entries& entries) {
        const auto listed = entries;
        for (const auto& book : books) {
            // The file may be gone by now, or have become a link.
            std::error_code ignored;
            const auto named = std::filesystem::absolute(book, ignored);
            const auto itself = std::filesystem::weakly_canonical(named.parent_path(), ignored) / named.filename();
            const auto real = std::filesystem::weakly_canonical(named, ignored);
            if (!listed.contains(named) && !listed.contains(itself) && !listed.contains(real)) {
                throw BadInput(book + " isn't in `pyforcalc trust list`. Trusted locations are in LibreOffice, under "
                                      "Tools > Options > Security > Macro Security.");
            }
            for (const auto& path : {named, itself, real}) {
                entries.erase(path);
            }
        }
    });
    return Status::success;
}

Status list_trust() {
    auto store = users_trust_store();
    store.refresh();
    if (const auto& fault = store.fault()) {
        throw std::runtime_error(*fault);
    }
    for (const auto& [path, digest] : store.entries()) {
        const auto cause = environment::cause_of_lapse({.path = path, .digest = digest});
        const auto line =
            cause.empty() ? "trusted  " + path.string() : "lapsed   " + path.string() + " (" + cause + ")";
        std::cout << printable(boost::replace_all_copy(line, "\n", "\\x0A")) << '\n';
    }
    return Status::success;
}

} // namespace pyforcalc::cli
