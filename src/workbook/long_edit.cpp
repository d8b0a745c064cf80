#include "workbook/long_edit.hpp"

#include <set>

namespace pyforcalc::calc {
namespace {

// Never destroyed: an Undo step may let go of its edit as the office ends.
std::multiset<const XInterface*>& documents_in_long_edits() {
    static auto* const documents = new std::multiset<const XInterface*>;
    return *documents;
}

} // namespace

std::shared_ptr<void> begin_long_edit(const Document& document) {
    const auto entry = documents_in_long_edits().insert(document.model().get());
    return {nullptr, [entry](void*) { documents_in_long_edits().erase(entry); }};
}

bool is_in_long_edit(const Document& document) {
    return documents_in_long_edits().contains(document.model().get());
}

} // namespace pyforcalc::calc
