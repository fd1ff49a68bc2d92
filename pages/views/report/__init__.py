"""A visitor's work as one HTML file to print. Its parts take a workspace, and draw nothing."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape

from lm_core import CorpusError, SettingsError
from lm_core.base.formatting import listed
from lm_core.models.ngram import Settings
from pages.ui import sharing
from pages.ui.live import LiveWorkspace
from pages.ui.visit import Visit
from pages.views.pins import in_comparison
from pages.views.report import figures, paper, pinned, plots, setup
from pages.workspace import links
from pages.workspace.choices import Workspace
from pages.workspace.snippet import as_python
from pages.workspace.source import load

FILE = "lm-explorer-report.html"
QUICK_BYTES = 5_000_000  # of text, times the order, over all the models
MAX_LINK, MAX_PYTHON = 400, 2000


def offer(live: LiveWorkspace) -> None:
    hint = "Your corpus, settings, figures, charts and pinned models, to print from a browser."
    sharing.offer_file(live, "Printable report", _maker, FILE, hint, _is_slow(live))


def _maker(work: Workspace) -> Callable[[], bytes]:
    link = links.link_to(work, "tune")
    return partial(as_html, work, "" if link.uploaded else sharing.address_of("tune", link))


def _is_slow(live: LiveWorkspace) -> bool:
    """Told without reading any other corpus, which may itself be slow."""
    orders = 0
    for pin in in_comparison(live).values():
        if not isinstance(pin.recipe, Settings) or pin.source.cache_key != live.source.cache_key:
            return True
        orders += pin.recipe.order
    try:
        return load(live.source).nbytes * orders > QUICK_BYTES
    except CorpusError, SettingsError:  # the page says what is wrong with the corpus
        return True


def as_html(work: Workspace, address: str = "") -> bytes:
    """A part that cannot be computed says why, in its place."""
    live = LiveWorkspace(Visit(work))
    parts: dict[str, Callable[[LiveWorkspace], Iterator[str]]] = {
        "Corpus": setup.corpus,
        "Settings": setup.settings,
        "Figures": figures.measures,
        "The commonest training tokens": plots.commonest,
        "Perplexity against the smoothing": plots.parameter,
        "Perplexity against the cut-off": plots.cutoff,
        "Bits per byte against the merges": plots.merges,
        "Example sentences" if work.sentences is None else "Typed sentences": figures.sentences,
        "Samples": figures.samples,
        "Pinned models": pinned.recipes,
        "The models on one text": pinned.compared,
        "Which model wrote each text": pinned.identified,
        "To reproduce this": partial(_reproducing, address=address),
    }
    return paper.document({title: part(live) for title, part in parts.items()})


def _reproducing(live: LiveWorkspace, address: str) -> Iterator[str]:
    if 0 < len(address) <= MAX_LINK:
        typed = links.link_to(live.workspace).typed
        yield paper.notes(
            [f"This link leaves out {listed(typed)}." if typed else "Open this link."]
        )
        yield f"<pre>{escape(address)}</pre>"
    if len(python := as_python(live.workspace)) <= MAX_PYTHON:
        yield paper.notes(["These lines build the model. Run them beside any uploaded files."])
        yield f"<pre>{escape(python)}</pre>"
