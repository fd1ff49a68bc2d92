"""Tabs, the views that they hold, and links to those."""

import pytest

from pages.ui import tabs
from tests.pages.driving import VIEWS, arrive, go
from tests.protocol import Visitor

# The views of release 1.1, each with words that it draws. Never change an id: links hold them.
LINKED = {
    "corpus": {"library": "Samples and books", "upload": "Training text", "paste": "Use this text"},
    "frequencies": {
        "tokens": "Zipf's law says",
        "concordance": "Match case",
        "n-grams": "Starting with",
        "bigram-grid": "Tokens of the grid",
        "zipf-and-growth": "Heaps' law says",
        "rare-events": "seen r times",
        "two-corpora": "distinctive",
    },
    "tune": {
        "curves": "Find the best",
        "heat-map": "Click a cell",
        "seen-and-unseen": "sets some probability aside",
        "order": "Of these orders",
        "more-text": "Any point to its left",
        "methods": "Each method as a",
        "all-measures": "Every measure on each part",
    },
    "generate": {
        "samples": "At the first step",
        "step-by-step": "Sample a token",
        "orders-side-by-side": "One prompt and seed at each order",
        "copying": "Shortest run",
    },
    "compare_sentences": {
        "ranking": "Rank held-out text",
        "one-token-s-arithmetic": "What each order contributes",
        "easiest-and-hardest": "Hardest development sentences",
        "where-it-looks": "is not on this computer",
    },
    "tokens": {
        "side-by-side": "Hindi",
        "merge-by-merge": "Next merge",
        "how-many-merges": "More merges make",
    },
    "neural_network": {"training": "Open: Training", "similar-words": "Open: Embeddings"},
    "compare_models": {
        "on-one-text": "Pin the ladder",
        "which-model-wrote-this": "Pin a model for each author",
        "the-ladder": "Pin the ladder",
    },
    "worksheets": {
        "make-a-worksheet": "Download to print",
        "class-set": "Download the class set",
        "why-is-my-number-different": "Your answer",
    },
}


@pytest.mark.parametrize(
    ("page", "view"), [(page, view) for page, views in LINKED.items() for view in views]
)
def test_an_old_link_draws_its_view(server, page, view):
    visitor = Visitor(server, page, f"view={view}")
    visitor.leave()
    assert not visitor.crashed and "is not valid" not in visitor.text
    alts = [each.new_element.dataframe.alt for each in visitor.deltas.values()]
    opened = [
        f"Open: {widget.options[widget.proto.default_tab_index]}"
        for widget in visitor.widgets
        if widget.kind == "tabs"
    ]
    assert LINKED[page][view] in "\n".join([visitor.text, *alts, *opened])


@pytest.mark.parametrize(
    ("page", "view"),
    [("compare_sentences", "from-probability-to-perplexity"), ("neural_network", "a-new-context")],
)
def test_a_link_to_a_view_that_has_left_opens_its_page_and_says_so(server, page, view):
    visitor = Visitor(server, page, f"view={view}")
    visitor.leave()
    assert not visitor.crashed and f"“{view}” is not valid" in visitor.text


def test_there_are_at_most_24_tabs():
    app = arrive()
    assert 10 < sum(len(go(app, page).tabs) for page in VIEWS) <= 24


def test_the_tests_know_every_page_and_view(monkeypatch):
    known, place = {}, tabs.place
    monkeypatch.setattr(
        tabs, "place", lambda live, page, ids: known.update({page: ids}) or place(live, page, ids)
    )
    app = arrive()
    for page in VIEWS.keys() - {"lessons"}:  # whose views are its files
        go(app, page)
        assert set(known.get(page, [""])) == set(VIEWS[page])


def test_each_tab_comes_back_with_the_view_that_it_last_showed(server):
    visitor = Visitor(server, "frequencies")
    visitor.set("Second chart", "Rare events (Good-Turing)")
    visitor.set("tabs", "N-grams")
    assert "Starting with" in visitor.text
    visitor.set("Show as", "Grid of bigrams")
    for tab, view in [("Tokens", "rare-events"), ("N-grams", "bigram-grid")] * 2:
        visitor.set("tabs", tab)
        assert visitor.link == f"view={view}"
        assert LINKED["frequencies"][view] in visitor.text
    visitor.set("Show as", "List of the commonest")
    for tab in ("Keywords", "N-grams"):
        visitor.set("tabs", tab)
    assert "Starting with" in visitor.text
    visitor.leave()
