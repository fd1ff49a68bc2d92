import math

import pytest

from lm_core import AddK, Corpus, CorpusError, MaximumLikelihood, SettingsError, train
from lm_core.models.ngram.settings import Settings
from lm_core.teaching.diagnosis.search import MAX_CORPUS_CHARACTERS, MEASURES, diagnose
from lm_core.teaching.diagnosis.student_answers import read_answer
from tests.reference import random_case

CORPUS = Corpus.from_texts(["the cat sat", "the dog sat", "The cat ran"])
ADD_ONE = Settings(order=2, smoothing=AddK(1))


def factors(size):
    """Add-one for `the cat sat </s>`, counted by hand. Our V is 8."""
    return [3 / (3 + size), 2 / (2 + size), 2 / (2 + size), 3 / (2 + size)]


P = math.prod(factors(8))


def explain(answer, measure="perplexity", sentences=("the cat sat",), settings=ADD_ONE):
    typed = answer if isinstance(answer, str) else f"{answer:.9e}"
    return diagnose(CORPUS, list(sentences), settings, typed, measure)


@pytest.mark.parametrize(
    ("measure", "value"),
    [("probability", P), ("perplexity", P**-0.25), ("entropy", -math.log2(P) / 4)],
)
def test_a_right_answer_needs_no_explanation(measure, value):
    found = explain(value, measure)
    assert (found.agrees, found.explanations, found.vocab_size) == (True, (), 8)
    assert found.value == pytest.approx(value)


@pytest.mark.parametrize(
    ("answer", "measure", "phrases"),
    [
        (math.prod(factors(7)), "probability", ["V = 7: the known tokens, with no place"]),
        (math.prod(factors(9)), "probability", ["V = 9: the known tokens and two more"]),
        (math.prod(factors(6)), "probability", ["V = 6: the distinct tokens without"]),
        (math.prod(factors(7)[:3]), "probability", ["did not count or score the end"]),
        (4 / (15 + 9) * math.prod(factors(9)), "probability", ["both"]),
        (4 / 10 * 3 / 10 * 2 / 9 * 3 / 9, "probability", ["lower case"]),
        (P, "perplexity", ["gave the probability"]),
        (1 / P, "perplexity", ["per sentence"]),
        (P ** (-1 / 3), "perplexity", ["left it out"]),
        (P ** (-1 / 5), "perplexity", ["included `<s>`"]),
        (2 ** (-math.log(P) / 4), "perplexity", ["natural logarithms, but then raised 2"]),
        (-math.log(P) / 4, "entropy", ["natural logarithms"]),
        (math.log10(P), "probability", ["logarithm of the probability", "base 10"]),
        (-sum(p * math.log2(p) for p in factors(8)), "entropy", ["−Σ P log P"]),
        (-math.log(math.prod(factors(6))), "entropy", ["V = 6", "per sentence", "natural"]),
    ],
)
def test_each_convention_is_named_with_nothing_else(answer, measure, phrases):
    found = explain(answer, measure)
    assert not found.agrees
    best = found.explanations[0]
    assert best.value == pytest.approx(answer)
    for phrase, difference in zip(phrases, best.differences, strict=True):
        assert phrase in difference


@pytest.mark.parametrize(
    ("answer", "measure", "phrase"),
    [
        ("5.2855", "perplexity", "left out the last factor"),
        ("6.8539", "perplexity", "left out the first factor"),
        ("5.4496", "perplexity", "no markers at all"),
        ("1/6", "probability", "did not add V to the denominator"),
        ("9.9233", "perplexity", "V = 17: how many tokens the corpus has"),
        (f"{7 / 29 / 5 / 11 / 5 / 5 / 11:.6e}", "probability", "its unigram probability"),
        (
            f"{4 / 4 * 3 / 7 / 3 * 2 / 2 * 3 / 7 / 3:.6e}",
            "probability",
            "added 1 to the denominator",
        ),
    ],
)
def test_the_commonest_slips_in_the_textbook_exercise(answer, measure, phrase):
    corpus = Corpus.from_texts(
        ["the cat sat on the mat", "the dog sat on the log", "the cat saw the dog"]
    )
    textbook = Settings("whitespace", order=2, smoothing=AddK(1), vocab_size="closed")
    found = diagnose(corpus, ["the dog saw the cat"], textbook, answer, measure)
    (only,) = found.explanations[0].differences
    assert phrase in only


def test_averaged_perplexities():
    sentences = ["the cat sat", "dog"]
    model = train(CORPUS, order=2, smoothing=AddK(1))
    mean = model.evaluate(sentences).by_text().perplexity.mean()
    (only,) = explain(mean, sentences=sentences).explanations
    assert ["averaged" in difference for difference in only.differences] == [True]


def test_an_unknown_word_under_a_vocabulary_with_no_room_for_it():
    by_hand = explain("3/630", "probability", ["the emu"]).explanations[0]
    assert (by_hand.vocab_size, len(by_hand.differences)) == (7, 1)
    assert "closed" in explain("inf", sentences=["the emu"]).explanations[0].differences[0]


def test_a_difference_that_changes_nothing_is_not_named():
    unsmoothed = Settings(order=2, smoothing=MaximumLikelihood(), lowercase=True)
    every = explain("1/3", sentences=["the dog sat"], settings=unsmoothed).explanations
    assert every[0].differences == ("You gave the probability, not the perplexity.",)
    assert not any("V =" in words for match in every for words in match.differences)


def test_fewest_differences_come_first_and_a_stray_number_has_none():
    lengths = [len(match.differences) for match in explain("3.9").explanations]
    assert lengths == sorted(lengths)
    assert len(set(lengths)) > 1
    assert explain("123.456789").explanations == ()


@pytest.mark.parametrize("seed", range(15))
def test_our_value_is_the_engines_for_any_settings(seed):
    texts, options, sentences = random_case(seed)
    model, measure = train(texts, **options), MEASURES[seed % 3]
    scored = model.evaluate(model.typed(sentences))
    expected = 2**scored.log2_likelihood if measure == "probability" else getattr(scored, measure)
    found = diagnose(Corpus.from_texts(texts), sentences, model.settings, "7.7", measure)
    assert found.value == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("3.46", 3.4641, 3.466),
        (" 3,46 ", 3.4551, 3.454),
        ("3.460", 3.4604, 3.4641),
        ("1/27", 1 / 27, 0.03704),
        ("3 / 1,000", 0.003, 3),
        ("2.3e-5", 2.34e-5, 2.36e-5),
        ("2.3 × 10^−5", 2.34e-5, 2.36e-5),
        ("1,476", 1475.857, 1475),
        ("1,476", 1.4758, 1.475),
        ("0.13", 0.125, 0.124),
        ("0", 0, 1e-9),
        ("inf", math.inf, 1e300),
        ("-∞", -math.inf, math.inf),
    ],
)
def test_an_answer_matches_to_the_precision_typed(typed, inside, outside):
    assert read_answer(typed).matches(inside)
    assert not read_answer(typed).matches(outside)


@pytest.mark.parametrize("typed", ["", "abc", "nan", "1/0", "1/2/3", "1.2.3", "1e999", "9" * 5000])
def test_junk_is_refused(typed):
    with pytest.raises(SettingsError, match="Type a decimal"):
        explain(typed)


def test_what_is_too_large_or_missing_is_refused():
    for size in (MAX_CORPUS_CHARACTERS + 1, 10**6):
        with pytest.raises(CorpusError, match="20,000 characters"):
            diagnose(Corpus.from_texts(["a" * size]), ["a"], ADD_ONE, "1", "entropy")
    with pytest.raises(CorpusError, match="up to 10 sentences"):
        explain("1", sentences=["the"] * 11)
    with pytest.raises(CorpusError, match="not blank"):
        explain("1", sentences=[" "])
    with pytest.raises(SettingsError, match="compare the entropy"):
        explain("0", "probability", ["a " * 900])
    with pytest.raises(SettingsError, match="measure"):
        explain("1", "coverage")
