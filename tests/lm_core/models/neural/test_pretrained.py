"""Tiny transformers: against recorded logits, against themselves, and in every analysis."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lm_core as lm
from lm_core.analysis.comparison import compare
from lm_core.analysis.samples import draw_one, next_step, sample_table
from lm_core.analysis.sentences import ranking
from lm_core.models import SamplingParams, generation
from lm_core.models.neural.pretrained import model as model_module
from lm_core.models.neural.transformer import forward, kv_cache, scoring
from lm_core.teaching import game
from lm_core.tokens import END, FIRST_TOKEN, START
from tests.lm_core.models.neural import tiny_models as tiny

TEXTS = ["the cat", "on", "é猫 sat on the mat, and the cat sat on the hat. " * 3 + "end", "a b c"]
HISTORY = np.array([START, *np.add(tiny.IDS[1:], FIRST_TOKEN)])


@pytest.fixture(params=tiny.CONFIGS)
def kind(request):
    return request.param


@pytest.fixture
def model(kind, tmp_path):
    return lm.pretrained(tiny.write_model(tmp_path, kind))


@pytest.fixture
def llama(tmp_path):
    return lm.pretrained(tiny.write_model(tmp_path))


@pytest.fixture
def tokens_read(monkeypatch):
    """The shape of each pass through the layers."""
    shapes, plain = [], forward.Transformer.forward

    def counting(self, ids, *more):
        shapes.append(ids.shape)
        return plain(self, ids, *more)

    monkeypatch.setattr(forward.Transformer, "forward", counting)
    return shapes


def recorded_probabilities(kind):
    shares = np.exp(np.load(tiny.RECORDED)[kind].astype(float))
    return shares / shares.sum(axis=1, keepdims=True)


def test_logits_are_those_of_transformers(model, kind):
    fresh = kv_cache.KVCache(model.config)
    fresh.make_room(tiny.WINDOW)
    logits = model.transformer.logits(model.transformer.forward(np.array([tiny.IDS]), fresh))
    assert logits.dtype == np.float32
    np.testing.assert_allclose(logits[0], np.load(tiny.RECORDED)[kind], atol=1e-4)


def test_cached_steps_give_the_recorded_answers_and_read_one_token(model, kind, tokens_read):
    for length, expected in enumerate(recorded_probabilities(kind), 1):
        found = model.next_probabilities(HISTORY[:length])
        assert found[END] == pytest.approx(expected[tiny.END_ID], rel=1e-3)
        expected[tiny.END_ID] = 0
        np.testing.assert_allclose(found[FIRST_TOKEN:], expected, rtol=1e-3)
    assert tokens_read == [(1, 1)] * tiny.WINDOW


def test_a_branch_leaves_the_text_that_it_shares_an_opening_with(llama, tokens_read):
    for history in (HISTORY[:10], np.append(HISTORY[:6], [9, 9]), HISTORY[:11]):
        llama.next_probabilities(history)
    assert tokens_read == [(1, 10), (1, 2), (1, 1)]


def test_what_is_kept_is_bounded(llama):
    for token in range(100):
        llama.next_probabilities(np.array([START, FIRST_TOKEN + token, 9]))
    assert 0 < llama.recent.nbytes <= llama.recent.max_bytes


def test_attention_is_that_of_transformers(model, kind, monkeypatch):
    monkeypatch.setattr(model, "tokenize", lambda _: model.vocabulary.spell(HISTORY[1:]))
    expected = np.load(tiny.RECORDED)[f"{kind} attention"]
    np.testing.assert_allclose(model.attention("").weights, expected, atol=1e-5)


def test_attention_of_a_chosen_token(llama):
    labels, weights, first = llama.attention(" the cat on", 2)
    assert (labels, weights.shape, first) == (["⟨s⟩", "␣the", "␣cat"], (2, 4, 3), 0)
    np.testing.assert_allclose(weights, llama.attention(" the cat").weights, atol=1e-6)
    late = llama.attention("x" * 30)
    assert (late.first, len(late.labels)) == (12, 19)
    with pytest.raises(lm.SettingsError, match="place"):
        llama.attention(" the cat", 3)


@pytest.mark.parametrize("step", [5, 256])
def test_batches_and_windows_agree_with_single_steps(model, step, monkeypatch):
    monkeypatch.setattr(forward, "STEP_TOKENS", step)
    ids = model.encode(lm.Corpus.from_texts(TEXTS)).ids
    assert len(ids) > 4 * tiny.WINDOW
    one_by_one = lm.LanguageModel.probabilities(model, ids)
    np.testing.assert_allclose(model.probabilities(ids), one_by_one, rtol=1e-3)


def test_windows_overlap_by_half():
    starts = [scoring.window_start(history, 4) for history in range(1, 10)]
    assert starts == [0, 0, 0, 0, 2, 2, 4, 4, 6]


def test_short_texts_share_a_pass(llama, tokens_read):
    llama.evaluate([f"cat {number}" for number in range(10, 30)])
    assert tokens_read == [(20, 5)]


def test_a_text_is_scored_after_the_start_with_no_end(model, kind):
    text = " the cat"
    rows = model.explain(f"a{text}")
    assert list(rows.token) == ["a", " the", " cat"]
    assert rows.probability[0] == pytest.approx(recorded_probabilities(kind)[0, ord("a")], 1e-3)
    assert model.evaluate([f"a{text}"]).bits_per_byte == pytest.approx(rows.surprise.sum() / 9)
    following = model.next_tokens("a")
    assert (len(following), following.probability.sum()) == (tiny.TOKENS, pytest.approx(1))


def test_special_spellings_are_plain_text(llama):
    for text in ("<|end|>", "<s> a </s>"):
        assert list(llama.explain(text).token) == list(text)
    table = llama.tokenizer.table("<s> the猫", special=True)
    assert list(table.label) == ["<s>", "␣the", r"\xe7", r"\x8c", r"\xab"]
    assert list(table.id) == [tiny.START_ID, 258, 0xE7, 0x8C, 0xAB]


def test_a_byte_without_a_token_is_not_scored_for_nothing(tmp_path):
    definition = tiny.tokenizer_definition()
    definition["model"]["vocab"]["zz"] = definition["model"]["vocab"].pop(chr(256 + 4))
    tiny.write_json(tiny.write_model(tmp_path) / "tokenizer.json", definition)
    model = lm.pretrained(tmp_path)
    assert model.tokenize("a\x04") == model.tokenize("a�")


def test_several_ends_count_as_one(tmp_path):
    model = lm.pretrained(tiny.write_model(tmp_path, eos_token_id=[tiny.END_ID, 7]))
    expected = pytest.approx(recorded_probabilities("llama")[0, [tiny.END_ID, 7]].sum(), 1e-3)
    assert model.next_probabilities(HISTORY[:1])[END] == expected
    assert model.probabilities(np.array([START, END]))[1] == expected


def test_samples_stop_at_the_end_token_and_do_not_depend_on_each_other(model, monkeypatch):
    options = {"seed": 3, "prompt": "the", "max_tokens": 60, "temperature": 3}
    samples = model.sample(40, **options)
    assert {sample.ended for sample in samples} == {"end", "limit"}
    for sample in samples:
        assert tiny.END_ID + FIRST_TOKEN not in sample.ids
        assert "".join(model.pieces("the", sample.ids)) == sample.text
    monkeypatch.setattr(model_module, "GROUP_TEXTS", 1)
    assert [s.text for s in model.sample(6, **options)] == [s.text for s in samples[:6]]


@pytest.mark.parametrize(
    "sampling_params", [SamplingParams(), SamplingParams(0.7, top_k=4), SamplingParams(top_p=0.5)]
)
def test_draws_follow_the_chances(llama, sampling_params):
    sampler = llama.sampler(sampling_params, False, 0)
    sampler.start(HISTORY[:3], 4000)
    drawn = np.bincount(sampler.draw(), minlength=llama.vocabulary.width) / 4000
    ids, _, chances, _ = sampler.chances_after(HISTORY[:3])
    np.testing.assert_allclose(drawn[ids], chances, atol=0.025)
    assert not drawn[ids[chances == 0]].any()


def test_chat_uses_the_template_and_its_special_tokens(llama):
    assert llama.chat_prompt("hi") == "<s>user: hi<|end|><s>bot:"
    own = [tiny.START_ID, *b"user: hi", tiny.END_ID, tiny.START_ID, *b"bot:"]
    history, answer = np.add(own, FIRST_TOKEN), llama.answer("hi", 5)
    assert len(answer.ids) == 5
    for token in answer.ids:
        assert token == llama.next_probabilities(history).argmax()
        history = np.append(history, token)
    assert answer.text == llama.tokenizer.join(llama.vocabulary.spell(answer.ids))


def test_no_template_or_one_that_leaves_the_sandbox(tmp_path):
    folder = tiny.write_model(tmp_path, "gpt2")
    with pytest.raises(lm.SettingsError, match="no chat template"):
        lm.pretrained(folder).answer("hi")
    (folder / "chat_template.jinja").write_text("{{ messages.append(1) }}", encoding="utf-8")
    with pytest.raises(lm.SettingsError, match="cannot be filled in"):
        lm.pretrained(folder).chat_prompt("hi")


def test_the_analyses_apply(llama, stories):
    text = lm.Corpus.from_texts(["the cat sat on the mat", "on the hat", "a cat on a mat"])
    counted = lm.train(stories.parts()["training"], tokenizer="characters", order=3)
    table = compare({"tiny": llama, "counted": counted}, text)
    assert (list(table.model), list(table["rank"])) == (["counted", "tiny"], [1, 2])
    assert table["bits per byte"][1] == llama.evaluate(text).bits_per_byte
    assert list(ranking(llama, text).table["rank"]) == [1, 2, 3]

    step = next_step(llama, HISTORY[:1], SamplingParams(top_k=3), False, 5)
    assert step.possible == 3
    assert draw_one(llama, HISTORY[:1], SamplingParams(top_k=1), False, 0) == step.candidates.id[0]
    samples = llama.sample(1, max_tokens=1, greedy=True)
    perplexity = sample_table(llama, samples).perplexity[0]
    assert perplexity == pytest.approx(1 / step.candidates.probability[0], 1e-4)


def test_the_game_applies(llama):
    (dealt,) = game.deal(llama, lm.Corpus.from_texts(["a cat on the mat"]), 0)
    played = game.replayed(dealt, llama, ["cat", "the"])
    assert dealt.revealed_text == "a cat on"
    assert (played.revealed_text, played.player_score) == ("a cat on the", 2)
    assert len(played.rounds[-1].model_guesses) == game.MAX_GUESSES


def test_threads_share_a_model(llama):
    expected = recorded_probabilities("llama")[:, 0]
    lengths = np.random.default_rng(0).integers(1, tiny.WINDOW, 100)
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda n: llama.next_probabilities(HISTORY[:n])[FIRST_TOKEN], lengths)
    np.testing.assert_allclose(list(found), expected[lengths - 1], rtol=1e-3)


def test_a_count_model_shows_its_text_too(stories, monkeypatch):
    monkeypatch.setattr(generation, "SHOWING_SECONDS", -1)
    model, shown = lm.train(stories.parts()["training"], tokenizer="characters"), []
    (sample,) = model.sample(seed=1, show=shown.extend)
    assert (shown[1], shown[-1]) == (sample.text[:2], model.sample(seed=1)[0].text)


def test_importing_the_package_loads_none_of_the_libraries():
    names = {"huggingface_hub", "httpx2", "safetensors", "ml_dtypes", "tokenizers"}
    code = (
        "import sys, lm_core.models.neural as n; [n.is_ready(entry) for entry in n.entries()]; "
        f"sys.exit(' '.join({names} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=lm.base.APP_FOLDER)
