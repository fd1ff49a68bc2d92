import math

import pytest

from lm_core import AddK, Corpus, Interpolation, MaximumLikelihood, train
from lm_core.analysis.comparison import at_common_size, authorship, compare, fair_text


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
    assert list(table["differs in"][["letters", "wide"]]) == ["tokenizer", "V"]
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


def test_models_that_are_all_infinite_have_no_rank():
    models = {str(n): train(["a b"], order=n, smoothing=MaximumLikelihood()) for n in (1, 2)}
    assert compare(models, Corpus.from_texts(["z"]))["rank"].isna().all()


def test_text_that_a_model_saw_in_other_units_is_left_out():
    sentences = ["It rained all day.", "We stayed in.", "Nobody called.", "The cat slept well."]
    paragraphs = [" ".join(sentences[:3]), "Then the sun came out, and we all went for a walk."]
    models = {"by sentence": train(sentences)}
    assert list(fair_text(models, Corpus.from_texts(paragraphs)).text) == paragraphs[1:]
    fair = fair_text({"by paragraph": train(paragraphs)}, Corpus.from_texts(sentences))
    assert (list(fair.text), fair.seen_by) == (sentences[3:], {"by paragraph": 3})


def test_a_few_short_lines_may_recur_but_not_many_and_not_for_one_model_alone():
    text = Corpus.from_texts(["Yes.", "No.", *"abcdefgh"])
    models = {"x": train(["Yes.", "No."]), "y": train(["Yes."])}
    left, seen_by, recurring = fair_text(models, text)
    assert (list(left), seen_by, recurring) == (["Yes.", *"abcdefgh"], {"x": 1}, 1)
    assert fair_text({"x": train(text)}, text, ["x"]) == (None, {"x": 10}, 0)


def test_authorship_follows_bayes_rule():
    models = {"x": train(["a a b"], smoothing=AddK(1)), "y": train(["a b b"], smoothing=AddK(1))}
    table = authorship(at_common_size(models), "a").set_index("model")
    assert table.chance.to_dict() == pytest.approx({"x": 3 / 5, "y": 2 / 5})
    impossible = {name: model.with_smoothing(MaximumLikelihood()) for name, model in models.items()}
    assert list(authorship(impossible, "z").impossible) == ["z", "z"]


def test_models_with_different_tokens_are_ranked_by_bits_per_byte(stories):
    models = {
        "letters": train(stories.train, "characters", order=5),
        "few": train(stories.train, "bpe", order=2, merges=10),
        "many": train(stories.train, "bpe", order=2, markers="both"),
        "words": train(stories.train, order=2),
        "lower": train(stories.train, "bpe", lowercase=True),
    }
    table = compare(at_common_size(models), stories.development).set_index("model")
    assert set(table["ranked by"]) == {"bits per byte"}
    assert table["rank"].dropna().to_dict() == {"letters": 1, "many": 2, "few": 3}
    assert list(table["differs in"][["words", "lower"]]) == ["tokenizer", "letter case"]
    assert list(table["why no bits per byte"] != "") == list(table["bits per byte"].isna())
    best, few = (models[name].evaluate(stories.development) for name in ("letters", "few"))
    gaps, lengths = few.spelling_bits() - best.spelling_bits(), best.text_bytes
    gap = few.bits_per_byte - best.bits_per_byte
    error = math.sqrt(((gaps - lengths * gap) ** 2).sum()) / lengths.sum()
    interval = [gap - 1.96 * error, gap + 1.96 * error]
    assert [table.low.few, table.high.few] == pytest.approx(interval, abs=0.3 * error)


def test_subwords_compare_by_perplexity_only_with_the_same_merges(stories):
    def measure(other):
        return compare({"x": train(stories.train, "bpe"), "y": other}, stories.test)["ranked by"][0]

    assert measure(train(stories.train, "bpe", order=2)) == "perplexity"
    assert measure(train(stories.development, "bpe")) == "bits per byte"


def test_authorship_across_tokenizers_leaves_the_markers_out():
    models = {
        name: train(["aab", "ab"], name, smoothing=AddK(1), merges=0)
        for name in ("bpe", "characters", "words")
    }
    chances = authorship(models, "a").set_index("model").chance
    assert chances.dropna().to_dict() == pytest.approx({"characters": 24 / 25, "bpe": 1 / 25})
