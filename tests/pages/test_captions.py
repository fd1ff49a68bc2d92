"""Captions beside samples and counts say what is the case for these settings."""

import re
from collections import Counter
from dataclasses import replace

from lm_core import MaximumLikelihood, train
from lm_core.base.formatting import percent
from lm_core.models.ngram import Settings
from lm_core.tokens import Words
from pages.workspace.source import Source
from pages.workspace.state import Sampling, Workspace
from tests.pages.driving import go, labelled, next_tokens_html, shown, start

CARD = re.compile(r'lm-main"><bdi class="lm-text">(.*?)</bdi>')


def test_what_top_k_leaves_out_is_the_rest_of_the_bars(stories):
    app = start("generate", Workspace(sampling=Sampling(top_k=3)), "step-by-step")
    held = train(stories.train).next_tokens().probability.head(3).sum()
    assert "after top-k 3" in next_tokens_html(app)
    assert "Chance of being drawn" not in next_tokens_html(start("generate", view="step-by-step"))
    assert f"3 tokens can be drawn, which leaves out {percent(1 - held)}" in shown(app)
    assert "reshaped by top-k 3" in shown(go(app, "generate", "samples"))


def test_greedy_samples_are_not_said_to_be_drawn_by_chance():
    text = shown(start("generate", greedy="on"))
    assert "by its probability" not in text
    assert "likeliest known token is always taken" in text


def test_each_order_shows_the_samples_of_that_order():
    app = start("generate", order="3")
    samples = CARD.findall(shown(app))
    assert CARD.findall(shown(go(app, "generate", "orders-side-by-side")))[4:6] == samples[:2]


def test_copying_shows_two_samples_of_each_order_and_every_source():
    settings = Settings(order=3, smoothing=MaximumLikelihood(), markers="none")
    app = start("generate", Workspace(settings=settings, sampling=Sampling(40)), "copying")
    labelled(app.slider, "Shortest run").set_value(3).run()
    text = shown(app)
    assert text.count("% copied") == 4 * 2
    assert "<details>" in text
    assert text.count("Training sentence ") == text.count("<mark>")


def test_a_labels_counts_are_part_of_the_training_texts():
    app = start("frequencies", Workspace(Source("reviews")), "two-corpora")
    table = app.dataframe[0].value.set_index("token")
    whole = go(app, "frequencies", "tokens").dataframe[0].value.set_index("token")["count"]
    assert (table["count in first"] + table["count in second"]).equals(whole[table.index])


def test_an_unknown_token_does_not_pass_for_one_that_was_counted(stories):
    settings = Settings(cutoff=1, rare="pool")
    workspace = Workspace(settings=settings, sentences="the zeppelin")
    text = shown(start("compare_sentences", workspace, "one-token-s-arithmetic"))
    assert "` zeppelin ` is unknown" in text
    counts = Counter(token for each in stories.train for token in Words().tokenize(each))
    assert f"` ⟨unk⟩ `: count {list(counts.values()).count(1):,} " in text


def test_the_game_folds_typed_answers_away():
    toy = Source("toy")
    assert not start("beat_the_model", Workspace(toy)).main.expander
    app = start("beat_the_model", Workspace(replace(toy, typed_held_out="the dog sat")))
    (folded,) = app.main.expander
    assert (folded.proto.expanded, folded.text_area[0].value) == (False, "the dog sat")
