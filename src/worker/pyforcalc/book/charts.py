"""Calc's own charts."""

from __future__ import annotations

from typing import Any

from pyforcalc.book.area import UNITS_PER_POINT, Area
from pyforcalc.book.known import Collection, Strict, choose
from pyforcalc.book.link import BookError
from pyforcalc.book.tables import listed
from pyforcalc.notes import note

_STACKED = {"Stacked": True}
_FULL = {"Percent": True}
# The more particular type comes later.
_TYPES: dict[str, dict[str, object]] = {
    "column_clustered": {"kind": "Bar"},
    "column_stacked": {"kind": "Bar", **_STACKED},
    "column_stacked_100": {"kind": "Bar", **_FULL},
    "bar_clustered": {"kind": "Bar", "Vertical": True},
    "bar_stacked": {"kind": "Bar", "Vertical": True, **_STACKED},
    "bar_stacked_100": {"kind": "Bar", "Vertical": True, **_FULL},
    "line": {"kind": "Line", "markers": False},
    "line_markers": {"kind": "Line", "markers": True},
    "area": {"kind": "Area"},
    "area_stacked": {"kind": "Area", **_STACKED},
    "pie": {"kind": "Pie"},
    "doughnut": {"kind": "Donut"},
    "xy_scatter": {"kind": "XY", "Lines": False, "markers": True},
    "xy_scatter_lines": {"kind": "XY", "Lines": True, "markers": True},
    "radar": {"kind": "Net"},
}
_SHORT_NAMES = {"column": "column_clustered", "bar": "bar_clustered", "scatter": "xy_scatter"}
_LABELS = {"value": 1, "percent": 2}
_ROUND = ("Pie", "Donut")


def _setting(key: str) -> Any:
    return property(lambda chart: chart._settings.get(key), lambda chart, value: chart._change(**{key: value}))


class Chart(Strict):
    """Calc is slow to change a chart and can't undo that. So a new one is drawn late, and anew after a change."""

    name = _setting("name")
    title = _setting("title")
    x_title = _setting("x_title")
    y_title = _setting("y_title")
    legend = _setting("legend")
    labels = _setting("labels")
    header = _setting("header")
    trendline = _setting("trendline")
    y_min = _setting("y_min")
    y_max = _setting("y_max")
    chart_type = _setting("chart_type")
    anchor = _setting("anchor")
    left = _setting("left")
    top = _setting("top")
    width = _setting("width")
    height = _setting("height")

    def __init__(self, sheet: Any, is_new: bool) -> None:
        self._sheet = sheet
        self._is_new = is_new
        self._id: str | None = None
        self._settings: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"<Chart {self.name!r}>"

    @property
    def source(self) -> list[Any]:
        return list(self._settings.get("source", ()))

    def set_source_data(self, source: Any) -> None:
        self._change(source=[self._sheet.range(part)._table() for part in listed(source)])

    def delete(self) -> None:
        self._sheet._link.cancel(self._draw)
        self._erase()
        self._sheet._charts.remove(self)

    def _change(self, **settings: Any) -> None:
        if not self._is_new:
            if settings.keys() != {"title"}:
                raise BookError(
                    "Of a chart from before this script, only the title can change. Delete it, and add another"
                )
            self._sheet._ask("retitle_chart", id=self._id, **settings)
            self._settings.update(settings)
            return
        for name, choices in (("labels", _LABELS), ("trendline", {"linear": True})):
            if isinstance(settings.get(name), str):
                choose(name, settings[name], choices)
        if "chart_type" in settings:
            settings["chart_type"] = _SHORT_NAMES.get(settings["chart_type"], settings["chart_type"])
            choose("chart_type", settings["chart_type"], _TYPES)
        if settings.get("anchor") is not None:
            settings["anchor"] = self._sheet.range(settings["anchor"])
        elif "left" in settings or "top" in settings:
            settings["anchor"] = None
        if self._id:
            self._sheet.charts._items()  # its cells may have moved
            self._erase()
        self._settings.update(settings)
        self._sheet._link.postpone(self._draw)

    def _erase(self) -> None:
        if self._id:
            self._sheet._ask("delete_chart", id=self._id)
            self._id = None

    def _draw(self) -> None:
        sources: list[Area] = self.source
        if not sources:
            raise BookError(f"The chart {self.name!r} has no cells. Call its set_source_data")
        kind = _TYPES[self.chart_type.lower()]
        columns = sum(source._block.columns for source in sources)
        first_row = [
            cell for source in sources for cell in source._part(0, 0, 1, source._block.columns).options(ndim=1).value
        ]
        corner = (self.anchor.left, self.anchor.top) if self.anchor else (self.left, self.top)
        self._id = self._sheet._ask(
            "add_chart",
            **kind,
            sources=[source._place() for source in sources],
            header=self._has_header(first_row),
            categories=columns > 1 and kind["kind"] != "XY",
            rectangle=[round(points * UNITS_PER_POINT) for points in (*corner, self.width, self.height)],
            legend=columns > 2 or kind["kind"] in _ROUND if self.legend is None else bool(self.legend),
            labels=_LABELS[self.labels.lower()] if isinstance(self.labels, str) else int(bool(self.labels)),
            trendline=bool(self.trendline),
            **{key: self._settings.get(key) for key in ("name", "title", "x_title", "y_title", "y_min", "y_max")},
        )

    def _has_header(self, first_row: list[Any]) -> bool:
        """Labels such as years look like values, so the script may say."""
        if self.header is not None:
            return bool(self.header)
        if first_row[0] is None or any(isinstance(cell, str) for cell in first_row[len(first_row) > 1 :]):
            return True
        note(f"The first row of the chart {self.name!r} is plotted too. If it holds labels, pass header=True.")
        return False

    def _take(self, found: dict[str, Any]) -> None:
        self._id = found["id"]
        self._settings |= dict(
            zip(("left", "top", "width", "height"), (size / UNITS_PER_POINT for size in found["rectangle"]))
        )
        self._settings |= {"anchor": None, "source": [self._sheet.book._range_at(place) for place in found["sources"]]}
        if not self._is_new:
            found = found | {"kind": found["kind"].rpartition(".")[2].removesuffix("Diagram")}
            types = [name for name, traits in _TYPES.items() if traits.items() <= found.items()]
            self._settings |= {
                "name": found["name"] or found["id"],
                "chart_type": types[-1] if types else found["kind"],
            }
            self._settings |= {"title": found["title"] or None, "legend": found["legend"]}


class Charts(Collection[Chart]):
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet

    def _items(self) -> list[Chart]:
        charts: list[Chart] = self._sheet._charts
        for found in self._sheet._ask("charts"):
            known = next((chart for chart in charts if chart._id == found["id"]), None)
            if known is None:
                charts.append(known := Chart(self._sheet, is_new=False))
            known._take(found)
        return list(charts)

    def add(
        self,
        left: float = 0,
        top: float = 0,
        width: float = 450,
        height: float = 270,
        *,
        source: Any = None,
        **settings: Any,
    ) -> Chart:
        if isinstance(left, (Area, str, list)):
            raise TypeError("charts.add takes left and top first. Give the cells as source=")
        chart = Chart(self._sheet, is_new=True)
        chart._settings = {"name": self._free_name("Chart "), "chart_type": "column_clustered"}
        chart._settings |= {"left": left, "top": top, "width": width, "height": height}
        self._sheet._charts.append(chart)
        try:
            chart._change()
            for name, value in settings.items():
                setattr(chart, name, value)
            if source is not None:
                chart.set_source_data(source)
        except Exception:
            chart.delete()
            raise
        return chart
