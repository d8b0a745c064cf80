import pytest
from find_contracts import contracted_in


def test_names_and_lines():
    source = """namespace a::b {
namespace {
int helper() {
    return '}'; // PYFORCALC_ENSURES(true)
}
} // namespace
std::optional<int> Thing::get(int first,
                              Shape second = {}) const try {
    PYFORCALC_REQUIRES(first > 0);
}
PYFORCALC_THROWS()
void plain() {}
void long_contract() {
    PYFORCALC_REQUIRES(
        true);
}
void only_throws() try {
}
PYFORCALC_THROWS(Error)
}
"""
    assert contracted_in(source) == {
        "a::b::Thing::get": (7, 11, True),
        "a::b::long_contract": (13, 16, False),
        "a::b::only_throws": (17, 19, True),
    }


@pytest.mark.parametrize(
    "start",
    [
        "namespace {\nint f() {",
        "static int f() {",
        "template <typename T>\nT f() {",
        "class C {\npublic:\n    int f() {",
    ],
)
def test_a_contract_out_of_reach_is_refused(start):
    with pytest.raises(ValueError, match="no harness reaches"):
        contracted_in(start + "\n    PYFORCALC_REQUIRES(true);\n}\n")
