import html
import re

import pytest

from pages.workspace.source import Source
from pages.workspace.state import Workspace
from tests.pages.driving import chart_data, labelled, shown, source_of, start, uploads_of

TEXT = source_of("\n".join(f"the word{n} <i>end" for n in range(40)))


def on(view, source=TEXT, **views):
    return start("frequencies", Workspace(source, views=dict(**views)), view)


def test_the_whole_corpus_is_counted_unless_the_training_text_is_chosen():
    app = on("tokens", search="the")
    assert "The **whole corpus** has" in shown(app)
    assert app.dataframe[0].value.iloc[0].to_dict().keys() == {"rank", "token", "count", "share"}
    assert app.dataframe[0].value["count"][0] == 40
    app = on("tokens", search="the", counted_in="training")
    assert "The **training text** has" in shown(app)
    assert app.dataframe[0].value["count"][0] == 32
    assert "probability" in app.dataframe[0].value
    assert labelled(app.slider, "Interpolation weight").value == 0.95
    assert labelled(app.select_slider, "Cut-off").value == 0


@pytest.mark.parametrize(("counted_in", "times"), [("whole", 40), ("training", 32)])
def test_ngrams_and_two_corpora_follow_that_choice(counted_in, times):
    assert f"occurs {times} times in the {counted_in}" in shown(
        on("n-grams", counted_in=counted_in, prefix="⟨s⟩")
    )
    app = on("two-corpora", counted_in=counted_in, contrast_length=2)
    assert app.dataframe[0].value["count in first"].max() == times


def test_kafkas_sister(test_data):
    source = Source(uploads_of(test_data / "corpora" / "die-verwandlung.txt"))
    first = on("tokens", source, search="Schwester").dataframe[0].value.iloc[0]
    assert (first.token, first["count"]) == ("Schwester", 107)


def test_the_concordance_keeps_text_as_text():
    text = "a < b & <blink x owl"
    app = on("concordance", source_of(text), phrase="owl")
    (summary,) = re.findall("<summary.*?</summary>", shown(app))
    assert html.unescape(re.sub("<.*?>", "", summary)) == f"{text}line 1"


def test_an_ngram_opens_its_concordance():
    app = labelled(on("n-grams", ngram_length=1, prefix="word7").button, "Concordance of")
    assert "word7 ` occurs **1 time** in the whole corpus." in shown(app.click().run())


def test_one_click_leaves_the_content_words():
    app = on("tokens", source_of("It's the owl, and I don't like it"), hide_punctuation=True)
    labelled(app.button, "Add English function words").click().run()
    assert set(app.dataframe[0].value.token) == {"owl", "like"}


def test_an_opening_that_is_longer_than_the_ngram_is_named():
    assert "has 3 tokens" in shown(on("n-grams", prefix="Mr. Darcy"))


def test_hiding_everything_says_so():
    assert "Every token is hidden" in shown(on("tokens", hide_punctuation=True, hide_commonest=99))


def test_the_grid_has_v_and_each_rows_total_over_all_tokens():
    work = Workspace(source_of("a b\na b\na c"), views={"grid_tokens": "a b"})
    app = start("frequencies", work, "bigram-grid")
    assert "V = 5." in shown(app)
    rows = [row.split(" ", 1)[1] for row in chart_data(app)[0].row.unique()]
    assert rows == ["⟨s⟩ (3)", "a (3)", "b (2)"]
