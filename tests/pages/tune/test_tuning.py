"""Each chart on Tune meets the figure above it, and says so where it has nothing to show."""

import math
import random
from dataclasses import replace

import pytest

from lm_core import AbsoluteDiscounting, AddK
from lm_core.base.formatting import number
from lm_core.models.ngram import Settings
from pages.workspace.edits import with_preset
from pages.workspace.source import Source
from pages.workspace.state import Workspace
from tests.pages.driving import (
    all_measures,
    chart_data,
    go,
    labelled,
    shown,
    source_of,
    start,
    uploads_of,
    workspace_of,
)
from tests.reference import random_case

CHARTED = ["curves", "heat-map", "order", "more-text", "methods"]
TEXTBOOK = with_preset(Workspace(), "Textbook bigram, add-one")


def assert_charts_meet_their_headlines(app):
    """Reads the page from the top. Returns the figures that the charts met, to three places."""
    exact = all_measures(app).loc["Perplexity"]
    met, headlines, charts = [], [], iter(chart_data(app))
    assert shown(app) and not app.error
    for element in app.main:
        if element.type == "metric" and element.label.startswith("Perplexity"):
            headlines.append(element)
        elif element.type == "vega_lite_chart":
            data, headline = next(charts), headlines[-1].value
            if "shade" in data:
                (cell,) = data.text[data.current]
                values = [
                    float(text.replace(",", "").replace("∞", "inf")) for text in (cell, headline)
                ]
                assert values[0] == pytest.approx(values[1], rel=6e-3)
            elif "Coverage" not in element.proto.spec:
                own = data[data.current if "current" in data else data.label == "Your setting"]
                own = own[~own.series.isin(["Training text", "V fixed"])]
                assert [number(y) for y in own.y] == ([] if headline == "∞" else [headline])
                for y in own.y:
                    assert f"2 ^ {number(math.log2(y), 4)}." in headlines[-1].help
                    if len(headlines) == 1:
                        assert number(y, 4) == exact[headlines[0].label.split()[2]]
                    met.append(number(y, 3))
    return met


@pytest.mark.parametrize("seed", range(24))
def test_every_chart_meets_its_headline(seed):
    texts, options, held_out = random_case(seed)
    source = source_of("\n".join([*texts, "a b"] * random.Random(seed).choice([1, 1, 8])))
    if role := [None, "development", "test"][seed % 3]:
        source = replace(source, **{role: source_of("\n".join(held_out)).main})
    app = start("tune", Workspace(source, Settings(**options)))
    for view in CHARTED:
        assert_charts_meet_their_headlines(go(app, "tune", view))


def test_more_text_ends_at_the_headline_when_v_follows_the_cut_off():
    app = start("tune", view="more-text", n="open", cutoff="5")
    assert assert_charts_meet_their_headlines(app) == ["263.383"]
    assert len(app.metric) == 3


def test_more_text_says_that_it_makes_room_in_a_closed_vocabulary():
    app = start("tune", TEXTBOOK, "more-text")
    assert app.metric[0].value == "∞" != assert_charts_meet_their_headlines(app)[0]
    assert "to leave room for unknown tokens" in shown(app)


def test_with_only_test_text_the_curves_have_a_figure_of_their_own(wikipedia_pair):
    app = start("tune", with_preset(Workspace(wikipedia_pair), "Word unigram with λ"))
    assert "Perplexity on test text 1,475.86" in shown(app)
    assert float(all_measures(app).test["Perplexity"].replace(",", "")) == pytest.approx(
        1475.857, abs=5e-4
    )
    assert set(assert_charts_meet_their_headlines(app)) == {"1,212.028"}
    assert "on development text" not in shown(app)


def test_the_penn_treebank_is_not_sampled(test_data):
    folder = test_data / "corpora" / "test-only"
    source = Source(*(uploads_of(folder / f"ptb.{part}.txt") for part in ("train", "valid")))
    app = start("tune", with_preset(Workspace(source), "KenLM 5-gram"))
    for view in ("curves", "order", "more-text", "methods"):
        assert assert_charts_meet_their_headlines(go(app, "tune", view)) == ["148.008"]


def test_the_best_d_may_be_1():
    app = start("tune", Workspace(settings=Settings(smoothing=AbsoluteDiscounting(1))))
    before = round(float(all_measures(app).development["Perplexity"]), 3)
    labelled(app.button, "Find the best d").click().run()
    assert (before, workspace_of(app).settings.smoothing.d) == (342.029, 1)
    assert "nothing better" in app.toast[0].value


def test_a_gain_too_small_to_show_is_no_gain():
    app = start(
        "tune",
        with_preset(Workspace(source_of("ab\nba\nabb\n" * 3000)), "Character unigram, add-one"),
    )
    labelled(app.button, "Find the best k").click().run()
    assert workspace_of(app).settings.smoothing == AddK(1)


def test_among_infinite_values_none_is_best_and_the_remedy_is_at_hand():
    app = start("tune", TEXTBOOK)
    labelled(app.button, "Find the best k").click().run()
    assert workspace_of(app) == TEXTBOOK
    assert "No value is best" in app.toast[0].value
    for view in ("heat-map", "methods"):
        assert not chart_data(go(app, "tune", view))
        assert app.warning[-1].value.startswith("Every")
    [button for button in app.button if button.label == "Add one to V"][-1].click().run()
    assert len(chart_data(app)[0]) == 7


def test_an_infinite_cell_is_not_shaded():
    app = start("tune", view="heat-map", smoothing="interpolation_1")
    assert set(chart_data(app)[0].query("text == '∞'").shade) == {-1}


def test_the_order_that_fits_best_is_read_off_the_curve():
    app = start("tune", Workspace(settings=Settings(order=2, smoothing=AddK(1))), "order")
    curve = chart_data(app)[0].query("series == 'Training text'")
    assert curve.y.is_monotonic_increasing
    assert "and **1** on training text" in shown(app)
