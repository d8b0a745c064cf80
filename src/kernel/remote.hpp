#pragma once

// The host's side of a Python that a command reaches, and that has none of our files. See the worker's remote.py.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::kernel {

// No signal crosses the stream, so this frame stands for one.
inline constexpr std::string_view interrupt_frame{"PYFC\1\0\x0b\0\0\0\0\0\0\0\0\0", 16};

// Makes the command's Python run each line of its input. The added words mean the same with or without a shell.
std::vector<std::string> reading_lines(std::vector<std::string> command);

// One line of Python that holds the worker of the extension unpacked at `package`, and runs it.
std::string worker_as_line(const std::filesystem::path& package);

} // namespace pyforcalc::kernel
