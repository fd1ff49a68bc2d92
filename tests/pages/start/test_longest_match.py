import random

import numpy as np
import pytest

from lm_core import Corpus, Interpolation, Upload, read_corpus, train
from lm_core.analysis.samples import next_step
from lm_core.models import SamplingParams
from lm_core.tokens import Characters, Words
from pages.start.longest_match import LongestMatch
from pages.workspace.examples import example_prompt, example_sentences

predictor = LongestMatch.of


def history(model, prompt):
    return model.vocabulary.opening(model.tokenize(prompt))


def chances(model, prompt, context=2):
    found = model.with_context(context).next_tokens(prompt).query("probability > 0")
    return dict(zip(found.token, found.probability, strict=True))


@pytest.mark.parametrize("seed", range(10))
def test_the_shares_are_those_of_interpolation_with_full_trust(seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices("abcABC.", k=rng.randint(1, 6))) for _ in range(15)]
    ours = predictor(Corpus.from_texts(texts), Words())
    for context in range(5):
        model = train(texts, lowercase=True, order=context + 1, smoothing=Interpolation(1))
        for length in range(6):
            prompt = " ".join(rng.choices("abcABCz", k=length))
            expected = model.next_tokens(prompt).query("probability > 0")
            assert chances(ours, prompt, context) == pytest.approx(
                dict(zip(expected.token, expected.probability, strict=True))
            )


def test_each_word_knows_its_file_and_a_taught_one_has_none():
    corpus = read_corpus([Upload("a.txt", b"we like tea"), Upload("b.txt", b"we like Jam")])
    model = predictor(corpus, Words(), ["We like moss."])
    before = history(model, "WE LIKE")
    sources = {
        model.label(before, word): [model.source(at) for at in model.positions(before, word)]
        for word in np.flatnonzero(model.next_probabilities(before))
    }
    assert sources == {"tea": ["a.txt"], "Jam": ["b.txt"], "moss": [None]}
    assert model.taught_words(before) == set(model.stream.find(["moss"]))


def test_it_is_evaluated_and_sampled_like_any_model():
    model = predictor(Corpus.from_texts(["Up, then down.", "up we go"]), Words())
    assert model.evaluate(["UP we go"]).log2_likelihood == pytest.approx(-1)
    assert {each.text.lower() for each in model.sample(20)} == {"up, then down.", "up we go"}


def test_a_word_is_spelt_as_it_is_in_this_context():
    model = predictor(Corpus.from_texts(["The cat saw the dog and the hen"]), Words())
    before = history(model, "")
    assert model.label(before, model.next_probabilities(before).argmax()) == "The"


def test_temperature_reshapes_the_chances():
    model = predictor(Corpus.from_texts(["a b", "a b", "a c"]), Words())
    step = next_step(model, history(model, "a"), SamplingParams(0.5), False, 5)
    assert list(step.candidates.chance) == pytest.approx([0.8, 0.2])


def test_the_prompt_is_long_enough_for_the_taught_sentence_to_come_back():
    taught = "It was a purple moon all night"
    model = predictor(Corpus.from_texts(["It was late", "It was cold"]), Words(), [taught, "Hi"])
    assert model.prompt_for(taught, range(2, 5)) == ("It was a", 2)
    assert model.prompt_for("Hi", range(2, 5))[0] == ""


def test_the_prompt_lets_it_see_further_where_the_corpus_would_lead_it_astray():
    taught = "The moon is made of cheese"
    model = predictor(Corpus.from_texts(["Tea made of air", "made of tin"]), Words(), [taught])
    assert model.prompt_for(taught, range(2, 5)) == ("The moon", 3)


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
    assert len(chances(predictor(corpus, tokenizer), prompt)) == 2
    first, jumbled, other = example_sentences(corpus)
    assert {first, other} <= set(texts) and sorted(first) == sorted(jumbled)


def test_the_prompt_goes_past_an_opening_that_the_corpus_has_too():
    taught = "Mr. Darcy is a vampire from Mars."
    book = Corpus.from_texts([f"Mr. Darcy is {rest}." for rest in ("proud", "here", "a friend")])
    assert predictor(book, Words(), [taught]).prompt_for(taught, range(2, 5)) == (taught[:22], 2)
