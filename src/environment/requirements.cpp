#include "environment/requirements.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>

namespace pyforcalc::environment {
namespace {

constexpr std::size_t longest_requirement = 100;

// An index takes these spellings for one name. Without dots, no installer can take it for a file's, such as "a.whl".
std::string canonical_name(const std::string& name) {
    static const std::regex separators("[-_.]+");
    return std::regex_replace(name, separators, "-");
}

std::string quoted_for_message(std::string_view text) {
    std::string shown(text.substr(0, longest_requirement));
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    return '"' + shown + (text.size() > shown.size() ? "...\"" : "\"");
}

} // namespace

std::string checked_requirement(std::string_view text) {
    if (text.size() > longest_requirement) {
        throw BadRequirements(quoted_for_message(text) + " is longer than " + std::to_string(longest_requirement) +
                              " characters");
    }
    static const std::regex grammar = [] {
        const std::string release = R"((?:\d+!)?\d+(?:\.\d+)*)";
        const std::string version = release + R"((?:(?:a|b|rc)\d+)?(?:\.post\d+)?(?:\.dev\d+)?)";
        const std::string clause = " *(?:[=!]= *" + release + R"(\.\*|[=!]= *)" + version + R"(\+[a-z0-9]+|)" +
                                   "(?:[=!~<>]=|[<>]) *" + version + ") *";
        return std::regex(" *([a-z0-9](?:[-_.a-z0-9]*[a-z0-9])?) *(" + clause + "(?:," + clause + ")*)?");
    }();
    const auto lower = boost::to_lower_copy(std::string(text), std::locale::classic());
    std::smatch parts;
    if (!std::regex_match(lower, parts, grammar)) {
        throw BadRequirements(quoted_for_message(text) +
                              " isn't just a name and versions, like \"pandas>=2\". URLs, paths, options, extras and "
                              "markers aren't accepted");
    }
    auto versions = parts.str(2);
    std::erase(versions, ' ');
    return canonical_name(parts.str(1)) + versions;
}

std::string name_in(const std::string& requirement) {
    return requirement.substr(0, requirement.find_first_of("=!~<>"));
}

std::string package_for_module(std::string_view module) {
    static const std::map<std::string_view, std::string_view> named_otherwise{{"Bio", "biopython"},
                                                                              {"Crypto", "pycryptodome"},
                                                                              {"MySQLdb", "mysqlclient"},
                                                                              {"OpenSSL", "pyopenssl"},
                                                                              {"PIL", "pillow"},
                                                                              {"attr", "attrs"},
                                                                              {"bs4", "beautifulsoup4"},
                                                                              {"cv2", "opencv-python-headless"},
                                                                              {"dateutil", "python-dateutil"},
                                                                              {"docx", "python-docx"},
                                                                              {"dotenv", "python-dotenv"},
                                                                              {"fitz", "pymupdf"},
                                                                              {"git", "gitpython"},
                                                                              {"google.protobuf", "protobuf"},
                                                                              {"imblearn", "imbalanced-learn"},
                                                                              {"jwt", "pyjwt"},
                                                                              {"mpl_toolkits", "matplotlib"},
                                                                              {"mysql", "mysql-connector-python"},
                                                                              {"odf", "odfpy"},
                                                                              {"pdfminer", "pdfminer-six"},
                                                                              {"pkg_resources", "setuptools"},
                                                                              {"pptx", "python-pptx"},
                                                                              {"psycopg2", "psycopg2-binary"},
                                                                              {"pylab", "matplotlib"},
                                                                              {"pypfopt", "pyportfolioopt"},
                                                                              {"pywt", "pywavelets"},
                                                                              {"serial", "pyserial"},
                                                                              {"skimage", "scikit-image"},
                                                                              {"sklearn", "scikit-learn"},
                                                                              {"skopt", "scikit-optimize"},
                                                                              {"slugify", "python-slugify"},
                                                                              {"stdnum", "python-stdnum"},
                                                                              {"umap", "umap-learn"},
                                                                              {"yaml", "pyyaml"},
                                                                              {"z3", "z3-solver"}};
    // Parts of other Pythons or of the office, and names that many packages share. An index has something else there.
    static const std::set<std::string_view> of_no_package{
        "azure",     "com",    "distutils", "ensurepip", "excel",     "google", "imp",      "msvcrt",
        "pyforcalc", "turtle", "tkinter",   "uno",       "unohelper", "venv",   "winsound", "winreg"};
    if (const auto found = named_otherwise.find(module); found != named_otherwise.end()) {
        return std::string(found->second);
    }
    // Python names a module with a dot only if it has found the package.
    if (module.find('.') != std::string_view::npos || of_no_package.contains(module)) {
        return "";
    }
    try {
        return name_in(checked_requirement(module));
    } catch (const BadRequirements&) {
        return "";
    }
}

} // namespace pyforcalc::environment
