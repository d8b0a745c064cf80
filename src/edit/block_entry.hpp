#pragma once

#include "codec/cell.hpp"
#include "office/document.hpp"

#include <stdexcept>

namespace pyforcalc::calc {

class Workbook;

// The document is as it was. The message is just the cause.
class EntryRefused : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// What a cell is given, as far as its number format depends on it.
enum class EntryKind : std::uint8_t { blank, text, formula, number, logical, date, datetime, time, duration };

// New contents for every cell of a block.
struct BlockEntry {
    Block block;
    AnyRows contents{};             // a number, text, or a formula's tokens; empty text leaves the cell empty
    std::vector<EntryKind> kinds{}; // by row
    std::vector<std::pair<Position, codec::CellError>> errors{}; // which `contents` can't hold
};

// Throws EntryRefused unless the whole block can be given new contents.
void check_editable(const Document& document, const Block& block);

// The parts of an entry, for a caller with an open Undo step of its own. Put entries without AutoCalculate.
void without_autocalculate(const Document& document, const std::function<void()>& work);
void put_entry(const Reference<XComponentContext>& context, const Document& document, const BlockEntry& entry,
               const std::function<void()>& after_formats);
void compute_entered(Workbook& workbook, std::span<const Block> blocks);

// Enters, computes and settles a checked block as one Undo step. If that fails, or `is_cancelled` holds at the end,
// it takes the step back and throws EntryRefused.
void enter_as_one_step(const Reference<XComponentContext>& context, Workbook& workbook, const BlockEntry& entry,
                       const OUString& title, const std::function<bool()>& is_cancelled);
// The same for several blocks, of which none is computed until all are entered. `finish` adds to the step before that.
void enter_as_one_step(const Reference<XComponentContext>& context, Workbook& workbook,
                       std::span<const BlockEntry> entries, const OUString& title, const std::function<void()>& finish,
                       const std::function<bool()>& is_cancelled);

} // namespace pyforcalc::calc
