"""The report's pieces as HTML that prints in black and white. Text is escaped here."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import escape
from pathlib import Path

import pandas as pd

from lm_core import CorpusError, SettingsError
from lm_core.teaching import typesetting
from pages.ui import text
from pages.ui.charts import Chart

CHART_WIDTH, MAX_CELL, MAX_LABEL, MAX_COLUMNS = 660, 300, 15, 5
_STYLE = Path(__file__).with_name("paper.css").read_text(encoding="utf-8")
_INK = {"range": {"category": ["#000", "#555"]}, "view": {"stroke": None}, "aria": False}


def document(sections: Mapping[str, Iterable[str]]) -> bytes:
    """A section with nothing in it is left out."""
    filled = {title: _filled(pieces) for title, pieces in sections.items()}
    body = "".join(typesetting.section(title, html) for title, html in filled.items() if html)
    byline = '<span>Name <span class="blank"></span></span><span>Made with LM Explorer</span>'
    page = typesetting.page("Language model report", byline, body)
    return page.replace("</style>", f"{_STYLE}</style>", 1).encode(errors="replace")


def _filled(pieces: Iterable[str]) -> str:
    html = ""
    try:
        for piece in pieces:
            html += piece
    except (CorpusError, SettingsError) as error:
        html += notes([f"This could not be computed. {error}"])
    return html


def isolated(name: str) -> str:
    """Users' text within a sentence, cut short, where it cannot reorder the words around it."""
    return f"\u2068{_cut(name, MAX_CELL)}\u2069"


def _cut(words: str, longest: int) -> str:
    return f"{words[:longest]}…" if words[longest:] else words


def notes(lines: Iterable[str]) -> str:
    joined = " ".join(filter(None, lines))
    return joined and f"<p>{escape(joined)}</p>"


def facts(values: Mapping[str, object]) -> str:
    pairs = (f"<dt>{_cell(name)}</dt><dd>{_cell(value)}</dd>" for name, value in values.items())
    return f"<dl>{''.join(pairs)}</dl>"


def table(frame: pd.DataFrame) -> str:
    """The first column heads the rows."""
    rows = ((_cell(first), map(_cell, rest)) for first, *rest in frame.itertuples(index=False))
    return typesetting.table(map(_cell, frame.columns), rows)


def wide_table(frame: pd.DataFrame) -> Iterator[str]:
    """Its index heads the rows. Columns that would not fit the paper go on in another table."""
    for first in range(0, len(frame.columns), MAX_COLUMNS):
        yield table(frame.iloc[:, first : first + MAX_COLUMNS].reset_index(allow_duplicates=True))


def _cell(value: object) -> str:
    return text.plain(str(value), MAX_CELL)


def figure(chart: Chart, alt: str, lines: Iterable[str]) -> str:
    picture = (
        f'<div role="img" aria-label="{escape(alt)}">{_svg(chart)}</div>' if chart.data else ""
    )
    return f"<figure>{picture}{notes([f'{alt}.', *lines, chart.caption])}</figure>"


def _svg(chart: Chart) -> str:
    """Users' text must not reach the renderer: a character such as U+FFFF aborts the process.

    So bars are drawn with stand-ins that are about as wide as any label of that length can be.
    """
    rows, labels = pd.DataFrame(dict(chart.data)), {}
    if "category" in rows:
        shown = [_cut(label, MAX_LABEL) for label in rows.label]
        labels = {f"{place:03}".ljust(len(s), "W"): s for place, s in enumerate(shown)}
        rows["category"] = [f"{stand_in[:3]} W{stand_in}" for stand_in in labels]
    svg = _rendered(chart.spec, json.dumps(rows.drop(columns="label").to_dict("records")))
    return re.sub(r">W(\d{3}W*)<", lambda found: f">{escape(labels[found[1]])}<", svg)


@lru_cache(maxsize=64)
def _rendered(spec: str, rows: str) -> str:
    import vl_convert  # it takes 80 MB once it runs, so only a report loads it

    sized = {"width": CHART_WIDTH, "autosize": "fit", "data": {"values": json.loads(rows)}}
    return vl_convert.vegalite_to_svg(json.loads(spec) | sized, config=_INK, allowed_base_urls=[])
