#include "office/watched_block.hpp"

#include "office/listeners.hpp"

namespace pyforcalc::calc {

WatchedBlock::WatchedBlock(const Document& document, const Block& block)
    : block_(block), cells_(as<css::util::XModifyBroadcaster>(document.range(block))),
      listener_(on_modified([changed = changed_] { *changed = true; })) {
    cells_->addModifyListener(listener_);
}

WatchedBlock::~WatchedBlock() {
    contain([&] { cells_->removeModifyListener(listener_); });
}

} // namespace pyforcalc::calc
