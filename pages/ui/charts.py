"""These functions draw tables as charts. `alt` says in words what each one shows."""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import streamlit as st

from lm_core.base.formatting import number
from pages.ui import chart_specs
from pages.ui.chart_specs import Axis
from pages.ui.frame import own_workspace
from pages.ui.tables import LAPTOP_WIDTH, PHONE_WIDTH
from pages.ui.widgets import bound

HEIGHT = 300
MAX_LABEL, MAX_HEADING = 60, 30
MANY_COLUMNS, SMALL_FONT_SIZE = 18, 11
LABEL_ROOM = 0.13, 0.05  # as shares of a map's width and height
LETTER_WIDTH = 0.5  # as a share of the font's size
Series = Mapping[str, str]  # a column of the table, and its name in the legend


def _draw(
    data: Mapping[str, Any],
    spec: str,
    alt: str,
    name: str = "",
    pick: Callable[..., object] | None = None,
) -> None:
    frame = pa.table(dict(data))
    if pick is None or own_workspace().visit.is_printing:
        st.vega_lite_chart(frame, json.loads(spec), width="stretch", alt=alt)
        return
    # It always shows an empty selection, so the same point can be picked again.
    live = own_workspace()

    def picked(points: list[dict[str, Any]]) -> None:
        for point in points:
            pick(**point)

    key, record = bound(live, name, [], picked, lambda state: state["selection"].get("pick", []))
    options: dict[str, Any] = {"on_select": record, "selection_mode": "pick", "key": key}
    st.vega_lite_chart(frame, json.loads(spec), width="stretch", alt=alt, **options)


def _spelt(value: Any, axis: Axis) -> str:
    if not np.isfinite(value):
        return number(value)
    if axis.format.endswith("%"):
        return f"{value:.2%}"
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:,.4g}"


def _values(table: pd.DataFrame, series: Series) -> np.ndarray:
    return np.array([table[column].to_numpy(float) for column in series])


def _long(table: pd.DataFrame, series: Series, axis: Axis) -> tuple[np.ndarray, dict[str, Any]]:
    """Return the row of each value that can be plotted, and the columns series, y and text."""
    values = _values(table, series)
    which, rows = np.nonzero(np.isfinite(values) & ((values > 0) | (axis.scale != "log")))
    names, ys = np.array(list(series.values()))[which].tolist(), values[which, rows]
    texts = [_spelt(y, axis) for y in ys]
    if len(series) > 1:
        texts = [f"{text} ({name})" for text, name in zip(texts, names, strict=True)]
    return rows, {"series": names, "y": ys, "text": texts}


def _categories(labels: list[str]) -> list[str]:
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    return [f"{places[label]:03} {label[:MAX_LABEL]}" for label in labels]


def bars(table: pd.DataFrame, label: str, series: Series, value: Axis, alt: str) -> None:
    table = table[np.isfinite(_values(table, series)).any(axis=0)]
    if table.empty:
        return
    rows, data = _long(table, series, value)
    labels = [str(text) for text in table[label]]
    categories = _categories(labels)
    data |= {
        "label": [labels[row][:MAX_LABEL] for row in rows],
        "category": [categories[row] for row in rows],
    }
    grouped = len(series) > 1
    row_height = 20 if len(table) > 8 else 30
    height = 110 + len(table) * (row_height + 10) if grouped else 60 + len(table) * row_height
    _draw(data, chart_specs.bars(value, tuple(series.values()), height), alt)


def curves(
    table: pd.DataFrame,
    across: str,
    series: Series,
    x: Axis,
    y: Axis,
    alt: str,
    current: float | None = None,
    pick: Callable[[Any], object] | None = None,
    labels: str | None = None,
    height: int = HEIGHT,
) -> None:
    """Draw a line chart. `current` marks an x, and `pick` is called with the x that is clicked."""
    rows, data = _long(table, series, y)
    if not len(rows):
        st.caption(f"There is no curve of {y.title.lower()} to draw: every value is ∞.")
        return
    if y.scale == "linear" and data["y"].max() > 4 * data["y"].min() > 0:
        y = y._replace(scale="log")
    xs = table[across].to_numpy(float)[rows]
    names = [""] * len(rows) if labels is None else table[labels].to_numpy()[rows]
    data |= {"x": xs, "current": xs == current}
    data["label"] = [f"{_spelt(at, x)} {n[:MAX_LABEL]}" for at, n in zip(xs, names, strict=True)]
    spec = chart_specs.curves(x, y, tuple(series.values()), len(table) < 40, height)
    _draw(data, spec, alt, f"{x.title}-{y.title}", pick and (lambda x: pick(x)))
    if np.isinf(_values(table, series)).any():
        infinite = [name for column, name in series.items() if np.isinf(table[column]).all()]
        whole = f" That is all of “{infinite[0]}”." if infinite else ""
        st.caption(f"Points where the value is ∞ are left out.{whole}")


def scatter(table: pd.DataFrame, label: str, marked: Collection[str], alt: str) -> None:
    """Draw each label at its x and y. One that would overlap is left out or, if marked, lowered."""
    table = table.iloc[np.argsort(~table[label].isin(marked), kind="stable")]
    places = table[["x", "y"]].to_numpy()
    places = places / np.maximum(np.ptp(places, axis=0), 1e-9)
    kept: list[int] = []

    def covers(row: int) -> bool:
        return bool((abs(places[kept] - places[row]) < LABEL_ROOM).all(axis=1).any())

    for row, name in enumerate(table[label]):
        while name in marked and covers(row):
            places[row, 1] -= LABEL_ROOM[1] / 4
        if not covers(row):
            kept.append(row)
    table = table.assign(x=places[:, 0], y=places[:, 1]).iloc[kept]
    labels = [text[:MAX_HEADING] for text in table[label]]
    data = {"x": table.x, "y": table.y, "label": labels, "current": table[label].isin(marked)}
    _draw(data, chart_specs.scatter(400), alt)


def heat_map(
    table: pd.DataFrame,
    columns: tuple[str, str, str],
    titles: tuple[str, str, str],
    alt: str,
    current: tuple[Any, Any] | None = None,
    pick: Callable[[Any, Any], object] | None = None,
) -> None:
    """Draw a heat map. `columns` names its x, its y and its value. With `pick`, low is dark."""
    across, down, values = (table[column].tolist() for column in columns)
    names = [[v if isinstance(v, str) else f"{v:g}" for v in side] for side in (across, down)]
    # Shades go by rank, so that one extreme cell does not wash out all the others.
    ranks = table[columns[2]].where(np.isfinite(values)).rank(method="dense") - 1
    data: dict[str, Any] = {
        "column": _categories(names[0]),
        "row": _categories(names[1]),
        "shade": (ranks / max(1, ranks.max())).fillna(-1),
        "text": [f"{value:.3g}" if value < 100 else _spelt(value, Axis("")) for value in values],
        "label": [f"{titles[1]} {b}, {titles[0]} {a}" for a, b in zip(*names, strict=True)],
        "current": [cell == current for cell in zip(across, down, strict=True)],
    }
    x_of = dict(zip(data["column"], across, strict=True))
    y_of = dict(zip(data["row"], down, strict=True))
    font_size = chart_specs.FONT_SIZE if len(set(across)) < MANY_COLUMNS else SMALL_FONT_SIZE
    spec = chart_specs.heat_map(titles, pick is not None, 70 + 28 * len(set(down)), font_size)

    def pixels(texts: list[str], size: int = chart_specs.FONT_SIZE) -> int:
        return round(LETTER_WIDTH * size * max(len(t[:MAX_HEADING].strip("⟨")) for t in texts))

    # Each cell has room for its number and its heading. A phone gets the columns in several maps.
    cell = max(pixels(data["text"], font_size) + 1, pixels(names[0]) + 6)
    margin, shown = 60 + pixels(names[1]), list(dict.fromkeys(data["column"]))
    fitting = max((PHONE_WIDTH - margin) // cell, 1)
    maps = -(-len(shown) // fitting) if own_workspace().visit.is_narrow else 1
    parts, frame = np.array_split(shown, maps), pd.DataFrame(data)
    width = margin + cell * len(parts[0])
    st.html(f"<style>.st-key-heat-map > * {{min-width: {width}px}}</style>")
    if width > LAPTOP_WIDTH:
        st.caption("If columns are out of sight, scroll the map sideways.")
    take = pick and (lambda column, row: pick(x_of[column], y_of[row]))
    with st.container(key="heat-map"):
        for place, part in enumerate(parts):
            rows = frame[frame.column.isin(part)]
            _draw({name: rows[name].tolist() for name in data}, spec, alt, f"map-{place}", take)
