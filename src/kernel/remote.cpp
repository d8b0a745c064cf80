#include "kernel/remote.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace pyforcalc::kernel {
namespace {

// In ASCII, so that the remote locale doesn't matter.
std::string python_literal(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string literal = "'";
    for (const char letter : bytes) {
        if (const auto byte = static_cast<unsigned char>(letter);
            byte < ' ' || byte > '~' || letter == '\'' || letter == '\\') {
            literal += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        } else {
            literal += letter;
        }
    }
    return literal + "'";
}

std::string module_source(const std::filesystem::path& file) {
    const std::ifstream stream(file, std::ios::binary);
    std::ostringstream source;
    if (!(source << stream.rdbuf())) {
        throw std::runtime_error("Cannot read " + file.string());
    }
    return source.str();
}

} // namespace

std::vector<std::string> reading_lines(std::vector<std::string> command) {
    command.insert(command.end(), {"-q", "-i"});
    return command;
}

std::string worker_as_line(const std::filesystem::path& package) {
    // `__init__` comes first because it refuses an old Python. The current folder must supply no module.
    std::string line = "import sys; sys.path[:] = filter(None, sys.path); (lambda sources, names: ("
                       "eval(compile(sources['pyforcalc/__init__.py'], 'pyforcalc', 'exec'), {}), "
                       "eval(compile(sources['pyforcalc/remote.py'], 'pyforcalc', 'exec'), names), "
                       "names['serve'](sources)))({";
    const auto folder = package / "worker";
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
        if (file.path().extension() == ".py") {
            line += python_literal(file.path().lexically_relative(folder).string()) + ": b" +
                    python_literal(module_source(file)) + ", ";
        }
    }
    return line + "}, {'__name__': 'pyforcalc.remote'})\n";
}

} // namespace pyforcalc::kernel
