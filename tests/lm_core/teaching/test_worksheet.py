import re
from dataclasses import replace
from fractions import Fraction
from html import unescape
from itertools import product

import pytest

from lm_core import (
    AddK,
    Corpus,
    CorpusError,
    Interpolation,
    MaximumLikelihood,
    SettingsError,
    read_corpus,
    train,
)
from lm_core.base.paths import APP_FOLDER
from lm_core.teaching.printable import answers_html, questions_html
from lm_core.teaching.worksheet import HandCounts, Marker, make_worksheet

TOY = read_corpus(APP_FOLDER / "sample_data" / "toy.txt")
CORPORA = {
    "toy": TOY,
    "stories": read_corpus(APP_FOLDER / "sample_data" / "stories.txt"),
    "names": Corpus.from_texts(["Anna", "Hannah", "Nina", "Ian", "Mary Ann", "Jo Ann", "Annika"]),
    "japanese": Corpus.from_texts(["猫が魚を食べた。", "犬が肉を食べた。", "猫が寝た。"]),
    "repetitive": Corpus.from_texts(["a a", "a a a"]),
    "one line": Corpus.from_texts(["one fish two fish red fish blue fish " * 30_000]),
}


def engine_for(sheet, smoothing):
    texts = [" ".join(text) for text in sheet.counts.texts]
    return train(texts, "whitespace", order=2, smoothing=smoothing, vocab_size=sheet.vocab_size)


def engine_probability(model, history, token):
    table = model.next_tokens("" if history == Marker.OPENING else history).set_index("token")
    return table.probability[token.value if isinstance(token, Marker) else token]


@pytest.mark.parametrize("name", CORPORA)
def test_the_key_agrees_with_the_engine(name):
    for seed in range(40 if name == "toy" else 8):
        sheet = make_worksheet(CORPORA[name], seed)
        weights = [float(sheet.unigram_weight), float(sheet.bigram_weight)]
        for smoothing, exact, bigrams in (
            (MaximumLikelihood(), sheet.maximum_likelihood, product(sheet.rows, sheet.columns)),
            (AddK(1), sheet.add_one, sheet.add_one_bigrams),
            (Interpolation(weights), sheet.interpolated, sheet.interpolated_bigrams),
        ):
            model = engine_for(sheet, smoothing)
            for bigram in bigrams:
                assert float(exact(bigram)) == pytest.approx(engine_probability(model, *bigram))
        scored = engine_for(sheet, AddK(1)).evaluate([" ".join(sheet.sentence)])
        assert sheet.sentence_probability / 2**scored.log2_likelihood == pytest.approx(1)
        assert sheet.sentence_perplexity == pytest.approx(scored.perplexity)


def test_one_seed_gives_one_sheet_and_other_seeds_other_exercises():
    sheets = [replace(make_worksheet(TOY, seed), seed=0) for seed in range(200)]
    assert len(set(map(questions_html, sheets))) == 200
    assert make_worksheet(TOY, 0) == sheets[0]


def test_names_are_spelt_out_and_sentences_are_not():
    assert make_worksheet(CORPORA["names"], 0).unit == "character"
    assert {" ".join(text) for text in make_worksheet(TOY, 0).counts.texts} == set(TOY)


def test_texts_that_share_words_are_preferred():
    strangers = [f"a{n} b{n} c{n}" for n in range(3)]
    family = [f"the cat {verb}" for verb in ("sat", "ran", "ate", "hid")]
    for seed in range(10):
        texts = make_worksheet(Corpus.from_texts(strangers + family), seed).counts.texts
        assert {" ".join(text) for text in texts} == set(family)


@pytest.mark.parametrize("texts", [["a"], ["hello"], ["?!", "... --"], ["x" * 10**6]])
def test_a_corpus_without_enough_words_is_refused(texts):
    with pytest.raises(CorpusError, match="at least two different"):
        make_worksheet(Corpus.from_texts(texts), 0)


def test_a_bad_seed_is_refused():
    with pytest.raises(SettingsError, match="seed"):
        make_worksheet(TOY, -1)


def as_arithmetic(html):
    """The page's text, with its fractions and powers as Python."""
    html = re.sub(r'"fraction"><span>(.*?)</span><span>(.*?)</span>', r">((\1)/(\2))", html)
    html = re.sub(r"<sup>(.*?)</sup>", r"**(\1)", html)
    text = unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|li)>", "\n", html)))
    return text.replace("×", "*").replace("−", "-")


@pytest.mark.parametrize("seed", range(20))
def test_every_printed_step_is_true_and_ends_in_the_answer(seed):
    sheet = make_worksheet(TOY, seed)
    results = []
    for line in as_arithmetic(answers_html(sheet)).splitlines():
        if "≈" in line or line.startswith("P("):
            steps, _, decimal = re.sub(r".*Perplexity", "", line).partition("≈")
            values = [eval(step) for step in steps.split("=")[1:]]
            assert values == pytest.approx([values[0]] * len(values))
            if decimal:
                assert eval(decimal) == pytest.approx(values[0], rel=2e-3)
                results.append(values[0])
    expected = [
        *map(sheet.add_one, sheet.add_one_bigrams),
        *map(sheet.interpolated, sheet.interpolated_bigrams),
        sheet.sentence_probability,
        sheet.sentence_perplexity,
    ]
    assert results == pytest.approx(list(map(float, expected)))


def test_only_the_key_fills_the_tables():
    sheet = make_worksheet(TOY, 1)
    questions, key = questions_html(sheet), answers_html(sheet)
    assert set(re.findall("<td>(.*?)</td>", questions)) == {""}
    assert 'class="result"' not in questions
    cells = re.findall("<td>(.*?)</td>", key)
    row, width = sheet.rows.index("the"), len(sheet.columns) + 1
    counts = dict(zip([*sheet.columns, "all"], cells[row * width :], strict=False))
    assert (counts["cat"], counts["mat"], counts["sat"], counts["all"]) == ("2", "1", "0", "6")
    assert sheet.maximum_likelihood(("the", "cat")) == Fraction(1, 3)


@pytest.mark.parametrize("render", [questions_html, answers_html])
def test_text_is_escaped_and_never_looks_like_a_marker(render):
    sheet = make_worksheet(TOY, 0)
    counts = HandCounts((*sheet.counts.texts, ("<s>", "<script>")))
    html = render(replace(sheet, source="<img src=x>", counts=counts))
    assert not re.search("<script|<img|<s>|http", html)
    assert '"token">&lt;s&gt;<' in html
    assert '"marker">&lt;s&gt;<' in html
