import io
import math

import pytest

from lm_core import AddK, Interpolation, SettingsError, WittenBell, ngram_table, train, write_arpa
from lm_core.export import escape_token
from tests.reference import random_case


def arpa_tokens(model, text):
    known = set(model.next_tokens().query("not marker").token)
    return [escape_token(token) if token in known else "<unk>" for token in model.tokenize(text)]


def backed_off(entries, ngram):
    if ngram in entries:
        return entries[ngram][0]
    return entries.get(ngram[:-1], (0, 0))[-1] + backed_off(entries, ngram[1:])


@pytest.mark.parametrize("seed", range(120))
def test_a_plain_arpa_reader_scores_as_the_model_does(seed):
    texts, options, held_out = random_case(seed)
    if not options["smoothing"].interpolates:
        options["smoothing"] = WittenBell()
    model, file = train(texts, **options), io.BytesIO()
    write_arpa(model, file)
    rows = [line.split("\t") for line in file.getvalue().decode().splitlines() if "\t" in line]
    entries = {tuple(row[1].split(" ")): tuple(map(float, row[::2])) for row in rows}
    for text in held_out:
        tokens = ("<s>", *arpa_tokens(model, text), "</s>")
        expected = list(model.explain(text).probability)[options["markers"] == "both" :]
        for end, probability in enumerate(expected, start=2):
            found = 10 ** backed_off(entries, tokens[:end][-model.order :])
            assert found == pytest.approx(probability, rel=1e-5, abs=1e-30)


@pytest.mark.parametrize("order", range(1, 7))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tokenizer": "characters", "smoothing": WittenBell()},
        {"cutoff": 1, "smoothing": Interpolation(0.6), "vocab_size": 10**6},
        {"cutoff": 1, "rare": "pool", "tokenizer": "whitespace"},
    ],
)
def test_kenlm_scores_the_file_as_the_model_does(stories, tmp_path, order, options):
    kenlm = pytest.importorskip("kenlm", reason="the kenlm package is not installed")
    awkward = ["a <s> <unk> </s> <UNK> 100% <U+0020> b"] * 2
    model = train([*stories.train, *awkward], order=order, **options)
    write_arpa(model, tmp_path / "model.arpa")
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    for text in [*list(stories.test)[:15], awkward[0]]:
        ours = model.evaluate([text]).log_likelihood / math.log(10)
        assert theirs.score(" ".join(arpa_tokens(model, text))) == pytest.approx(ours, rel=1e-5)


def test_escapes_keep_tokens_apart():
    tokens = [" ", "<U+0020>", "<s>", "<U+003C>s>", "<s>x", "100%", "\t"]
    assert [escape_token(token) for token in tokens] == [
        "<U+0020>",
        "<U+003C>U+0020>",
        "<U+003C>s>",
        "<U+003C>U+003C>s>",
        "<s>x",
        "100%",
        "<U+0009>",
    ]


def test_the_table_serves_methods_that_arpa_cannot():
    model = train(["a b", "a c"], order=2, smoothing=AddK(1), vocab_size=5)
    table = ngram_table(model).set_index("ngram")
    assert tuple(table.loc["<s> a"]) == pytest.approx((2, 2, 3 / 7))
    assert tuple(table.loc["a"]) == pytest.approx((1, 2, 3 / 11))
    assert len(table) == model.ngrams == 9
    with pytest.raises(SettingsError, match="table of n-grams"):
        write_arpa(model, io.BytesIO())
