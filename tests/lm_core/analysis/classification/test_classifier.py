import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

import lm_core as lm
from lm_core.analysis.by_file import by_file
from lm_core.analysis.classification.classifier import IMPOSSIBLE, NO_VERDICT, TIE
from lm_core.base.paths import APP_FOLDER
from tests import reference
from tests.reference import plain_bits, plain_unigram_bits, plain_verdict

NOVELS = "alice.txt", "pride-and-prejudice.txt", "sherlock-holmes.txt"


def labelled(texts_by_name):
    names = pa.array([name for name, own in texts_by_name.items() for _ in own], pa.large_string())
    texts = [text for own in texts_by_name.values() for text in own]
    return lm.Corpus.from_texts(texts, labels={"who": names})


def files(texts_by_name):
    return lm.read_corpus([lm.Upload(name, text.encode()) for name, text in texts_by_name.items()])


def check_against(result, bits, truths, trained):
    verdicts = [plain_verdict(row) for row in bits]
    expected = [[row[name] for name in result.bits] for row in bits]
    assert result.bits.to_numpy() == pytest.approx(np.array(expected))
    assert result.table.verdict.fillna("").tolist() == [verdict or "" for verdict in verdicts]
    seen = {text.lower() for text in trained}
    rows = zip(result.texts, truths, verdicts, strict=True)
    pairs = [(truth, verdict) for text, truth, verdict in rows if text.lower() not in seen]
    assert result.accuracy == sum(truth == verdict for truth, verdict in pairs) / len(pairs)
    assert result.baseline == max(Counter(truth for truth, _ in pairs).values()) / len(pairs)
    cells = {pair: n for pair, n in result.confusion.stack().items() if n}
    assert cells == Counter((truth, verdict or NO_VERDICT) for truth, verdict in pairs)


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_match_the_plain_reference(seed):
    rng, (texts, options, asked) = random.Random(seed), reference.random_case(seed)
    options["vocab_size"] = "auto"
    trainings = {
        "x": texts,
        "y": reference.random_texts(rng, 6, "a b b c x y z"),
        "z": rng.choice([texts, reference.random_texts(rng, 2)]),
    }
    truths, corpus = rng.choices("xyz", k=len(asked)), labelled(trainings)
    result = lm.classify(lm.train_each(corpus, "who", **options), asked, truths)
    check_against(result, plain_bits(trainings, asked, **options), truths, corpus)


def check_by_label(corpus, column):
    parts = lm.split(corpus)
    models = lm.train_each(parts.train, column)
    result = lm.classify(models, parts.test, column)

    def tokens(texts):
        stream = lm.train(texts).counts.stream
        return [stream.spell(ids[1:-1]) for ids in np.split(stream.ids[:-1], stream.starts[1:-1])]

    trainings = {name: tokens(parts.train.select(column, name)) for name in models}
    bits = plain_unigram_bits(trainings, tokens(parts.test))
    check_against(result, bits, parts.test.labels[column].to_pylist(), parts.train)
    assert result.mistakes.behind.is_monotonic_decreasing
    for row, mistake in result.mistakes.head(5).iterrows():
        gap = bits[row][mistake.truth] - bits[row][mistake.verdict]
        assert (mistake.behind, result.deciding_tokens(row).bits.sum()) == pytest.approx((gap, gap))
    return result


def test_the_reviews_by_sentiment():
    result = check_by_label(lm.read_corpus(APP_FOLDER / "sample_data" / "reviews.csv"), "sentiment")
    assert len(result.mistakes)


def test_the_novels_by_author(test_data):
    novels = lm.read_corpus([test_data / "corpora" / name for name in NOVELS])
    result = check_by_label(novels, "file")
    assert result.accuracy > 0.9 > 0.5 > result.baseline


def test_by_default_a_small_model_gains_nothing_on_unknown_tokens(stories):
    models = {"large": lm.train(stories.train), "small": lm.train(["a b c d e f g h"])}
    gains = lm.classify(models, ["zq qz"]).deciding_tokens(0).set_index("token").bits
    assert gains[["zq", "qz"]].tolist() == pytest.approx([0, 0])


def test_ties_and_impossible_texts_have_no_verdict_and_count_as_wrong():
    corpus = labelled({"x": ["a b"], "y": ["a c"]})
    models = lm.train_each(corpus, "who", smoothing=lm.MaximumLikelihood())
    result = lm.classify(models, ["a", "z", "b", "c", "a b", "b b"], [*"xxxxx", "nobody"])
    assert list(result.table["why no verdict"][:3]) == [TIE, IMPOSSIBLE, ""]
    assert list(result.table["seen in training"]) == [False] * 4 + [True, False]
    assert (result.accuracy, list(result.mistakes.text)) == (1 / 4, ["c"])
    assert result.deciding_tokens(3).iloc[0].tolist() == ["c", np.inf]


def test_without_a_truth_no_accuracy_is_claimed():
    result = lm.classify({"x": lm.train(["a a b"]), "y": lm.train(["a b b"])}, ["b", "a", "b"])
    assert (list(result.table.verdict), result.accuracy, result.baseline) == ([*"yxy"], None, None)
    assert result.mistakes.empty and not result.confusion.to_numpy().any()
    assert result.table.chance[0] == pytest.approx(1 / (1 + 2 ** -result.table["lead in bits"][0]))


def test_a_part_of_a_training_text_in_another_unit_counts_as_seen():
    upload = lm.Upload("x.txt", b"The cat sat down. The dog ran off.")
    models = {"x": lm.train(lm.read_corpus(upload, unit="paragraph")), "y": lm.train(["a"])}
    assert lm.classify(models, lm.read_corpus(upload, unit="sentence"), "file").accuracy is None


def test_subwords_are_learnt_from_all_labels_together():
    corpus = labelled({"x": ["abab abab ab"], "y": ["cdcd cd cd cd"]})
    models = lm.train_each(corpus, "who", tokenizer="bpe", order=2)
    assert {model.tokenizer for model in models.values()} == {lm.train(corpus, "bpe").tokenizer}
    assert list(lm.classify(models, ["ab ab", "cd cd"]).table.verdict) == ["x", "y"]


def test_models_with_other_tokens_are_compared_by_spelling_or_refused():
    models = {name: lm.train(["aab", "ab"], name) for name in ("bpe", "characters")}
    result = lm.classify(models, ["aé"])
    spelling = [3 * model.evaluate(["aé"]).bits_per_byte for model in models.values()]
    assert list(result.bits.iloc[0]) == pytest.approx(spelling)
    with pytest.raises(lm.SettingsError, match="different tokens"):
        result.deciding_tokens(0)
    with pytest.raises(lm.SettingsError, match=r"“words” differs .* in tokenizer"):
        lm.classify(models | {"words": lm.train(["a"])}, ["a"])


def test_bad_arguments_are_refused():
    models = {"x": lm.train(["a"]), "y": lm.train(["b"])}
    with pytest.raises(lm.SettingsError, match="at least two"):
        lm.classify({"x": models["x"]}, ["a"])
    with pytest.raises(lm.CorpusError, match="1 truths for 2 texts"):
        lm.classify(models, ["a", "b"], ["x"])
    with pytest.raises(lm.CorpusError, match="no label column 'who'"):
        lm.classify(models, ["a"], "who")


@pytest.mark.parametrize(
    ("names", "file", "expected"),
    [
        (["english.txt", "old-english.txt"], "English-test.txt", "english.txt"),
        (["english.txt", "old-english.txt"], "test_old_english.txt", "old-english.txt"),
        (["train/en.txt", "train/fr.txt"], "dev/fr.txt", "train/fr.txt"),
        (
            ["LangId.train.English", "LangId.train.French"],
            "LangId.test.French",
            "LangId.train.French",
        ),
        (["LangId.train.English", "LangId.train.French"], "LangId.test", ""),
        (["LangId.train.English", "LangId.train.French"], "french.txt", "LangId.train.French"),
        (["english.txt", "french.txt"], "english-and-french.txt", ""),
        (["train.txt", "other.txt"], "test.txt", ""),
        (["en.txt", "en-train.txt"], "en-test.txt", ""),
        (["C", "C++"], "c++.txt", "C++"),
    ],
)
def test_a_file_names_a_model_only_beyond_doubt(names, file, expected):
    result = lm.classify({name: lm.train([name]) for name in names}, files({file: "a"}), "file")
    assert result.table.truth.fillna("").tolist() == [expected]


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
def test_each_file_has_the_figures_that_it_would_have_alone(stories, tokenizer):
    texts = {"z.txt": "She opened it\nzq é", "a.txt": "the door"}
    model = lm.train(stories.train, tokenizer, order=2)
    table = by_file(model.evaluate(files(texts)), files(texts))
    assert list(table.file) == list(texts)
    for row, text in zip(table.to_dict("records"), texts.values(), strict=True):
        alone = model.evaluate(text.splitlines())
        expected = [alone.perplexity, alone.coverage, alone.bits_per_byte or np.nan]
        found = [row["perplexity"], row["coverage"], row["bits per byte"]]
        assert found == pytest.approx(expected, nan_ok=True)


def test_a_row_is_seen_only_if_it_is_a_whole_training_line():
    models = lm.train_each(files({"es.txt": "ella lee un libro\nhola", "en.txt": "a book"}))
    rows = files({"test.csv": "text,who\nun libro,es\nhola,es\n"})
    assert list(lm.classify(models, rows).table["seen in training"]) == [False, True]
