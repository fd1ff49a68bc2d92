import math
import re
from decimal import Decimal

import pytest

from lm_core import AddK, MaximumLikelihood, train
from lm_core.analysis import sentences
from lm_core.analysis.counts import token_arithmetic
from tests.reference import random_case


def value_of(latex, lower):
    python = re.sub(r"P_\{\d+\}", repr(lower), latex).replace(r"\times", "*")
    return eval(re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"((\1) / (\2))", python))


@pytest.mark.parametrize("seed", range(150))
def test_the_parts_and_the_formulas_give_the_probability(seed):
    texts, options, held_out = random_case(seed)
    model = train(texts, **options)
    for sentence in (held_out[0][:12], held_out[-1]):
        for token, expected in enumerate(model.explain(sentence).probability):
            worked, lower = token_arithmetic(model, sentence, token), None
            parts = worked.floor + sum(step.contribution for step in worked.steps)
            assert worked.probability == pytest.approx(expected) == pytest.approx(parts)
            for step in worked.steps:
                if step.formula:  # discounts are printed to four digits
                    assert value_of(step.formula, lower) == pytest.approx(step.probability, 5e-3)
                    lower = step.probability


def test_rank_expectation_and_matched_ngram():
    model = train(["a b", "a b", "a c"], order=2, smoothing=AddK(1))
    worked = token_arithmetic(model, "a c", 1)
    assert (worked.rank, worked.expected.token[0]) == (2, "b")
    assert list(worked.matched) == list(model.vocabulary.ids_of(["a", "c"]))
    assert token_arithmetic(model, "a z", 1).rank is None


def test_a_unigram_ties_word_orders(stories):
    typed = ["zebra quark", "she opened the old door", "door old the opened she"]
    table = sentences.ranking(train(stories.train), typed)
    assert list(zip(table["rank"], table.tied, strict=True)) == [(1, True), (1, True), (3, False)]
    assert not sentences.ranking(train(stories.train, order=2), typed).tied.any()


def test_each_infinite_sentence_names_its_ngram():
    model = train(["a b"], order=2, smoothing=MaximumLikelihood())
    table = sentences.ranking(model, ["a", "a b", "b"])
    assert list(table.impossible) == ["", "a ⟨/s⟩", "⟨s⟩ b"]
    assert list(table["rank"]) == [1, 2, 2]


def test_a_long_review_has_a_probability_too_small_for_a_float(stories):
    model, review = train(stories.train, "characters"), " ".join(stories.test)[:5000]
    row = sentences.ranking(model, [review]).iloc[0]
    exact = math.prod(map(Decimal, model.explain(review).probability))
    assert exact < Decimal("1e-5000")
    assert float(Decimal(row.probability) / exact) == pytest.approx(1, abs=0.01)
    assert row.perplexity < 50
    steps, _, underflow = sentences.working(model, review)
    assert steps["product in a float"][underflow - 1] > 0 == steps["product in a float"][underflow]


def test_easiest_and_hardest(stories):
    model = train(stories.train)
    ordered = sorted(stories.test, key=lambda text: model.evaluate([text]).entropy)
    assert sentences.extremes(model, stories.test, 3) == (ordered[:3], ordered[::-1][:3])
