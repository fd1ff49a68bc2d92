"""Each table comes with a CSV download that is safe to open in a spreadsheet."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lm_core.base.formatting import csv_bytes, number
from pages.ui.frame import own_workspace

WIDEST_COLUMN, ROW_HEIGHT, PRINTED_ROWS = 560, 35, 35
PHONE_WIDTH, LAPTOP_WIDTH = 330, 640  # the least that a page has, in pixels


def download(name: str, make: Callable[[], pd.DataFrame], label: str = "Download CSV") -> None:
    """Draw a button that downloads a CSV file, which is made only when it is pressed.

    Streamlit keeps `make` while the page is open, so it must hold no model: the cache could not
    free that. Use `live.workspace.model()` inside it.
    """
    if own_workspace().visit.is_printing:
        return
    st.download_button(
        label,
        lambda: csv_bytes(make()),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def table(
    frame: pd.DataFrame,
    name: str,
    alt: str,
    formats: Mapping[str, str] | None = None,
    whole: Callable[[], pd.DataFrame] | None = None,
    rows: int = 9,
    **options: Any,
) -> Any:
    """Draw a table and its download. `whole` makes the download if the page shows only a part."""
    make = whole or frame.copy
    answers = {True: "yes", False: "no"}
    frame = frame.assign(**{str(n): frame[n].map(answers) for n in frame.select_dtypes("bool")})
    usual = {
        name: "localized" if cells.dtype.kind in "iu" else "%,.2f"
        for name, cells in frame.select_dtypes("number").items()
    }
    usual |= {name: form for name, form in (formats or {}).items() if name in usual}
    shown = None
    if own_workspace().visit.is_printing:
        _printed(_written(frame.head(PRINTED_ROWS), usual), len(frame))
    elif _is_too_wide_for_a_phone(frame, usual) and "on_select" not in options:
        _listed(_written(frame, usual), alt, scrolls=len(frame) > rows)
    else:
        shown = _grid(frame, usual, alt, rows, **options)
    download(name, make)
    return shown


def _written(frame: pd.DataFrame, formats: Mapping[Any, str]) -> pd.DataFrame:
    """Format each cell as text, as the grid would show it."""

    def write(form: str | None, value: Any) -> str:
        if pd.isna(value) or form is None:
            return "–" if pd.isna(value) else str(value)
        if np.isinf(value):
            return number(value)
        return format(value, {"localized": ",", "percent": ".2%", "%d": ".0f"}.get(form, form[1:]))

    columns = {name: [write(formats.get(name), v) for v in cells] for name, cells in frame.items()}
    return pd.DataFrame(columns, dtype="str")


def _printed(cells: pd.DataFrame, rows: int) -> None:
    """Draw a plain HTML table, since paper would get only a part of the scrolling grid."""
    st.html(cells.to_html(index=False, border=0, classes="lm-table"))
    if rows > len(cells):
        st.caption(f"These are the first {len(cells)} of {rows:,} rows.")


def _is_too_wide_for_a_phone(frame: pd.DataFrame, formats: Mapping[Any, str]) -> bool:
    if not own_workspace().visit.is_narrow:
        return False
    columns = _written(frame.head(50), formats).items()
    return sum(_width([title, *cells]) for title, cells in columns) > PHONE_WIDTH


def _width(cells: Iterable[object]) -> int:
    return max(25 + 7 * max(len(str(cell)) for cell in cells), 55)


def _listed(cells: pd.DataFrame, alt: str, scrolls: bool) -> None:
    """Draw the table as rows that wrap, so that no column is out of sight."""
    lines = []
    for row in cells.map(html.escape).to_dict("records"):
        facts = (
            f"<span><small>{html.escape(str(title))}</small> <bdi>{cell}</bdi></span>"
            for title, cell in row.items()
            if cell
        )
        lines.append(f'<div class="lm-line" role="listitem">{"".join(facts)}</div>')
    look = "lm-lines lm-rows" if scrolls else "lm-lines lm-rows lm-whole"
    st.html(
        f'<div class="{look}" role="list" tabindex="0" aria-label="{html.escape(alt)}">'
        f"{''.join(lines)}</div>"
    )


def _grid(
    frame: pd.DataFrame, formats: Mapping[Any, str], alt: str, rows: int, **options: Any
) -> Any:
    columns: dict[Any, Any] = {
        name: st.column_config.NumberColumn(format=form) for name, form in formats.items()
    }
    # Streamlit narrows text to fit the page. At its own width, the table scrolls instead.
    for title, cells in frame.select_dtypes(["object", "string"]).items():
        if (width := _width([title, *cells.head(200)])) > 110:
            columns[title] = st.column_config.TextColumn(width=min(width, WIDEST_COLUMN))
    infinite = [
        name for name in frame.select_dtypes("number") if np.isinf(frame[name].astype(float)).any()
    ]
    columns |= {name: st.column_config.TextColumn(alignment="right") for name in infinite}
    # Half a row more says that there are others below.
    height = int(ROW_HEIGHT * (min(len(frame), rows + 0.5) + 1)) + 3
    return st.dataframe(
        frame.assign(**{str(name): frame[name].map(number) for name in infinite}),
        hide_index=True,
        height=height if len(frame) else "auto",
        column_config=columns | options.pop("column_config", {}),
        placeholder="–",
        alt=alt,
        **options,
    )
