#pragma once

#include "chat/tools/tool.hpp"

#include <filesystem>

namespace pyforcalc::chat {

// The file that save_workbook is to write.
struct SaveTarget {
    std::filesystem::path file; // absolute, with no links
    std::string extension;      // in lower case
    rtl::OUString filter{};     // LibreOffice's name for the format
    bool is_own = false;        // the workbook's

    // Throws, with just the cause, if the call may not write it.
    static SaveTarget of(const ToolCall& call);
};

} // namespace pyforcalc::chat
