"""The whole app without a browser."""

import html
import json
import os
import re
from dataclasses import replace

import pyarrow as pa
from selectolax.lexbor import LexborHTMLParser
from streamlit.testing.v1 import AppTest

import app as _  # noqa: F401 (as under a server, it is imported before any page runs)
from lm_core import Upload
from pages.lessons import lesson_files
from pages.ui.visit import Visit
from pages.workspace.page_list import all_pages, script_of
from pages.workspace.source import Source, Uploads
from tests.serving import ROOT

_VIEWS = {
    "corpus": ["library", "upload", "paste"],
    "frequencies": [
        *("tokens", "zipf-and-growth", "rare-events", "n-grams", "bigram-grid"),
        *("concordance", "two-corpora"),
    ],
    "tune": [
        *("curves", "heat-map", "order", "more-text", "all-measures"),
        *("methods", "seen-and-unseen"),
    ],
    "generate": ["samples", "step-by-step", "orders-side-by-side", "copying"],
    "compare_sentences": [
        *("ranking", "easiest-and-hardest"),
        *("one-token-s-arithmetic", "where-it-looks"),
    ],
    "tokens": ["side-by-side", "merge-by-merge", "how-many-merges"],
    "neural_network": ["training", "similar-words"],
    "compare_models": ["on-one-text", "the-ladder", "which-model-wrote-this"],
    "lessons": [path.stem for path in lesson_files.files()],
    "worksheets": ["make-a-worksheet", "class-set", "why-is-my-number-different"],
    "teach": ["a-10-minute-demo", "how-does-chatgpt-work-in-20-minutes", "a-90-minute-plan"],
}
# Each page has its views by their ids in links, or "" if it has only one.
VIEWS = {page.url_path: _VIEWS.get(page.url_path, [""]) for page in all_pages().values()}
ENTRY = ROOT / "tests" / "pages" / "entry.py"
NOT_A_NUMBER = re.compile(r"\b(nan|NaN|inf)\b")
TEXTS = ("title", "subheader", "markdown", "caption", "info", "warning", "error", "success")


def uploads_of(path):
    return Uploads((Upload(path.name, path.read_bytes()),))


def source_of(text):
    return Source(Uploads((Upload("text.txt", text.encode()),)), unit="line", encoding="utf-8")


def arrive(work=None, **link):
    app = AppTest.from_file(ENTRY, default_timeout=120)
    app.query_params.update(link)
    if work:
        app.session_state["visit"] = Visit(work)
    return app.run()


def start(page="corpus", work=None, view="", **link):
    return go(arrive(work, **link), page, view)


def go(app, page, view=""):
    if view:
        assert view in VIEWS[page]
        visit = app.session_state["visit"]
        places = {**visit.workspace.places, page: view}
        visit.workspace = replace(visit.workspace, places=places)
    return app.switch_page(os.path.relpath(script_of(page), ENTRY.parent)).run()


def open_step(app, step):
    visit = app.session_state["visit"]
    views = {**visit.workspace.views, "step": step.lower().replace(" ", "-")}
    visit.workspace = replace(visit.workspace, views=views)
    return app.run()


def labelled(widgets, start_of_label):
    return next(widget for widget in widgets if widget.label.startswith(start_of_label))


def operate_at_random(block, rng, avoid=()):
    """Give every slider and list in the block another value. Run the app afterwards."""
    for widget in (*block.slider, *block.select_slider, *block.selectbox):
        if widget.label.startswith(avoid):
            continue
        if widget.type == "selectbox":
            widget.select_index(rng.randrange(len(widget.options)))
        elif widget.type == "select_slider":
            widget.set_value(type(widget.value)(rng.choice(widget.options[:8]).replace(",", "")))
        else:
            widget.set_value(type(widget.value)(round(rng.uniform(widget.min, widget.max), 2)))


def workspace_of(app):
    return app.session_state["visit"].workspace


def chart_data(app):
    """The table behind each chart."""
    charts = app.get("vega_lite_chart")
    return [pa.ipc.open_stream(chart.proto.data.data).read_pandas() for chart in charts]


def all_measures(app):
    """Tune's figures with every digit, by measure and by part of the corpus."""
    labelled(app.toggle, "All measures").set_value(True).run()
    return next(t.value for t in app.dataframe if "measure" in t.value).set_index("measure")


def markup(block):
    return LexborHTMLParser("".join(each.value for each in block.get("html")))


def cards(block):
    """Each card's text, followed by its facts."""
    found = markup(block).css(".lm-card")
    return [[part.text() for part in card.css(".lm-main, .lm-facts span")] for card in found]


def next_tokens_html(app):
    panels = (json.loads(each.proto.json) for each in app.get("bidi_component"))
    return next(data["html"] for data in panels if "html" in data)


def bars_of(app):
    """Each large bar's token, and the figure beside it."""
    bars = re.findall(r'<bdi>(.*?)</bdi>.*?class="lm-figure".*?>(.*?)<', next_tokens_html(app))
    return [(html.unescape(token), figure) for token, figure in bars]


def shown(app):
    """All text on the page, after checking that it drew something and raised nothing."""
    assert not app.exception, app.exception[0].message
    assert app.title
    parts = [element.value for kind in (*TEXTS, "html") for element in app.get(kind)]
    text = "\n".join([*parts, *(f"{metric.label} {metric.value}" for metric in app.metric)])
    assert not NOT_A_NUMBER.search(text), text
    return text
