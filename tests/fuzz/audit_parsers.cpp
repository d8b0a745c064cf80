// Records, and the canonical JSON in them.

#include "audit/canonical_json.cpp"
#include "audit/compare.cpp"
#include "audit/comparison_text.cpp"
#include "audit/record.cpp"
#include "fuzz/parser.hpp"

namespace pyforcalc::fuzz {
namespace {

// Past the hashes, which no fuzzer would match.
const Parser record_cells("record_cells",
                          {R"({"address":"S.A1","result":[[1e21,"é"],[{"date":"x"},null]]})"
                           "\n"
                           R"({"address":"'a.b'.XFD9","error":"","result":[[-0.1]]})"},
                          [](std::string_view bytes) {
                              audit::Record record;
                              allowing<audit::CorruptRecord>([&] {
                                  audit::read_part({{"cells", std::string(bytes)}}, "cells",
                                                   [&](const auto& text) { record.cells = audit::cells_in(text); });
                              });
                              auto other = record;
                              other.sha256 = "other";
                              for (const auto& cell : other.cells) {
                                  const auto text = audit::canonical(cell.result);
                                  expect(audit::canonical(audit::parse_shallow(text)) == text);
                              }
                              expect(audit::compare(record, other, {}).at("verdict") == "EQUIVALENT");
                              audit::comparison_text(audit::compare(record, {}, {}));
                          });

} // namespace
} // namespace pyforcalc::fuzz
