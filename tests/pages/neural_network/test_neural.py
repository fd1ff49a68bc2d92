"""The network and pretrained models on the pages."""

import re
from dataclasses import replace

import pytest

from lm_core import train_network
from lm_core.analysis.embeddings import neighbours
from lm_core.base.formatting import number, percent, probability
from lm_core.models.neural import MixtureRecipe, NetworkRecipe, PretrainedRecipe
from pages.lessons.choices import QUESTION
from pages.lessons.transformer_views import ANSWER_TOKENS, TUNED
from pages.workspace import kinds
from pages.workspace.links import from_parameters, link_to
from pages.workspace.saving import open_saved, save
from pages.workspace.snippet import as_python
from pages.workspace.source import Source
from pages.workspace.state import Pin, Workspace
from tests.mock_hub import NAME
from tests.pages.driving import (
    VIEWS,
    bars_of,
    chart_data,
    go,
    labelled,
    open_step,
    shown,
    start,
    workspace_of,
)

TINY = "local:tiny"
SMALL = NetworkRecipe(cutoff=4, rare="pool", context=2)
RECIPES = [SMALL, MixtureRecipe(SMALL), PretrainedRecipe(TINY)]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.kind)
def test_each_kind_is_on_each_page(recipe, tiny):
    work = Workspace(other_model=recipe)
    model, app = work.model(), start("start", work)
    best = model.next_tokens("Once upon a time there was").probability.max()
    assert bars_of(app)[0][1] == percent(best)
    perplexity = model.evaluate(["She opened the door."]).perplexity
    assert f"Perplexity {number(perplexity)}" in shown(go(app, "compare_sentences"))
    for page in ("generate", "compare_sentences", "compare_models", "beat_the_model"):
        for view in VIEWS[page]:
            shown(go(app, page, view))
            assert not app.error, (view, app.error[0].value)


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.kind)
def test_links_saved_work_and_python_keep_each_kind(recipe, tiny):
    pins = (Pin("Pinned", Source(), recipe),)
    work = Workspace(other_model=recipe, pins=pins, network=replace(SMALL, seed=3))
    for back in (
        from_parameters(link_to(work, "generate", True).parameters, "generate")[0],
        open_saved(save(work)),
    ):
        assert (back.recipe, back.pins, back.network) == (recipe, pins, work.network)
    if recipe.learns:
        names = {}
        exec(as_python(work), names)
        assert names["model"].evaluate(["She opened the door."]).perplexity == pytest.approx(
            work.model().evaluate(["She opened the door."]).perplexity
        )


def test_one_control_chooses_the_kind_and_keeps_the_counts_settings():
    app = start("generate", order="4")
    labelled(app.selectbox, "Model").set_value("network").run()
    assert isinstance(workspace_of(app).recipe, NetworkRecipe)
    assert not any("order" in slider.label for slider in app.slider)
    labelled(app.selectbox, "Model").set_value(workspace_of(app).settings.kind).run()
    assert workspace_of(app).recipe.order == 4


def test_training_waits_for_a_click_and_reports_its_own_curve(stories):
    recipe = replace(SMALL, seed=41)
    app = start("neural_network", Workspace(network=recipe))
    assert not chart_data(app)
    labelled(app.button, "Train").click().run()
    network = train_network(stories.train, cutoff=4, rare="pool", context=2, seed=41)
    losses = [each.held_out_loss for each in network.history]
    assert f"held-out loss of **{number(min(losses))} bits**" in shown(app)
    assert set(losses) <= set(chart_data(app)[0].y)
    assert "too small" in shown(go(app, "neural_network", "similar-words"))
    assert len(chart_data(app)[0]) == 8
    labelled(go(app, "neural_network", "training").button, "Use it on").click().run()
    assert workspace_of(app).recipe == recipe


def test_the_vectors_lesson_has_an_unseen_context_and_quotes_its_bars():
    app = open_step(start("lessons", view="10-word-vectors"), "Try it")
    if not chart_data(app):  # another test may have trained it
        labelled(app.button, "Train").click().run()
    assert "The training text never has" in shown(app)
    nearest = chart_data(app)[0].iloc[0]
    assert f"` {nearest.label} ` ({number(nearest.y)})" in shown(open_step(app, "Why"))


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.kind)
def test_an_open_token_has_its_probability_and_what_its_kind_can_show(recipe, tiny):
    work = Workspace(other_model=recipe, sentences="She opened it", views={"token": 3})
    model, app = work.model(), start("compare_sentences", work)
    chance = model.explain("She opened it").probability[2]
    assert f"has probability **{probability(chance)}** here" in shown(app)
    assert ("shares its attention" in shown(app)) == (not recipe.learns)
    if recipe.learns:
        likeliest = model.next_tokens("She opened").probability.head(10)
        assert list(chart_data(app)[0].y) == pytest.approx(list(likeliest))
    else:
        _, weights, _ = tiny.attention("She opened it", 2)
        expected = [f"{weight:.0%}" for weight in weights.mean(axis=(0, 1))]
        assert re.findall(r"<small>(\d+%)</small>", shown(app)) == expected


def test_attention_is_that_of_the_chosen_head(tiny):
    work = Workspace(sentences="a cat sat", views={"token": 3, "layer": 2, "head": 1})
    page = shown(start("compare_sentences", work, "where-it-looks"))
    _, weights, _ = tiny.attention("a cat sat", 2)
    assert re.findall(r"<small>(\d+%)</small>", page) == [f"{w:.0%}" for w in weights[1, 0]]


@pytest.mark.parametrize("lesson", ["11-long-context", "12-chat"])
def test_without_a_model_a_lesson_offers_one_and_quotes_nothing(lesson, hub):
    app = open_step(start("lessons", view=lesson), "Try it")
    assert labelled(app.button, "Download").label == "Download 271 MB"
    assert "nothing to explain yet" in shown(open_step(app, "Why"))
    assert not hub.requests


def test_a_download_waits_for_its_size_and_a_failure_loses_nothing(hub):
    work = kinds.with_kind(Workspace(sentences="a cat"), NAME)
    app = start("compare_sentences", work)
    assert not hub.requests
    labelled(app.button, "Ask for its size").click().run()
    hub.is_offline = True
    labelled(app.button, "Download").click().run()
    assert app.error
    assert workspace_of(app).sentences == "a cat"
    hub.is_offline = False
    assert "Perplexity" in shown(labelled(app.button, "Download").click().run())


def test_the_real_models_bear_the_lessons_out(real_models):
    app = open_step(start("lessons", view="11-long-context"), "Why")
    assert int(re.search(r"gives\s+\*\*(\d+)", shown(app))[1]) > 55
    app = open_step(start("lessons", view="12-chat"), "Why")
    tuned = PretrainedRecipe(TUNED).build()
    answer = tuned.answer(QUESTION.default, ANSWER_TOKENS).text
    assert "John Galsworthy" in answer  # who wrote no such book
    assert answer[:40] in shown(app)


def test_the_context_lesson_judges_only_the_question_that_it_asked(tiny):
    app = start("lessons", view="11-long-context")
    labelled(app.button, "The plural").click().run()
    assert "-badge[" in shown(open_step(app, "Why"))
    labelled(open_step(app, "Try it").text_input, "A context").set_value("The key").run()
    assert "-badge[" not in shown(open_step(app, "Why"))
    assert "After ` The key `" in shown(app)


def test_a_word_is_found_in_another_letter_case():
    work = Workspace(other_model=SMALL, views={"word": "DOOR"})
    nearest = neighbours(work.model(), "door", 8).token
    assert list(chart_data(start("neural_network", work, "similar-words"))[0].label) == list(
        nearest
    )
