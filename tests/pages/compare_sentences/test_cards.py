"""Sentences as cards, and what a click on a token opens."""

from lm_core import AddK, train
from lm_core.base.formatting import number
from lm_core.models.ngram import Settings
from pages.workspace.state import Workspace
from tests.pages.driving import cards, chart_data, labelled, markup, shown, source_of, start
from tests.protocol import Visitor

TEXT, ADD_ONE = source_of("a b\na b\na c"), Settings(order=2, smoothing=AddK(1))


def test_a_card_has_the_perplexity_and_the_log_probability():
    app = start("compare_sentences", Workspace(TEXT, ADD_ONE, sentences="a c"))
    # 4/8 × 2/8 × 2/6 = 1/24, over three tokens.
    assert cards(app) == [["ac⟨/s⟩", "Perplexity 2.88", "log₂ probability −4.58"]]
    assert "has probability" not in shown(app)


def test_an_n_grams_token_opens_its_arithmetic():
    views = {"sentence": 2, "token": 2}
    app = start("compare_sentences", Workspace(TEXT, ADD_ONE, sentences="a b\na c", views=views))
    assert "` c ` has probability **0.25** here: a surprisal of **2.00 bits**" in shown(app)
    assert r"\frac{1 + 1}{3 + 5}" in shown(app)
    assert "It ranks 2 of 4 known tokens" in shown(app)
    assert list(chart_data(app)[0].label[:2]) == ["b", "c"]
    assert "` a c ` occurs 1 time" in shown(app)
    assert "has probability" not in shown(labelled(app.button, "Close").click().run())


def test_a_click_opens_a_token_and_a_second_closes_it(server):
    visitor = Visitor(server, "compare_sentences")
    visitor.set("Your sentences", "She opened the door.\nIt was late.")
    for place, token in [((1, 4), "door"), ((2, 3), "late")]:
        visitor.set("tokens", place)
        assert f"` {token} ` has probability" in visitor.text
        assert visitor.text.count("has probability") == 1
    visitor.set("tokens", (2, 3))
    assert "has probability" not in visitor.text
    visitor.leave()


def test_held_out_text_gives_its_five_easiest_and_hardest_and_the_typed_ones_stay(stories):
    app = start("compare_sentences", Workspace(sentences="mine"))
    labelled(app.button, "Rank held-out text").click().run()
    model = train(stories.train)
    each = sorted(model.evaluate([text]).perplexity for text in stories.development)
    expected = [f"Perplexity {number(value)}" for value in (*each[:5], *each[::-1][:5])]
    assert [card[1] for card in cards(app)] == expected
    assert not app.text_area
    assert labelled(app.button, "Rank your own").click().run().text_area[0].value == "mine"


def test_a_token_of_held_out_text_opens_too():
    work = Workspace(views={"sentence": 6, "token": 1})
    app = start("compare_sentences", work, "easiest-and-hardest")
    hardest = markup(app).css(".lm-card")[5].css_first("button").text()
    assert f"` {hardest} ` has probability" in shown(app)
    assert len(cards(labelled(app.button, "Close").click().run())) == 10
    assert "has probability" not in shown(app)
