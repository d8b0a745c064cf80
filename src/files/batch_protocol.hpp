#pragma once

// What the command and its private office agree on. No UNO here: the command includes this too.
//
// They exchange one JSON object a line. The office starts with {"result": {}}. It then answers each request with any
// number of {"progress": CALLS} and {"note": TEXT}, and one {"result": {...}} or {"error": TEXT}.
//
//   {"do": "security"}                       -> {"macros_disabled"}
//   {"do": "open", "url", "trust", "runs_code"}
//                                            -> {"sheets": [NAME]}     the last two are optional; closes the one before
//   {"do": "stand_in", "url"}                -> {}     the workbook takes that name and folder
//   {"do": "recalculate"}                    -> {"failures": [{"address", "message", "traceback"}],
//                                                "notes": [{"address", "text"}]}
//   {"do": "settle"}                         -> the same, and "sheets"     computes only what edits have changed
//   {"do": "fill", "entries", "trust"}       -> {}     runs no code. An entry is {"sheet", "rows"} or {"cell",
//   "value"},
//                                                      and a value a number, a boolean, text or {"date": ISO}
//   {"do": "snapshot"}                       -> {"limits", "versions", "script", "cells"}     for a record
//   {"do": "packages"}                       -> {"listed": [REQUIREMENT], "trusted", "workbook"}
//   {"do": "check"}                          -> the report of `pyforcalc check --json`
//   {"do": "save", "url", "filter", "base"}  -> {}     links are made relative to the URL `base`
//   {"do": "copy", "url", "kind", "base"}    -> {"notes": [TEXT]}     `kind` is "excel" or "values"
//   {"do": "save_csv" or "save_json", "url", "sheet", "range"}
//                                            -> {}     the last two are optional; `sheet` is a position
//   {"do": "script", "code", "trust"}        -> {"error", "traceback", "output", "notes": [TEXT]}
//   {"do": "export_code"}                    -> {"text"}
//   {"do": "import_code", "path", "force"}   -> {"changed", "conflicts", "misfits", "notes"}     runs no code
//   {"do": "hand_over"}                      -> {}     from here on the channel is the calling service's
namespace pyforcalc::calc::batch_protocol {

inline constexpr const char* service = "org.pyforcalc.Batch";

// The bootstrap variable that holds the socket's descriptor. Without it the service does nothing.
inline constexpr const char* channel_variable = "PYFORCALC_CHANNEL";

} // namespace pyforcalc::calc::batch_protocol
