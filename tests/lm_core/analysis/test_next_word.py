import random

import numpy as np
import pytest

from lm_core import Corpus, Interpolation, Upload, read_corpus, train
from lm_core.analysis.samples import pieces_so_far
from lm_core.tokens import END, Characters, Words
from pages.start.longest_match import predictor
from pages.workspace.examples import example_prompt, example_sentences


def followers(model, prompt, context=2, written=()):
    found = model.predict(model.history(prompt, written), context)
    return dict(zip(model.stream.spell(found.words), found.times.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(10))
def test_the_shares_are_those_of_interpolation_with_full_trust(seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices("abcABC.", k=rng.randint(1, 6))) for _ in range(15)]
    ours = predictor(Corpus.from_texts(texts), Words())
    for context in range(5):
        model = train(texts, lowercase=True, order=context + 1, smoothing=Interpolation(1))
        for length in range(6):
            prompt = " ".join(rng.choices("abcABCz", k=length))
            times = followers(ours, prompt, context)
            shares = {token.lower(): n / sum(times.values()) for token, n in times.items()}
            expected = model.next_tokens(prompt).query("probability > 0")
            assert shares == pytest.approx(
                dict(zip(expected.token, expected.probability, strict=True))
            )


def test_each_word_knows_its_file_and_a_taught_one_has_none():
    corpus = read_corpus([Upload("a.txt", b"we like tea"), Upload("b.txt", b"we like Jam")])
    model = predictor(corpus, Words(), ["We like moss."])
    found = model.predict(model.history("WE LIKE", []), 2)
    sources = {
        model.label(found, word): [model.source(at) for at in model.positions(found, word)]
        for word in found.words
    }
    assert sources == {"tea": ["a.txt"], "Jam": ["b.txt"], "moss": [None]}
    assert model.taught_words(found) == set(model.stream.find(["moss"]))


def test_writing_goes_on_into_a_new_sentence():
    model, written = predictor(Corpus.from_texts(["Up, then down."]), Words()), []
    for _ in range(6):
        found = model.predict(model.history("up", written), 2)
        written.append(model.draw(found, 1, np.random.default_rng(0)))
    assert model.words[written[4]] == END
    pieces = pieces_so_far(model.vocabulary, "up", model.stream.ids[written])
    assert pieces == ["up", ",", " then", " down", ".", " ¶", " Up"]


def test_a_word_is_spelt_as_it_is_in_this_context():
    model = predictor(Corpus.from_texts(["The cat saw the dog and the hen"]), Words())
    found = model.predict(model.history("", []), 1)
    assert model.label(found, found.words[0]) == "The"


def test_temperature_reshapes_the_chances():
    model = predictor(Corpus.from_texts(["a b", "a b", "a c"]), Words())
    assert model.predict(model.history("a", []), 1).chances(0.5) == pytest.approx([0.8, 0.2])


def test_the_cue_is_long_enough_for_the_taught_sentence_to_come_back():
    taught = "It was a purple moon all night"
    model = predictor(Corpus.from_texts(["It was late", "It was cold"]), Words(), [taught, "Hi"])
    assert model.cue(taught, range(2, 5)) == ("It was a", 2)
    assert model.cue("Hi", range(2, 5))[0] == ""


def test_the_cue_lets_it_see_further_where_the_corpus_would_lead_it_astray():
    taught = "The moon is made of cheese"
    model = predictor(Corpus.from_texts(["Tea made of air", "made of tin"]), Words(), [taught])
    assert model.cue(taught, range(2, 5)) == ("The moon", 3)


@pytest.mark.parametrize(
    ("texts", "tokenizer", "prompt"),
    [
        (["we like tea", "we like jam", "we ran", "so be it"], Words(), "we like"),
        (["anna", "andy", "bo"], Characters(), "an"),
    ],
)
def test_examples_come_from_the_corpus(texts, tokenizer, prompt):
    corpus = Corpus.from_texts(texts)
    assert example_prompt(corpus) == prompt
    assert len(followers(predictor(corpus, tokenizer), prompt)) == 2
    first, jumbled, other = example_sentences(corpus)
    assert {first, other} <= set(texts) and sorted(first) == sorted(jumbled)


def test_the_cue_goes_past_an_opening_that_the_corpus_has_too():
    taught = "Mr. Darcy is a vampire from Mars."
    book = Corpus.from_texts([f"Mr. Darcy is {rest}." for rest in ("proud", "here", "a friend")])
    assert predictor(book, Words(), [taught]).cue(taught, range(2, 5)) == (taught[:22], 2)
