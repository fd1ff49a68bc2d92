import math

import pytest

from lm_core import AddK, Interpolation, MaximumLikelihood, train
from lm_core.analysis.comparison import at_common_size, authorship, compare


def test_models_of_different_corpora_share_the_union_of_their_vocabularies():
    models = at_common_size({"x": train(["a b"]), "y": train(["b c d"], cutoff=1)})
    assert [model.vocab_size for model in models.values()] == [6, 6]


def test_only_comparable_models_are_ranked(stories):
    models = {
        "unigram": train(stories.train),
        "trigram": train(stories.train, order=3),
        "letters": train(stories.train, "characters"),
        "wide": train(stories.train, vocab_size=10**6),
    }
    table = compare(at_common_size(models), stories.test).set_index("model")
    assert table["rank"].dropna().to_dict() == {"trigram": 1, "unigram": 2}
    assert list(table["differs in"][["letters", "wide"]]) == ["tokenizer", "N"]
    assert 0 < table.low.unigram < table.perplexity.unigram - table.perplexity.trigram
    assert table.perplexity.unigram - table.perplexity.trigram < table.high.unigram
    assert compare(at_common_size(models, always=True), stories.test)["rank"].count() == 3


def test_a_difference_by_chance_has_an_interval_that_holds_zero(stories):
    models = {str(w): train(stories.train, smoothing=Interpolation(w)) for w in (0.82, 0.84)}
    second = compare(models, stories.development).iloc[1]
    assert second.low < 0 < second.high


def test_the_interval_holds_95_percent(stories):
    """The mean of many texts is nearly normal, so it is 1.96 standard errors to either side."""
    models = {str(w): train(stories.train, smoothing=Interpolation(w)) for w in (0.8, 0.81)}
    table = compare(models, stories.development)
    best, second = (models[name].evaluate(stories.development).by_text() for name in table.model)
    gap = second.bits - best.bits
    residuals = gap - second.tokens * gap.sum() / second.tokens.sum()
    error = table.perplexity[0] * math.log(2) * math.sqrt((residuals**2).sum()) / best.tokens.sum()
    assert table.high[1] - table.low[1] == pytest.approx(2 * 1.96 * error, rel=0.07)


def test_authorship_follows_bayes_rule():
    models = {"x": train(["a a b"], smoothing=AddK(1)), "y": train(["a b b"], smoothing=AddK(1))}
    table = authorship(at_common_size(models), "a").set_index("model")
    assert table.chance.to_dict() == pytest.approx({"x": 3 / 5, "y": 2 / 5})
    impossible = {name: model.with_smoothing(MaximumLikelihood()) for name, model in models.items()}
    assert list(authorship(impossible, "z").impossible) == ["z", "z"]
