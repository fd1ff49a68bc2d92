import random

import numpy as np
import pytest

from lm_core import Corpus, MaximumLikelihood, read_corpus, train
from lm_core.analysis import quoting
from lm_core.analysis.counts import copying, ngrams
from lm_core.base.paths import APP_FOLDER
from lm_core.teaching.game import deal, give_up
from lm_core.tokens import END, START, TOKENIZERS
from lm_core.tokens.bpe.spelling import bytes_of
from pages.workspace.overview import looks_tokenised

PARTS = [*"aBİẞΣ’.,猫👍   \t\u00a0\x1c", "L’", "’S", "#x", "10:30", " " * 40]


def plain_spans(text, tokens):
    """From the character that holds a token's first byte to the one that holds its last."""
    folded, end, spans = text.replace("İ", "i").lower(), 0, []
    if "’" in folded and "’" not in "".join(tokens) and "'" in "".join(tokens):
        folded = folded.replace("’", "'")  # as `words` reads it
    owners = [place for place, character in enumerate(folded) for _ in character.encode()]
    for token in map(bytes_of, tokens):
        start = folded.encode().index(token, end)
        end = start + len(token)
        spans.append((owners[start], owners[end - 1] + 1))
    return spans


@pytest.mark.parametrize("name", TOKENIZERS)
def test_spans_equal_a_plain_search(name):
    rng, tokenizer = random.Random(0), TOKENIZERS[name](lowercase=True)
    for length in range(60):
        text = "".join(rng.choices(PARTS, k=length))
        expected = plain_spans(text, tokenizer.tokenize(text))
        assert list(zip(*tokenizer.spans(text), strict=True)) == expected


def test_spans_are_in_the_text_as_typed_before_accents_are_composed():
    text = " Cafe\u0301, e\u0301te\u0301!"
    found = [text[a:b] for a, b in zip(*TOKENIZERS["words"]().spans(text), strict=True)]
    assert found == ["Cafe\u0301", ",", "e\u0301te\u0301", "!"]


@pytest.mark.parametrize("name", TOKENIZERS)
def test_quotations_from_long_texts_equal_plain_slices(name, monkeypatch):
    monkeypatch.setattr(quoting, "LANDMARK_TOKENS", 7)
    rng = random.Random(1)
    corpus = Corpus.from_texts([name, "".join(rng.choices(PARTS, k=400))])
    model = train(corpus, name, lowercase=True)
    spans = plain_spans(corpus[1], model.tokenize(corpus[1]))
    firsts = np.arange(len(spans) - 9)
    at = model.counts.stream.starts[1] + 1 + firsts
    expected = [corpus[1][spans[first][0] : spans[first + 9][1]] for first in firsts]
    quotations = quoting.quoted(corpus, model.counts.stream, at, at + 10)
    assert [quotation.match for quotation in quotations] == expected
    assert all("".join(quotation) in corpus[1] for quotation in quotations)


def test_lines_in_context_are_verbatim():
    model = train(["İt’s  THE end , Jo’s"], lowercase=True)

    def line(*ids):
        return ngrams.lines_in_context(model, np.array(ids))[0].to_numpy().tolist()[0]

    it, ending, the, jo = model.vocabulary.ids_of(["it", "'s", "the", "jo"])
    assert line(ending, the) == ["İt", "’s  THE", " end , Jo’s"]
    assert line(START, it) == ["", "⟨s⟩İt", "’s  THE end , Jo’s"]
    assert line(jo, ending, END) == ["İt’s  THE end , ", "Jo’s⟨/s⟩", ""]


def test_prompts_and_sources_are_verbatim():
    model = train(["We’ll  GO, Jo."], order=3, lowercase=True, smoothing=MaximumLikelihood())
    (sample,) = model.sample(prompt="WE’LL   Go")
    assert sample.text == "WE’LL   Go, jo."
    (marked,) = copying.mark_copies(model, [sample], 3)
    assert marked.pieces == [("WE’LL   Go", True, True), (", jo.", True, False)]
    assert marked.sources == [(1, "We’ll  GO, Jo.")]


def test_the_game_reveals_the_text_as_written():
    model = train(["a b"], lowercase=True)
    (game,) = deal(model, Corpus.from_texts(["İ’M  Here , now"]), 0)
    shown = [game.revealed_text, *((game := give_up(game, model)).revealed_text for _ in range(2))]
    assert shown == ["İ’M  ", "İ’M  Here , ", "İ’M  Here , now"]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["It is , in short , done .", "See e.g. Mr. Li ( 1990 ) ."], True),
        (["the <unk> of mr. li is n't here", "it 's up N points", "no more"], True),
        (["Quoi ? Il dit : « non » ; bon, rien !", "Où ça ?", "Ici."], False),
        (["Qui ?", "Moi !"], False),
        (["Wait . . . it's late, Jo.", "Go."], False),
        (["emma", "olivia"], False),
    ],
)
def test_looks_tokenised(texts, expected):
    assert looks_tokenised(Corpus.from_texts(texts)) is expected


@pytest.mark.parametrize("name", ["stories.txt", "toy.txt", "reviews.csv"])
def test_the_samples_do_not_look_tokenised(name):
    assert not looks_tokenised(read_corpus(APP_FOLDER / "sample_data" / name))
