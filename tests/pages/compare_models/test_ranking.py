"""No model wins on text that it was trained on."""

import re
from dataclasses import replace

import pytest

from lm_core import KneserNey, MaximumLikelihood
from lm_core.analysis.comparison import compare
from lm_core.models.ngram import Settings
from lm_core.models.ngram.counting import counts as counting
from pages.compare_models import ranking
from pages.server import cache, ngrams
from pages.workspace.source import Source, load
from pages.workspace.state import Pin, Workspace
from tests.pages.driving import labelled, shown, source_of, start, uploads_of

BIGRAM = Settings(order=2, smoothing=KneserNey())
REVIEWS = Source("reviews")
POSITIVE = replace(REVIEWS, label_column="sentiment", label_values=("positive",))


def comparing(first, second, settings=BIGRAM):
    return start("compare_models", Workspace(second, settings, pins=(Pin("first", first, BIGRAM),)))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (REVIEWS, POSITIVE),
        (Source(), Source(split_seed=1)),
        (Source(), Source(unit="paragraph")),
        (Source(unit="paragraph"), Source()),
    ],
)
def test_the_default_ranks_only_on_text_that_no_model_saw(first, second, monkeypatch):
    scored = []
    monkeypatch.setattr(
        ranking, "compare", lambda m, text, r: compare(m, scored.append(text) or text, r)
    )
    app = comparing(first, second)
    assert list(app.dataframe[0].value["rank"]) == [1, 2]
    trained = [text for source in (first, second) for text in load(source).train]
    for text in scored[-1]:
        assert [s for s in trained if text in s or (len(s) > 50 and s in text)] == [], text


def test_text_that_was_all_seen_is_refused_at_the_top_and_each_choice_names_its_owner():
    app = comparing(REVIEWS, POSITIVE)
    choice = labelled(app.selectbox, "Score them on")
    assert "Test text of “first”" in choice.options
    choice.set_value("Development text of “Current model”").run()
    assert "Of 8 rows, ` first ` saw 8" in app.error[0].value
    assert not app.dataframe
    labelled(app.toggle, "Score the seen").set_value(True).run()
    assert app.dataframe[0].value["rank"].isna().all()


def test_names_that_recur_do_not_block_a_comparison(test_data):
    names = Source(uploads_of(test_data / "corpora" / "names.txt"))
    app = comparing(names, names, Settings())
    assert list(app.dataframe[0].value["rank"]) == [1, 2]
    assert "Scored on 3,203 lines" in shown(app)


def test_models_that_are_all_infinite_have_no_rank():
    plain = Settings(smoothing=MaximumLikelihood())
    pins = (Pin("first", Source(), plain.changed(order=2)),)
    app = start("compare_models", Workspace(settings=plain, pins=pins))
    assert app.dataframe[0].value["rank"].isna().all()
    assert "none has a rank" in shown(app)


def test_a_model_that_wins_on_tokens_that_it_does_not_know_is_not_trusted():
    views = {"authored": "Quantum zebras opened Kubernetes"}
    workspace = Workspace(
        Source("toy"), BIGRAM, pins=(Pin("stories", Source(), BIGRAM),), views=views
    )
    text = shown(start("compare_models", workspace, "which-model-wrote-this"))
    assert "Most likely: ` Current model `" in text
    assert "Do not trust this prediction" in text
    assert "knows 20% of the tokens, and another model 40%" in text


def test_a_redraw_counts_nothing_though_the_pins_outgrow_the_cache(monkeypatch):
    counted, count = [], counting.count
    monkeypatch.setattr(ngrams, "count", lambda *given: counted.append(1) or count(*given))
    monkeypatch.setattr(counting.Counts, "nbytes", 10**8)
    monkeypatch.setattr(cache.shared, "max_bytes", 15 * 10**7)
    cache.shared.drop_idle(0)
    pins = tuple(Pin(str(n), Source(), BIGRAM.changed(cutoff=n)) for n in range(5))
    app = start("compare_models", Workspace(settings=BIGRAM, pins=pins))
    assert (len(app.dataframe[0].value), len(counted)) == (5, 5)
    assert len(set(re.findall(r"([\d,]+) n-grams", shown(app.run())))) == 5
    assert len(counted) == 5


def test_with_nothing_held_out_or_typed_there_is_no_ranking():
    pins = (Pin("first", source_of("a b"), BIGRAM),)
    app = start("compare_models", Workspace(source_of("a b"), sentences="", pins=pins))
    assert "no held-out text" in app.error[0].value
