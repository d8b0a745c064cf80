"""The workbook, with its sheets and names."""

from __future__ import annotations

from typing import Any

from pyforcalc.book.area import Area, Block
from pyforcalc.book.known import Collection, Strict
from pyforcalc.book.link import BookError, Link
from pyforcalc.book.ranges import Range
from pyforcalc.book.sheet import Sheet
from pyforcalc.convert.xl import xl_value
from pyforcalc.wire.envelopes import Argument


class Sheets(Collection[Sheet]):
    def __init__(self, book: Book) -> None:
        self._book = book

    def _items(self) -> list[Sheet]:
        return list(self._book._sheets)

    def _index_for(self, before: Any, after: Any) -> int:
        if before is not None and after is not None:
            raise TypeError("Give before or after, not both")
        if (other := after if before is None else before) is None:
            return len(self)
        return (other if isinstance(other, Sheet) else self[other]).index - (before is not None)

    @property
    def active(self) -> Sheet:
        return self[self._book._link.ask("book")["active"]]

    def add(self, name: str | None = None, before: Any = None, after: Any = None) -> Sheet:
        book = self._book
        index, name = self._index_for(before, after), self._free_name("Sheet") if name is None else name
        book._link.ask("add_sheet", name=name, index=index)
        book._sheets.insert(index, sheet := Sheet(book._link, book, name, book._sheets[0]._edges))
        return sheet

    def __delitem__(self, key: Any) -> None:
        self[key].delete()


class Name(Strict):
    def __init__(self, book: Book, name: str) -> None:
        self._book = book
        self._name = name

    @property
    def name(self) -> str:
        return self._name

    @property
    def refers_to(self) -> str:
        return str(self._book._link.ask("names")[self._name])

    @refers_to.setter
    def refers_to(self, refers_to: Any) -> None:
        self._book.names.add(self._name, refers_to)

    @property
    def refers_to_range(self) -> Range:
        return self._book.range(self._name)

    def _range(self) -> Range | None:
        try:
            return self.refers_to_range
        except BookError:
            return None

    def delete(self) -> None:
        self._book._link.ask("delete_name", name=self._name)

    def __repr__(self) -> str:
        return f"<Name {self._name!r}>"


class Names(Collection[Name]):
    def __init__(self, book: Book) -> None:
        self._book = book

    def _items(self) -> list[Name]:
        return [Name(self._book, name) for name in self._book._link.ask("names")]

    def add(self, name: str, refers_to: Any) -> Name:
        text = refers_to.get_address(include_sheetname=True) if isinstance(refers_to, Area) else str(refers_to)
        self._book._link.ask("set_name", name=name, formula="=" + text.removeprefix("="))
        return self[name]


class Book(Strict):
    def __init__(self, link: Link) -> None:
        self._link = link
        found = link.ask("book")
        self._name = found["name"]
        self._sheets = [Sheet(link, self, sheet["name"], tuple(found["edges"])) for sheet in found["sheets"]]

    def _range_at(self, place: dict[str, Any]) -> Range:
        return self.sheets[place["sheet"]]._range(Block(*place["block"]))

    def __repr__(self) -> str:
        return f"<Book {self._name!r}>"

    @property
    def name(self) -> str:
        return str(self._name)

    @property
    def sheets(self) -> Sheets:
        return Sheets(self)

    @property
    def sheet_names(self) -> list[str]:
        return [sheet.name for sheet in self._sheets]

    @property
    def names(self) -> Names:
        return Names(self)

    @property
    def selection(self) -> Range:
        return self._range_at(self._link.ask("selection"))

    def range(self, address: str) -> Range:
        return self._range_at(self._link.ask("resolve", address=address))

    def __getitem__(self, key: Any) -> Sheet:
        return self.sheets[key]

    def _xl(self, reference: Any, headers: bool = False, tidy: bool = False) -> Any:
        text = reference.get_address(include_sheetname=True) if isinstance(reference, Area) else reference
        found, (cells,) = self._link.exchange("xl", None, {"reference": text})
        if not isinstance(cells, Argument):
            return cells  # an object that a cell holds
        name = text.removesuffix(found["tail"])
        return xl_value(found["role"].split("\t"), cells, self._link.null_date, name, found["tail"], headers, tidy)

    _xl.__qualname__ = "xl"
