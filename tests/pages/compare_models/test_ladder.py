"""One button pins models from a unigram to a transformer."""

import pytest

from lm_core import library, train
from lm_core.analysis.comparison import LADDER, compare, subword_costs
from lm_core.base.formatting import number
from lm_core.models.neural import PretrainedRecipe
from lm_core.models.ngram import Settings
from pages.compare_models import ranking
from pages.workspace.source import Source
from pages.workspace.state import Pin, Workspace
from tests.pages.driving import chart_data, go, labelled, shown, start, workspace_of


def pin_ladder(work=None):
    return labelled(start("compare_models", work).button, "Pin the ladder").click().run()


def recipes(app):
    return [pin.recipe for pin in workspace_of(app).pins]


def labels(app):
    return [button.label for button in app.button]


def test_with_nothing_pinned_it_is_offered_in_place_of_a_ranking():
    app = start("compare_models")
    assert "The **ladder** ranks" in shown(app)
    assert labels(app).count("Pin the ladder") == 1
    assert not app.dataframe and not chart_data(app)
    labelled(app.button, "Pin this model").click().run()
    assert "The **ladder** ranks" not in shown(app)
    assert labels(app).count("Pin the ladder") == 1
    assert "The **ladder** ranks" in shown(go(app, "compare_models", "the-ladder"))
    assert labels(app).count("Pin the ladder") == 1


def test_it_pins_five_models_and_scores_them_on_one_text(stories, tiny):
    app = pin_ladder()
    *counted, mixture, transformer = recipes(app)
    assert [(r.tokenizer, r.merges, r.order) for r in counted] == [
        ("bpe", 4000, order) for order in (1, 2, 5)
    ]
    assert (mixture.kind, transformer) == ("mixture", PretrainedRecipe("local:tiny"))
    bits = app.dataframe[0].value.set_index("model")["bits per byte"]
    assert len(bits) == 5
    for pin in workspace_of(app).pins:
        expected = pin.model().evaluate(stories.development).bits_per_byte
        assert bits[pin.name] == pytest.approx(expected)
    assert "may have read" in shown(app)
    assert "Pin the ladder" not in labels(app)


def test_it_adds_only_the_steps_that_are_missing():
    pins = Pin("mine", Source(), Settings()), Pin("bigram", Source(), LADDER[1])
    app = pin_ladder(Workspace(pins=pins))
    assert workspace_of(app).pins[:2] == pins
    assert recipes(app)[2:] == [LADDER[step] for step in (0, 2, 3)]


def test_the_explanation_has_the_figures_of_the_network_and_the_5_gram(stories):
    app = pin_ladder()
    network, counts = (
        model.evaluate(stories.development).bits_per_byte
        for model in (
            recipes(app)[3].network.build(stories.train),
            train(stories.train, "bpe", order=5, merges=4000),
        )
    )
    assert f"needs {network:.3f} bits per byte here, and the 5-gram {counts:.3f}." in shown(app)


def test_without_a_transformer_it_offers_one_and_asks_no_host(hub):
    app = pin_ladder()
    assert recipes(app) == list(LADDER)
    assert "is not on this computer yet" in shown(app)
    assert labelled(app.button, "Download").label == "Download 271 MB"
    assert not hub.requests


def test_a_transformer_that_comes_later_can_join(tiny):
    pins = tuple(Pin(str(n), Source(), recipe) for n, recipe in enumerate(LADDER))
    app = start("compare_models", Workspace(pins=pins))
    labelled(app.button, "Pin tiny too").click().run()
    assert recipes(app) == [*LADDER, PretrainedRecipe("local:tiny")]


def test_it_climbs_on_the_recommended_book(real_models, monkeypatch):
    if not library.is_ready(library.entry_named("pride-and-prejudice")):
        pytest.skip("the book is not here: lm-explorer --fetch")
    scored = []
    monkeypatch.setattr(
        ranking, "compare", lambda m, text, r: compare(m, scored.append(text) or text, r)
    )
    app = start("compare_models", Workspace(Source("pride-and-prejudice")))
    labelled(app.button, "Pin the ladder").click().run(timeout=600)
    pins = workspace_of(app).pins
    assert pins[-1].recipe == PretrainedRecipe("HuggingFaceTB/SmolLM2-135M")
    table = app.dataframe[0].value.set_index("model")
    assert [table["rank"][pin.name] for pin in pins] == [5, 4, 3, 2, 1]

    counts = pins[2].model()
    network = pins[3].recipe.network.build(counts.training)
    ours, theirs = (subword_costs(model, scored[-1]) for model in (network, counts))
    inside = f"{number(ours.inside_words, 0)} bits and the 5-gram {number(theirs.inside_words, 0)}."
    elsewhere = f"{number(ours.elsewhere, 0)} and {number(theirs.elsewhere, 0)}."
    assert f"it needs {inside} On all other tokens they need {elsewhere}" in shown(app)
