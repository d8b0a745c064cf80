#include "environment/interpreter.hpp"

#include <cstdlib>
#include <fstream>

#include <gtest/gtest.h>

namespace pyforcalc::environment {
namespace {

namespace fs = std::filesystem;

// Lays out Python installations as their installers do. None of them is ever started.
class ChooseInterpreter : public testing::Test {
protected:
    void SetUp() override {
        std::string pattern = fs::temp_directory_path() / "pyforcalc interpreter-XXXXXX";
        ASSERT_NE(mkdtemp(pattern.data()), nullptr);
        root_ = fs::canonical(pattern);
        search_.home = root_ / "home";
    }
    void TearDown() override { fs::remove_all(root_); }

    fs::path file(const fs::path& name, const std::string& text = "") const {
        fs::create_directories((root_ / name).parent_path());
        std::ofstream(root_ / name) << text;
        return root_ / name;
    }
    fs::path program(const fs::path& name, const std::string& text = "") const {
        fs::permissions(file(name, text), fs::perms::owner_all);
        return root_ / name;
    }
    fs::path install(const fs::path& prefix, const std::string& version) const {
        program(prefix / "bin" / ("python" + version));
        file(prefix / "lib" / ("python" + version) / "os.py");
        fs::create_symlink("python" + version, root_ / prefix / "bin/python3");
        return root_ / prefix / "bin/python3";
    }
    fs::path venv(const fs::path& folder, const fs::path& base, const std::string& sees_base = "false") const {
        file(folder / "pyvenv.cfg",
             "home = " + base.parent_path().string() + "\ninclude-system-site-packages = " + sees_base + "\n");
        fs::create_directories(root_ / folder / "bin");
        fs::create_symlink(base, root_ / folder / "bin/python3");
        fs::create_symlink("python3", root_ / folder / "bin/python");
        return root_ / folder / "bin/python3";
    }
    void add_numpy(const fs::path& prefix, const std::string& version) const {
        file(prefix / "lib" / ("python" + version) / "site-packages/numpy/__init__.py");
    }
    void look_in(std::initializer_list<const char*> folders) {
        search_.folders.clear();
        for (const char* folder : folders) {
            search_.folders.push_back(root_ / folder);
        }
    }
    fs::path chosen(const std::string& setting = "") const {
        return choose_interpreter(setting, search_).command.at(0);
    }
    void expect_refusal(const std::string& setting, const std::string& words) const {
        try {
            ADD_FAILURE() << "chose " << chosen(setting) << " for " << setting;
        } catch (const NoInterpreter& error) {
            EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
        }
    }

    fs::path root_;
    InterpreterSearch search_;
};

TEST_F(ChooseInterpreter, ListsEachUsablePythonOnce) {
    const auto base = install("a", "3.11");
    add_numpy("a", "3.11");
    install("old", "3.8");
    const auto made_from_it = venv("env", base);
    fs::create_directory_symlink(root_ / "a/bin", root_ / "link");
    look_in({"old/bin", "env/bin", "a/bin", "link"});
    const auto found = list_interpreters(search_);
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[0].program, made_from_it.string());
    EXPECT_EQ(found[0].description, "Python 3.11");
    EXPECT_EQ(found[1].program, base.string());
    EXPECT_EQ(found[1].description, "Python 3.11, with numpy");
}

TEST_F(ChooseInterpreter, VariableBeatsSettingBeatsSearch) {
    const auto found = install("a", "3.11");
    const auto set = install("b", "3.11");
    const auto overriding = install("c", "3.11");
    look_in({"a/bin"});
    EXPECT_EQ(chosen("  "), found);
    EXPECT_EQ(chosen(set), set);
    search_.override_value = overriding;
    EXPECT_EQ(chosen(set), overriding);
    EXPECT_EQ(choose_interpreter(set, search_).reason, "PYFORCALC_PYTHON names it");
}

TEST_F(ChooseInterpreter, TakesAPathAsPeoplePasteIt) {
    const auto python = venv("home/my env", install("usr", "3.11"));
    look_in({"home/my env/bin"});
    for (const char* pasted : {"~/my env", " \"~/my env/\"\n", "'~/my env/bin'", "“~/my env/bin/python3”", "python3"}) {
        EXPECT_EQ(chosen(pasted), python) << pasted;
    }
}

TEST_F(ChooseInterpreter, AWrongChoiceNeverFallsBack) {
    install("usr", "3.11");
    look_in({"usr/bin"});
    expect_refusal(root_ / "absent", "doesn't exist");
    expect_refusal(root_, "has no bin/python");
    expect_refusal(file("notes.txt"), "isn't executable");
    expect_refusal("python4", "no such program");
    expect_refusal("usr/bin/python3", "isn't a full path");
    expect_refusal(install("old", "3.8"), "is Python 3.8");
    expect_refusal(venv("orphan", root_ / "gone/bin/python3"), "link to a file that is gone");
    expect_refusal(root_ / "orphan", "was made from is gone");
    search_.override_value = "/absent";
    expect_refusal(root_ / "usr", "PYFORCALC_PYTHON is \"/absent\"");
}

TEST_F(ChooseInterpreter, ACommandHasQuotesButNoShell) {
    using Words = std::vector<std::string>;
    const std::string ssh = program("home/my bin/ssh");
    look_in({"home/my bin"});
    const auto words = [&](const std::string& setting) { return choose_interpreter(setting, search_).command; };
    EXPECT_EQ(words(R"(ssh  -o 'A B' "c \"d\" \e" f\ g '' $HOME;*)"),
              (Words{ssh, "-o", "A B", R"(c "d" \e)", "f g", "", "$HOME;*"}));
    for (const char* pasted : {"ssh host", "'ssh host'", "“ssh host”", R"("~/my bin/ssh" "host")"}) {
        EXPECT_EQ(words(pasted), (Words{ssh, "host"})) << pasted;
    }
    const std::string path = program("home/my bin/ssh it's");
    EXPECT_EQ(words(path), Words{path});
    expect_refusal("ssh 'host", "leaves a quote open");
    expect_refusal("absent host", "first word is no program");
}

TEST_F(ChooseInterpreter, PrefersTheFirstWithNumpy) {
    const auto first = install("a", "3.12");
    const auto second = install("b", "3.9");
    look_in({"a/bin", "b/bin"});
    EXPECT_EQ(chosen(), first);
    add_numpy("b", "3.9");
    EXPECT_EQ(chosen(), second);
    add_numpy("home/.local", "3.11");
    EXPECT_EQ(chosen(), second);
    add_numpy("home/.local", "3.12");
    EXPECT_EQ(chosen(), first);
}

TEST_F(ChooseInterpreter, DebiansNumpyCountsOnlyForTheVersionItWasBuiltFor) {
    const auto other = install("a", "3.12");
    const auto debian = install("usr", "3.11");
    look_in({"a/bin", "usr/bin"});
    file("usr/lib/python3/dist-packages/numpy/core/_multiarray_umath.cpython-310-x86_64-linux-gnu.so");
    EXPECT_EQ(chosen(), other);
    file("usr/lib/python3/dist-packages/numpy/core/_multiarray_umath.cpython-311-x86_64-linux-gnu.so");
    EXPECT_EQ(chosen(), debian);
}

TEST_F(ChooseInterpreter, SeesWhatPipPutInUsrLocal) {
    install("a", "3.12");
    const auto debian = install("usr", "3.11");
    file("usr/local/lib/python3.11/dist-packages/numpy/__init__.py");
    look_in({"a/bin", "usr/bin"});
    EXPECT_EQ(chosen(), debian);
}

TEST_F(ChooseInterpreter, AVenvSeesItsBaseOnlyWhenItSaysSo) {
    const auto base = install("usr", "3.11");
    add_numpy("usr", "3.11");
    const auto closed = venv("closed", base);
    const auto open = venv("open", base, "true");
    look_in({"closed/bin", "open/bin"});
    EXPECT_EQ(chosen(), open);
    add_numpy("closed", "3.11");
    EXPECT_EQ(chosen(), closed);
}

TEST_F(ChooseInterpreter, LooksThroughPyenvShims) {
    const auto shim = program("pyenv/shims/python3", "#!/bin/sh\nexport PYENV_ROOT=x\n");
    const auto older = install("pyenv/versions/3.12.9", "3.12");
    const auto newer = install("pyenv/versions/3.12.10", "3.12");
    const auto system = install("usr", "3.11");
    look_in({"pyenv/shims", "usr/bin"});
    EXPECT_EQ(chosen(), system);
    file("pyenv/version", "3.12\n");
    EXPECT_EQ(chosen(), newer);
    EXPECT_EQ(chosen(shim), newer);
    search_.pyenv_version = "3.7.1:3.12.9";
    EXPECT_EQ(chosen(), older);
    search_.pyenv_version = "system";
    EXPECT_EQ(chosen(), system);
}

TEST_F(ChooseInterpreter, SkipsOldAndBundledPythonsAndSaysWhatToInstall) {
    install("old", "3.8");
    add_numpy("old", "3.8");
    program("office/program/python");
    program("office/program/soffice.bin");
    look_in({"office/program", "old/bin"});
    expect_refusal("", "apt install python3");
    expect_refusal("", "is 3.8");
    const auto numbered = program("old/bin/python3.12");
    EXPECT_EQ(chosen(), numbered);
}

TEST_F(ChooseInterpreter, AWrapperScriptIsTheLastResort) {
    const auto wrapper = program("a/bin/python3", "#!/bin/sh\n");
    const auto copy = program("b/bin/python3");
    file("b/lib/python3.10/os.py");
    look_in({"a/bin"});
    EXPECT_EQ(chosen(), wrapper);
    look_in({"a/bin", "b/bin"});
    EXPECT_EQ(chosen(), copy);
}

} // namespace
} // namespace pyforcalc::environment
