// The parsers of src/codec, src/environment, src/kernel, src/platform and src/cli. Sources are included, to reach their
// private functions.

#include "cli/installation.cpp"
#include "cli/python_facts.cpp"
#include "cli/text.cpp"
#include "cli/user_settings.cpp"
#include "codec/frame.hpp"
#include "environment/command_words.cpp"
#include "environment/interpreter.cpp"
#include "environment/interpreter_layout.cpp"
#include "environment/trust_store.cpp"
#include "fuzz/parser.hpp"
#include "kernel/handle_text.cpp"
#include "kernel/result_limits.cpp"
#include "kernel/settings.cpp"
#include "platform/descriptor.cpp"
#include "platform/files.cpp"
#include "platform/process_tree.cpp"
#include "platform/sandbox.cpp"
#include "platform/supervisor/options.cpp"
#include "platform/supervisor/watchdog.cpp"
#include "platform/system.cpp"

namespace pyforcalc::fuzz {
namespace {

using namespace std::string_literals;

// A reply for each envelope that one can hold.
std::vector<std::string> sample_replies() {
    using namespace codec;
    const auto text = Grid::of_one(Cell::of_text(u"ab"));
    const DataFrame table{text, Grid::of_one(Cell::of_number(1.5, CellType::date))};
    const Image image{ImageFormat::png, 1, 1, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1"s};
    std::vector<std::string> samples;
    const auto add = [&](auto pack, const auto&... arguments) {
        auto frame = begin_frame(FrameType::reply);
        frame.array(std::array<std::uint64_t, 2>{});
        pack(frame, arguments...);
        end_frame(frame);
        const auto bytes = frame.joined();
        samples.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    add(pack_nested_grid, text);
    add(pack_split_grid, text);
    add(pack_dataframe, table, WirePolicy{BinaryMode::always});
    add(pack_dataframe, table, WirePolicy{BinaryMode::never});
    add(pack_image, image);
    return samples;
}

void take_reply(codec::ByteView payload) {
    const auto result = codec::unpack_reply(payload).result;
    allowing<kernel::Refusal>([&] {
        kernel::check_result(result, {.cells_out = 10'000});
        std::size_t cells = 0;
        codec::for_each_shown(result, [&](std::uint32_t row, std::uint32_t column, const codec::Cell&) {
            expect(codec::shown_kind(result, row, column) < codec::Kind::mixed);
            ++cells;
        });
        expect(cells == codec::shown_shape(result).cells());
    });
}

const Parser frame("frame", sample_replies(), [](std::string_view bytes) {
    const auto all = std::as_bytes(std::span(bytes));
    allowing<codec::WireError>([&] { codec::unpack_hello(codec::payload_of(all, codec::FrameType::hello)); });
    allowing<codec::WireError>([&] { codec::payload_of(all, codec::FrameType::reply); });
    // Whatever the header says: few mutations keep its length right.
    allowing<codec::WireError>([&] { take_reply(all.subspan(std::min(all.size(), codec::frame_header_size))); });
});

const Parser
    svg("svg",
        {R"x(<svg xmlns:x="y"><style>a{fill:url( '#b')}/* c */</style><use x:href="#a" style="src"/></svg>)x",
         R"(<!DOCTYPE svg><svg><image href="data:image/png;base64, iVBORw0KGg"/><set attributeName="x"/></svg>)"},
        [](std::string_view bytes) { expect(codec::svg_fault(bytes) != ""); });

const Parser handle("handle_text", {"label"}, [](std::string_view bytes) {
    const auto label = units_of(bytes);
    const codec::HandleId id{std::hash<std::string_view>{}(bytes), bytes.size()};
    const auto text = kernel::handle_text(label, id);
    expect(kernel::handle_id_in(text) == id);
    kernel::handle_id_in(text + label);
});

const Parser words("command_words", {R"(ssh "a \" b" 'c d' e\ f)", "“/usr/bin/python3”"}, [](std::string_view bytes) {
    environment::split_command(bytes);
    const std::string word(bytes);
    expect(environment::without_pasted_quotes(word).size() <= word.size());
    expect(environment::split_command(cli::shell_word(word)) == std::vector{word});
});

const Parser trust("trust_store",
                   {R"({"version":1,"workbooks":[{"path":"/a","sha256":")" + std::string(64, 'a') + "\"}]}"},
                   [](std::string_view bytes) {
                       std::istringstream text{std::string(bytes)};
                       environment::TrustStore::Entries entries;
                       allowing<std::runtime_error>([&] { entries = environment::parse_trust(text); });
                       std::istringstream written(environment::format_trust(entries));
                       expect(environment::parse_trust(written) == entries);
                   });

const Parser layout("interpreter_layout",
                    {"home = bin\nversion = 3.11.2\ninclude-system-site-packages = true\n", "3.12:system", "python3.9"},
                    [](std::string_view bytes) {
                        const auto folder = file_holding("venv/pyvenv.cfg", bytes).parent_path();
                        file_holding("venv/version", bytes);
                        environment::has_numpy(folder / "bin/python", folder);
                        environment::pyenv_target(folder / "shims/python", "");
                        environment::version_in_name(bytes);
                    });

const Parser timeout("timeout_variable", {"1.5e3"}, [](std::string_view bytes) {
    ::setenv("PYFORCALC_TIMEOUT", std::string(bytes.substr(0, 64)).c_str(), 1);
    allowing<kernel::Refusal>([] {
        const auto seconds = kernel::effective_limits({}).timeout_seconds;
        expect(seconds > 0 && seconds < 1e8);
    });
});

const Parser options("supervisor_options",
                     {"--folder\0a\0--read\0b\0--scratch\0c\0--scratch-bytes\0001\0--landlock\0003\0009\0python"s},
                     [](std::string_view bytes) {
                         std::string text(bytes);
                         std::vector<char*> line;
                         for (std::size_t start = 0; start < text.size(); start += std::strlen(&text[start]) + 1) {
                             line.push_back(&text[start]);
                         }
                         allowing<std::logic_error>(
                             [&] { expect(*platform::SupervisorOptions::parse(line).command != nullptr); });
                     });

const Parser process("process_files", {"12 (a) b) S 7 1", "RssAnon:\t 12 kB\n"}, [](std::string_view bytes) {
    platform::parent_of(file_holding("process/stat", bytes).parent_path());
    platform::number_after(std::string(bytes), "RssAnon:");
});

const Parser terminal("terminal_text", {"a\x1b[0m é\n\xF0\x9F\x90\x8D"}, [](std::string_view bytes) {
    const auto shown = cli::printable(bytes);
    expect(cli::is_utf8(shown) && cli::printable(shown) == shown && shown.find('\x1b') == std::string::npos);
    expect(cli::is_utf8(bytes) || shown != bytes);
});

const Parser url("file_url", {"/a b/%41"}, [](std::string_view bytes) {
    cli::percent_decoded(std::string(bytes));
    expect(cli::percent_decoded(cli::file_url(bytes)) == "file://" + std::string(bytes));
});

const Parser facts("python_facts",
                   {std::string(cli::facts_marker) + R"({"version":"3","supported":true,"prefix":"/","kind":"venv",)"
                                                     R"("packages":[{"name":"a","version":"1","error":""}]})"},
                   [](std::string_view bytes) {
                       allowing<std::runtime_error>([&] { cli::facts_in(std::string(bytes), "python"); });
                   });

const Parser
    settings("user_settings",
             {R"(<a><item oor:path="/org.pyforcalc.Settings/Python"><prop oor:name="Interpreter"><value>b</value>)"
              R"(</prop></item><item oor:path="/org.openoffice.Office.Common/Security/Scripting">)"
              R"x(<prop oor:name="SecureURL">$(user)</prop><prop/></item></a>)x"},
             [](std::string_view bytes) {
                 const auto profile = file_holding("user/registrymodifications.xcu", bytes).parent_path();
                 allowing<std::runtime_error>([&] { cli::UserSettings::read(profile); });
             });

} // namespace
} // namespace pyforcalc::fuzz
