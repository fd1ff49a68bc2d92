import math
import re
from decimal import Decimal

import pytest

from lm_core import AddK, MaximumLikelihood, train
from lm_core.analysis import sentences
from lm_core.analysis.counts import token_arithmetic
from tests.reference import random_case


def ranking(model, typed):
    return sentences.ranking(model, model.typed(typed)).table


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
    assert worked.rank == 2
    likeliest = sentences.likeliest_at(model, "a c", 1, 2)
    assert list(likeliest.token) == ["b", "c"]
    assert list(likeliest.probability) == pytest.approx([3 / 8, 2 / 8])
    assert list(worked.matched) == list(model.vocabulary.ids_of(["a", "c"]))
    assert token_arithmetic(model, "a z", 1).rank is None


def test_tokens_that_the_model_does_not_know_are_named_as_such():
    model = train(["a b", "a c", "a a"], order=2, smoothing=AddK(1), cutoff=1, rare="pool")
    worked = token_arithmetic(model, "b zeppelin", 1)
    assert (worked.steps[0].ngram, worked.unknown) == ("⟨unk⟩ ⟨unk⟩", {"b": 1, "zeppelin": 0})


def test_kneser_ney_counts_raw_after_the_start_marker_and_at_the_top():
    model = train(["a b c", "a b d"], order=3)
    kinds = [
        [s.is_continuation_count for s in token_arithmetic(model, "a b", t).steps] for t in (0, 1)
    ]
    assert kinds == [[True, False], [True, True, False]]


def test_an_impossible_token_has_no_rank_and_ties_are_counted():
    model = train(["a b", "a c"], order=2, smoothing=MaximumLikelihood(), markers="none")
    worked = token_arithmetic(model, "b a", 1)
    assert (worked.rank, len(sentences.likeliest_at(model, "b a", 1, 10))) == (None, 0)
    tied = token_arithmetic(model, "a c", 1)
    assert (tied.rank, tied.ties) == (1, 1)


@pytest.mark.parametrize(
    ("k", "formula"),
    [(1, r"\frac{2 + 1}{3 + 10}"), (1e-5, r"\frac{2 + 0.00001}{3 + 0.00001 \times 10}")],
)
def test_add_k_looks_as_it_does_in_a_textbook(k, formula):
    model = train(["a b", "a b", "a c"], order=2, smoothing=AddK(k), vocab_size=10)
    assert token_arithmetic(model, "a b", 1).steps[0].formula == formula


def test_a_unigram_ties_word_orders(stories):
    typed = ["zebra quark", "she opened the old door", "door old the opened she"]
    table = ranking(train(stories.train), typed)
    assert list(zip(table["rank"], table.tied, strict=True)) == [(1, True), (1, True), (3, False)]
    assert not ranking(train(stories.train, order=2), typed).tied.any()


def test_each_infinite_sentence_names_its_ngram():
    model = train(["a b"], order=2, smoothing=MaximumLikelihood())
    table = ranking(model, ["a", "a b", "b"])
    assert list(table.impossible) == ["", "a ⟨/s⟩", "⟨s⟩ b"]
    assert list(table["rank"]) == [1, 2, 2]
    assert ranking(model, ["a", "b"])["rank"].isna().all()


def test_a_long_review_has_a_probability_too_small_for_a_float(stories):
    model, review = train(stories.train, "characters"), " ".join(stories.test)[:5000]
    row = ranking(model, [review]).iloc[0]
    exact = math.prod(map(Decimal, model.explain(review).probability))
    assert exact < Decimal("1e-5000")
    assert float(2 ** Decimal(row["log2 probability"]) / exact) == pytest.approx(1, abs=0.01)
    assert row.perplexity < 50
    steps, _, underflow = sentences.working(model, review)
    assert steps["product in a float"][underflow - 1] > 0 == steps["product in a float"][underflow]


def test_easiest_and_hardest(stories):
    model = train(stories.train)
    ordered = sorted(stories.test, key=lambda text: model.evaluate([text]).entropy)
    assert sentences.extremes(model.evaluate(stories.test), stories.test, 3) == (
        ordered[:3],
        ordered[::-1][:3],
    )
