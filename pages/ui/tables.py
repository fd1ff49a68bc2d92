"""Tables, each with a download that is safe to open in a spreadsheet."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lm_core.base.formatting import csv_bytes, number

WIDEST_COLUMN = 560


def download(name: str, make: Callable[[], pd.DataFrame], label: str = "Download CSV") -> None:
    """The file is made only when the button is pressed.

    Streamlit keeps `make` while the page is open, so it must hold no model: the cache could not
    free that. Use `live.workspace.model()` inside it.
    """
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
    """`whole` makes the download where the page shows only a part."""
    usual = {str(name): "localized" for name in frame.select_dtypes("integer")} | dict(
        formats or {}
    )
    columns: dict[Any, Any] = {
        name: st.column_config.NumberColumn(format=usual.get(str(name), "%,.2f"))
        for name in frame.select_dtypes("number")
    }
    # Streamlit narrows text to fit the page. At its own width, the table scrolls instead.
    for title, cells in frame.select_dtypes(["object", "string"]).items():
        if (longest := max(len(str(cell)) for cell in (title, *cells.head(200)))) > 12:
            columns[title] = st.column_config.TextColumn(width=min(25 + 7 * longest, WIDEST_COLUMN))
    infinite = [
        name for name in frame.select_dtypes("number") if np.isinf(frame[name].astype(float)).any()
    ]
    columns |= {name: st.column_config.TextColumn(alignment="right") for name in infinite}
    shown = st.dataframe(
        frame.assign(**{str(name): frame[name].map(number) for name in infinite}),
        hide_index=True,
        height=35 * (min(len(frame), rows) + 1) + 3 if len(frame) else "auto",
        column_config=columns | options.pop("column_config", {}),
        placeholder="–",
        alt=alt,
        **options,
    )
    download(name, whole or (lambda: frame))
    return shown
