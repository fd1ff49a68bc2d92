import random

import pytest

from lm_core import Corpus, SettingsError, train
from lm_core.models.ngram import Settings
from lm_core.teaching.merge_steps import exercise_corpus
from lm_core.tokens import BytePairs
from pages.tokenizers.comparison import compare_tokenizers, shared_history
from pages.tune import merge_sweep
from tests.reference import PlainBytePairs, awkward_texts

EXERCISE = Corpus.from_texts(["hug"] * 3 + ["pug"] * 2 + ["hut"])


def test_a_text_under_each_tokenizer():
    found = {
        name: table.to_dict("list")
        for name, table in compare_tokenizers(EXERCISE, "hug é", 2).items()
    }
    assert found == {
        "words": {"label": ["hug", "é"], "id": [3, None]},
        "characters": {"label": [*"hug␣é"], "id": [104, 117, 103, 32, 233]},
        "bytes": {"label": [*"hug␣", r"\xc3", r"\xa9"], "id": [104, 117, 103, 32, 195, 169]},
        "subwords": {"label": ["hug", "␣", r"\xc3", r"\xa9"], "id": [257, 32, 195, 169]},
    }
    assert all(table.empty for table in compare_tokenizers(EXERCISE, "", 2).values())


@pytest.mark.parametrize("seed", range(15))
def test_each_step_equals_learning_only_so_far(seed):
    rng = random.Random(seed)
    corpus, (typed, *_) = awkward_texts(rng, 8), awkward_texts(rng, 1)
    history, label = shared_history(corpus), BytePairs().label
    for merges in {0, 1, rng.randint(0, history.merges), history.merges, 4000}:
        plain, step = PlainBytePairs(corpus, merges), history.after(merges, typed, top=5)
        pairs = [[*map(label, plain.spell(pair)), count] for *pair, count in plain.pairs_left[:5]]
        assert step.merges == len(plain.merges)
        assert step.pairs.to_numpy().tolist() == pairs
        assert list(step.pieces.id) == plain.numbers(typed)
        assert step.tokens == sum(len(plain.numbers(text)) for text in corpus)
        assert (step.winner is None) == (merges >= history.merges)


def test_the_winners_of_an_exercise():
    history = shared_history(EXERCISE)
    winners = [history.after(merges).winner for merges in range(4)]
    assert winners == [("u", "g", "ug", 5), ("h", "ug", "hug", 3), ("p", "ug", "pug", 2), None]
    assert shared_history(Corpus.from_texts(["a"])).after(0).pairs.empty
    with pytest.raises(SettingsError, match="number of merges"):
        history.after(-1)


def test_the_curve_has_the_figures_of_models_trained_apart(stories):
    words, reported = train(stories.train, order=2, lowercase=True, cutoff=1), []
    sweep = merge_sweep.merge_curve(
        words.settings, stories.train, stories.development, reported.append
    )
    assert (sweep.basis.caveats, len(reported)) == ([], len(sweep.table))
    assert 8 <= len(sweep.table) <= 9
    assert sweep.table["tokens per word"].is_monotonic_decreasing
    row, model = sweep.table.set_index("merges").loc[1000], train(stories.train, "bpe", order=2)
    assert row["bits per byte"] == model.evaluate(stories.development).bits_per_byte
    tokens, spaced = (
        sum(len(cut(text)) for text in stories.development) for cut in (model.tokenize, str.split)
    )
    assert row["tokens per word"] == tokens / spaced


def test_the_curve_of_an_exercise_ends_at_its_last_merge():
    table = merge_sweep.merge_curve(Settings(), EXERCISE, Corpus.from_texts(["hug"])).table
    assert (list(table.merges), list(table["tokens per word"])) == ([0, 1, 2, 3], [3, 2, 1, 1])


def test_the_curve_says_when_it_takes_a_sample(stories, monkeypatch):
    monkeypatch.setattr(merge_sweep, "RECOUNTED_NGRAMS", 3000)
    (caveat,) = merge_sweep.merge_curve(
        Settings(), stories.train, stories.development
    ).basis.caveats
    assert "counts a sample" in caveat
    assert f"of {len(stories.train):,} training" in caveat


@pytest.mark.parametrize(
    "typed",
    [
        "3 h u g _\n2 p u g _\n1 h u t _",
        "hug: 3\npug, 2\nhut\t1",
        "h u g </w> 3\n\n2 × pug\nhut_ 1",
    ],
)
def test_a_textbook_s_table_of_counts_is_written_out(typed):
    assert list(exercise_corpus(typed)) == list(EXERCISE)


def test_running_text_with_numbers_is_no_table():
    assert list(exercise_corpus("3 hugs\n2 big pugs")) == ["3 hugs", "2 big pugs"]
