"""The way from a unigram's jumble to text that reads."""

import pytest

from lm_core import AddK, Interpolation, train
from lm_core.base.formatting import number, percent
from lm_core.models.ngram import Settings
from pages.workspace.snippet import as_python
from pages.workspace.state import Workspace
from tests.pages.driving import bars_of, cards, go, labelled, shown, start, workspace_of

TRIGRAM = Workspace(settings=Settings(order=3, smoothing=AddK(0.5)))
NOTICE = "A unigram ignores word order"


def without_smoothing(app):
    return labelled(app.toggle, "No smoothing").set_value(True).run()


@pytest.mark.parametrize(
    ("page", "view", "link", "consequence"),
    [
        ("generate", "samples", {}, "so its text is a jumble"),
        ("generate", "step-by-step", {"prompt": "She had"}, "and so your prompt"),
        ("compare_sentences", "ranking", {}, "so it favours any string"),
        ("compare_sentences", "easiest-and-hardest", {}, "so it favours any string"),
    ],
)
def test_a_unigram_says_that_it_ignores_word_order_and_offers_a_trigram(
    page, view, link, consequence
):
    app = start(page, view=view, smoothing="add-k_0.5", **link)
    assert f"{NOTICE}, {consequence}" in shown(app)
    assert NOTICE not in shown(labelled(app.button, "Use a trigram").click().run())
    assert workspace_of(app).settings == TRIGRAM.settings
    assert labelled(go(app, "generate").toggle, "No smoothing").value


def test_other_models_get_no_such_notice(echo):
    for work in (Workspace(settings=Settings(order=2)), Workspace(other_model=echo())):
        for page in ("generate", "compare_sentences"):
            assert "A unigram ignores" not in shown(start(page, work))


def test_no_smoothing_draws_from_the_counts_and_scores_with_the_smoothing(stories):
    app = start("generate", TRIGRAM)
    before, model = cards(app), TRIGRAM.model()
    drawn = TRIGRAM.sampling.draw(train(stories.train, order=3, smoothing=Interpolation(1)))
    assert [card[:2] for card in cards(without_smoothing(app))] == [
        [each.text, f"Perplexity {number(model.evaluate([each.text]).perplexity)}"]
        for each in drawn
    ]
    assert cards(app) != before
    assert cards(labelled(app.toggle, "No smoothing").set_value(False).run()) == before


def test_no_smoothing_acts_on_every_tab_of_generate(stories):
    app = without_smoothing(start("generate", TRIGRAM))
    samples = [card[0] for card in cards(app)]
    assert [card[0] for card in cards(go(app, "generate", "copying"))[4:6]] == samples[:2]
    labelled(go(app, "generate", "step-by-step").text_input, "Prompt").set_value("had been").run()
    counted = train(stories.train, order=3, smoothing=Interpolation(1)).next_tokens("had been")
    assert bars_of(app)[0][1] == percent(counted.probability.max())


@pytest.mark.parametrize("page", ["tune", "compare_sentences", "beat_the_model"])
def test_no_smoothing_leaves_the_other_pages_alone(page):
    app = without_smoothing(start("generate", TRIGRAM))
    assert workspace_of(app).settings == TRIGRAM.settings
    assert shown(go(app, page)) == shown(start(page, TRIGRAM))


@pytest.mark.parametrize("order", [1, 2, 4])
def test_python_prints_the_samples_on_screen_at_any_order(order, capsys):
    app = without_smoothing(start("generate", TRIGRAM))
    labelled(app.slider, "N-gram order").set_value(order).run()
    exec(as_python(workspace_of(app)), {})
    assert capsys.readouterr().out.splitlines()[2:] == [card[0] for card in cards(app)]
