import random
import re

import numpy as np
import pytest

from lm_core import MaximumLikelihood, train
from lm_core.tokens import END, UNKNOWN, spacing

SENTENCES = [
    "Tom wrote 'not yet' on the boys' door.",
    "Sie fragte: „Wer da?“ und lachte.",
    "Ela disse »nein« (e.g. at 9:15).",
    "Quoi ? Il dit « l'air » : rien !",
    "¿Qué? ¡Nada!",
    "it is n't , a ( b ) .",
    "她问：“谁？”没人。",
    '"Well," she said (twice), "I\'ll pay $5!"',
    "“No”; a - b, 1, 000.",
]


def respelt(model, text, prompt=""):
    return "".join(model.pieces(prompt, model.vocabulary.ids_of(model.tokenize(text))))


@pytest.mark.parametrize("text", SENTENCES)
def test_a_repeated_sentence_is_spelt_as_in_training(text):
    model = train([text], order=6, smoothing=MaximumLikelihood())
    assert model.sample(greedy=True)[0].text == text


@pytest.mark.parametrize("markers", ["end", "none"])
def test_so_is_every_text_of_a_corpus_too_large_to_vote(markers, monkeypatch):
    monkeypatch.setattr(spacing, "VOTING_TOKENS", 100)
    rng = random.Random(0)
    parts = [*"ab1.,'\"(-#@:猫   ", "l'", "'s", "www.", "<s>", "30"]
    texts = [f"{n} {''.join(rng.choices(parts, k=12))}".split() for n in range(300)]
    texts = [*SENTENCES, *map(" ".join, texts)]
    model = train(texts, markers=markers)
    assert [respelt(model, text) for text in texts] == texts


@pytest.mark.parametrize(
    ("training", "novel"),
    [
        (["Qui vient ? Lui, dit « elle » ici."], "Lui ? Qui, « vient » dit."),
        (["Who came? He, said «she» here."], "He? Who, «came» said."),
        (["one , two ( three ) four ."], "four , ( one ) three ."),
        (['we say "yes" and go', "go on"], 'go "and we" on "say" yes'),
        (["we say 'yes' and go", "go on"], "go 'and we' on 'say' yes"),
        (["l'eau d'ici, Jo's (own) end."], "d'eau (l'end), own's."),
        (["猫が好き。", "犬も"], "犬が好き。猫も"),
    ],
)
def test_a_new_sentence_follows_the_habits_of_the_corpus(training, novel):
    assert respelt(train(training), novel) == novel


def test_unigram_samples_of_prose_look_like_prose(stories):
    text = "\n".join(sample.text for sample in train(stories.train).sample(200))
    assert not re.findall(r"\w [,.?!]|[,.?!][a-z]{2}", text)


@pytest.mark.parametrize("seed", range(5))
def test_tokens_are_never_glued_into_others(seed):
    rng = random.Random(seed)
    parts = [*"ab3.,'\"-#@:/<>s猫א׳\u0301\u200d👍🏽🇫 ", "l'", "'s", "www.", "14", "<s>"]
    model = train(["".join(rng.choices(parts, k=20)) for _ in range(200)])
    for prompt in ("", "A  3."):
        for sample in model.sample(200, prompt=prompt, max_tokens=30):
            drawn = model.vocabulary.spell(sample.ids)
            assert model.tokenizer.tokenize(sample.text) == [*sample.prompt, *drawn]


def test_one_space_is_enough_to_keep_a_number_apart():
    assert respelt(train(["3.a.14 x.3"]), "3 . 14") == "3. 14"


def test_a_piece_for_the_prompt_and_for_each_drawn_token():
    model = train(["we go, we stay."], lowercase=True)
    ids = np.array([*model.vocabulary.ids_of(["go", ","]), UNKNOWN, END])
    assert model.pieces("WE’d  Not", ids) == ["WE’d  Not", " go", ",", " ⁇", ""]
    assert model.pieces("We ", ids[:1]) == ["We ", "go"]
    assert model.pieces("", ids[:0]) == [""]
