import re

from lm_core import train
from lm_core.models.ngram import Settings
from pages.workspace.source import Source
from pages.workspace.state import Pin, Workspace
from tests.pages.driving import (
    all_measures,
    arrive,
    chart_data,
    labelled,
    shown,
    start,
    workspace_of,
)


def pieces(app):
    rows = re.findall('class="lm-pieces".*?</div>', shown(app))
    return [re.findall("<bdi>(.*?)</bdi><small>(.*?)<", row) for row in rows]


def test_one_text_under_each_kind_of_token(stories):
    app = start("tokens", Workspace(views={"cut_text": "the é"}))
    words, subwords, characters, in_bytes = pieces(app)
    assert (words[0][0], words[1]) == ("the", ("é", "?"))
    assert len(subwords) == len(train(stories.train, "bpe").tokenize("the é"))
    assert (characters[-1], in_bytes[-2:]) == (("é", "233"), [(r"\xc3", "195"), (r"\xa9", "169")])
    assert "2.6 (the first has 1.0) bytes per character" in shown(
        labelled(app.button, "Hindi").click().run()
    )


def test_a_pasted_exercise_merge_by_merge():
    views = {
        "merge_source": "exercise",
        "merge_exercise": "hug\nhug\nhug\npug\npug\nhut",
        "cut_text": "hugs",
    }
    app = start("tokens", Workspace(views=views), "merge-by-merge")
    assert "` u ` and ` g ` become ` ug `: that pair occurs **5 times**" in shown(app)
    assert chart_data(app)[0].y.tolist() == [5, 4, 2, 1]
    labelled(app.button, "Next merge").click().run()
    assert pieces(app) == [[("h", "104"), ("ug", "256"), ("s", "115")]]
    assert "learning stops here" in shown(labelled(app.slider, "Merges made").set_value(3).run())


def test_the_curve_passes_through_the_headline(stories):
    app = start("tune", tokens="bpe", merges="300", order="2")
    expected = train(stories.train, "bpe", order=2, merges=300).evaluate(stories.development)
    assert f"Bits per byte {expected.bits_per_byte:.3f}" in shown(app)
    assert all_measures(app).development["Bits per byte"] == f"{expected.bits_per_byte:.4f}"
    assert chart_data(app)[0].query("current").y.tolist() == [expected.bits_per_byte]


def test_the_curves_say_why_they_end_and_whether_they_turn():
    unigram, longer = (
        shown(start("tokens", view="how-many-merges", order=order)) for order in "15"
    )
    assert "The curves end at 1,988" in unigram
    assert ("still outweigh" in unigram, "still outweigh" in longer) == (True, False)


def test_subwords_set_the_cut_off_aside_and_a_link_with_both_is_told_why():
    app = start("tune", cutoff="3")
    labelled(app.selectbox, "Tokenizer").set_value("bpe").run()
    assert [slider.label for slider in app.select_slider] == ["BPE merges"]
    labelled(app.selectbox, "Tokenizer").set_value("words").run()
    assert workspace_of(app).settings.cutoff == 3
    assert "cannot have a cut-off" in shown(arrive(tokens="bpe", cutoff="3"))


def test_other_tokens_are_ranked_by_bits_per_byte_and_words_are_told_what_to_choose():
    pins = [Pin(name, Source(), Settings(name, order=2)) for name in ("characters", "bpe")]
    app = start("compare_models", Workspace(pins=tuple(pins)))
    assert app.dataframe[0].value.model.tolist() == ["bpe", "characters"]
    assert "The current model is left out, as it differs in tokenizer" in shown(app)
    app = start("compare_models", Workspace(pins=(*pins, Pin("words", Source(), Settings()))))
    table = app.dataframe[0].value
    assert table.model.tolist() == ["bpe", "characters", "words"]
    assert table["rank"].tolist()[:2] == [1, 2] and "perplexity" not in table
    assert " to " in table["gap to best (95%)"][1]
    assert "choose subwords or characters" in app.info[-1].value
