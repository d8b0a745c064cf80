"""Drives a real headless LibreOffice that has the real .oxt installed in a throwaway profile."""

from .book import DIV0, NA, NAME, NULL, NUM, REF, VALUE, Book, CellError, py, quoted
from .office import Office, create_profile
from .paths import BUILD, CHECKOUT, OXT, interpreter
from .processes import descendants, is_running, wait_for_end, wait_until
from .structs import properties, uno_date

__all__ = [
    "BUILD",
    "CHECKOUT",
    "DIV0",
    "NA",
    "NAME",
    "NULL",
    "NUM",
    "OXT",
    "REF",
    "VALUE",
    "Book",
    "CellError",
    "Office",
    "create_profile",
    "descendants",
    "interpreter",
    "is_running",
    "properties",
    "py",
    "quoted",
    "uno_date",
    "wait_for_end",
    "wait_until",
]
