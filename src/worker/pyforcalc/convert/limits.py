"""The limits on a result's size. The host checks them again, in src/kernel/result_limits.cpp."""

from pyforcalc.errors import Refusal


def check_cells_out(count: int, limit: int) -> None:
    if count > limit:
        raise Refusal(f"The result has more than {limit:,} cells, the limit on cells out")


def most_characters(cells_out: int) -> int:
    return max(32 * cells_out, 16_000_000)


def check_text_out(characters: int, cells_out: int) -> None:
    if characters > (limit := most_characters(cells_out)):
        raise Refusal(f"The result has more than {limit:,} characters, the limit that follows from that on cells out")
