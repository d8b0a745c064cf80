"""The names of the initialization script's functions, so that the host knows them in formulas."""

from pyforcalc.run.functions import function_names


def answer(request: str) -> str:
    return " ".join(function_names())
