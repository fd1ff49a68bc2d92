import numpy as np
import pytest

from lm_core import MaximumLikelihood, train
from lm_core.analysis.counts import copying
from lm_core.analysis.matching import phrases
from lm_core.analysis.samples import next_step, sample_table
from lm_core.models import SamplingParams


def test_a_samples_perplexity_is_that_of_its_text(stories):
    model = train(stories.train, "whitespace", order=2)
    samples = model.sample(8, prompt="She", max_tokens=12)
    assert {sample.ended for sample in samples} == {"end", "limit"}
    for sample, shown in zip(samples, sample_table(model, samples).perplexity, strict=True):
        bits = model.explain(sample.text).surprise[: None if sample.ended == "end" else -1]
        assert shown == pytest.approx(2 ** bits.mean())


def test_tokenised_text_keeps_its_spaces():
    model = train(["it is n't ( much ) ."], "whitespace", order=3, smoothing=MaximumLikelihood())
    assert sample_table(model, model.sample()).text[0] == "it is n't ( much ) ."


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_a_shown_sample_cuts_into_the_tokens_that_were_drawn(tokenizer):
    pieces = "a I'd've 's n't ' \" ( ) $ 1 , . ... - 猫 。 「 \u0301 \u200d 👍 🏽 🇫 “ ” <s> ``"
    model = train([pieces], tokenizer)
    samples = model.sample(300, max_tokens=30)
    for sample in samples:
        assert model.tokenizer.tokenize(sample.text) == model.vocabulary.spell(sample.ids)
    assert sample_table(model, samples).retypes.all()


def test_a_sample_that_typing_would_trim_says_so():
    model = train(["a b"], "characters")
    table = sample_table(model, model.sample(40))
    assert list(table.retypes) == [text == text.strip() for text in table.text] != [True] * 40


def test_next_step_before_and_after_shaping():
    model = train(["a a a a b b c"], markers="none", vocab_size=4).with_smoothing(None)
    step = next_step(
        model, model.vocabulary.opening([]), SamplingParams(temperature=0.5, top_k=2), False, 10
    )
    first, second, _ = step.candidates.probability
    assert first == pytest.approx(0.95 * 4 / 7 + 0.05 / 4)
    squares = np.array([first**2, second**2, 0])
    assert list(step.candidates.chance) == pytest.approx(squares / squares.sum())
    assert (step.left_out, step.possible) == (pytest.approx(1 - first - second), 2)


@pytest.mark.parametrize(("order", "shortest"), [(1, 2), (2, 3), (3, 5), (4, 8)])
def test_copied_spans_equal_a_plain_search(stories, order, shortest, monkeypatch):
    monkeypatch.setattr(phrases, "_BLOCK", 1000)
    model = train(stories.train, order=order, smoothing=MaximumLikelihood())
    training = model.counts.stream.ids.tolist()
    windows = {tuple(training[at : at + shortest]) for at in range(len(training))}
    whole_texts = [model.tokenize(text) for text in stories.train]
    drawn = [sample.ids for sample in model.sample(30)]
    found = copying.copied_spans(model, drawn, shortest)
    assert any(found)
    for ids, spans in zip(drawn, found, strict=True):
        starts = [
            at for at in range(len(ids) - shortest + 1) if tuple(ids[at:][:shortest]) in windows
        ]
        expected = sorted({at + step for at in starts for step in range(shortest)})
        if model.vocabulary.spell(ids) in whole_texts:
            expected = list(range(len(ids)))
        assert [at for span in spans for at in range(span.first, span.last)] == expected
        for first, last, source in spans:
            assert training[source : source + last - first] == list(ids[first:last])


def test_marked_samples_name_their_source():
    model = train(["x", "one, two three"], order=3, smoothing=MaximumLikelihood())
    sample = next(sample for sample in model.sample(9) if len(sample.ids) > 1)
    (marked,) = copying.mark_copies(model, [sample], 3)
    assert marked.pieces == [("one, two three", True, False)]
    assert (marked.sources, marked.share) == ([(2, "one, two three")], 1)


def test_a_whole_training_name_is_copied_and_the_prompt_is_shown():
    model = train(["emma", "alexandria"], "characters", order=4, smoothing=MaximumLikelihood())
    (marked,) = copying.mark_copies(model, model.sample(prompt="em"), 7)
    assert marked.pieces == [("em", True, True), ("ma", True, False)]
    assert (marked.sources, marked.share) == ([(1, "emma")], 1)
    (cut_short,) = copying.mark_copies(model, model.sample(prompt="em", max_tokens=1), 7)
    assert cut_short.share == 0


def test_no_samples_give_a_table_without_rows():
    model = train(["a b"])
    table = sample_table(model, model.sample(0))
    assert table.empty
    assert list(table.columns) == list(sample_table(model, model.sample(1)).columns)


def test_no_samples_have_no_copies():
    model = train(["a b"])
    assert copying.mark_copies(model, model.sample(0), 2) == []
