"""What a pretrained transformer adds: attention over a long context, and chat."""

import html

import pandas as pd
import streamlit as st

from lm_core import CorpusError, analysis
from lm_core.base.formatting import counted, order_name
from lm_core.models import Show, neural
from lm_core.models.neural import PretrainedModel
from pages.figures.findings import Agreement, Chat
from pages.server import transformers
from pages.server.cache import cached
from pages.ui import charts, downloads, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, named
from pages.workspace import kinds
from pages.workspace.view_choices import MAX_ANSWER, MAX_CUT, QUESTION

BASE, TUNED = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"
ANSWER_TOKENS = 50


def attention(live: LiveWorkspace, model: PretrainedModel, sentence: str, place: int) -> None:
    """Show where a transformer looks to predict its token at this place, counted from 0."""
    sentence = model.typed([sentence])[0]
    label = model.tokenizer.label(model.tokenize(sentence)[place])
    _looks(live, model, sentence, place, f"To predict {text.code(label[:40])}")


def attention_beside_window(live: LiveWorkspace, sentence: str, place: int) -> None:
    """Show the same for a token of another kind of model, which has only a window."""
    if transformer := downloads.any_transformer(live):
        model, sentence = live.model, live.model.typed([sentence])[0]
        ends = [0, *model.tokenizer.spans(sentence)[1]]
        read = max(place - (model.vocabulary.markers == "both"), 0)
        before = sentence[: ends[min(read, len(ends) - 1)]]
        _looks(live, transformer, before, len(transformer.tokenize(before)), "Here")


def _looks(
    live: LiveWorkspace, model: PretrainedModel, sentence: str, place: int, aim: str
) -> None:
    """What the model attends to when it has read so many of the sentence's tokens."""
    labels, weights, _ = model.attention(sentence, place)  # (layers, heads, labels)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"{aim}, **{text.escape(model.title)}** shares its attention like this.")
        for field in ("layer", "head"):
            numbers = {0: f"Mean of all {field}s"} | {
                n + 1: f"{field.title()} {n + 1}" for n in range(len(weights))
            }
            chosen = min(getattr(live.views, field), len(weights))
            options = {"value": chosen, "label_visibility": "collapsed", "width": 175}
            choice(live, st.selectbox, field.title(), field, **options, **named(numbers))
            weights = weights[chosen - 1] if chosen else weights.mean(axis=0)
    # The start marker takes so much that it would wash the others out.
    shades = [0, *weights[1:] / weights[1:].max(initial=1e-9)]
    chips = "".join(
        f'<span class="lm-piece lm-shaded" style="--surprise:{shade:.2f}">'
        f"<bdi>{html.escape(label)}</bdi><small>{weight:.0%}</small></span>"
        for label, weight, shade in zip(labels, weights, shades, strict=True)
    )
    window = f"It can look at the last {model.context:,} tokens, and learns how much each matters"
    resting = (
        "Heads with nothing to look for tend to rest on the start marker, which is not shaded."
    )
    before = model.tokenizer.join(model.tokenize(sentence)[:place])
    text.cards(
        [
            text.card(f'<div class="lm-pieces">{chips}</div>', [window, resting]),
            _window(live, before),
        ]
    )
    table = pd.DataFrame({"token": labels, "attention": weights})
    tables.download("attention", lambda: table)


def _window(live: LiveWorkspace, before: str) -> str:
    is_network = kinds.network_in_use(live.workspace) is not None
    model = live.model if is_network else live.ngram_model
    name = "Your model" if is_network else f"A {order_name(live.settings.order)}"
    context = model.context or 0
    labels = list(map(model.tokenizer.label, model.tokenize(before)))
    hidden = max(len(labels) - context, 0)
    chips = "".join(
        f'<span class="{look}">{text.chips(part)}</span>'
        for look, part in (("lm-blank", labels[:hidden]), ("lm-window", labels[hidden:]))
    )
    sees = f"only the last {counted(context, model.tokenizer.unit)}" if context else "none of them"
    return text.card(chips, [f"{name} sees {sees}"])


def long_context(live: LiveWorkspace) -> Agreement | None:
    if not (transformer := downloads.any_transformer(live)):
        return None
    with st.container(horizontal=True):
        context = choice(
            live, st.text_input, "A context", "long_context", max_chars=MAX_CUT
        ).strip()
        box = {"max_chars": MAX_ANSWER, "width": 220}
        words = choice(live, st.text_input, "Two words that might follow", "rivals", **box).split()
    if len(set(words)) != 2 or len(words) != 2 or not context:
        raise CorpusError("Type a context, and two different words with a space between them.")
    counts = live.ngram_model
    models = {order_name(counts.order).capitalize(): counts, transformer.title: transformer}
    chances = {
        name: [analysis.chance_of_word(model, context, word) for word in words]
        for name, model in models.items()
    }
    table = pd.DataFrame(chances.values(), columns=["first", "second"]).assign(model=list(chances))
    shares = table[["first", "second"]].div(table["first"] + table["second"], axis=0)
    series = dict(zip(("first", "second"), words, strict=True))
    axis, alt = Axis("Share of the two words' probability", format="~%"), "Which word each prefers"
    charts.bars(shares.assign(model=table.model), "model", series, axis, alt)
    _looks(live, transformer, context, len(transformer.tokenize(context)), "For the next word")
    by_counts, by_transformer = shares["first"]
    return Agreement(context, words, by_counts, by_transformer, transformer.title, counts.context)


def chat(live: LiveWorkspace) -> Chat | None:
    entries = [neural.entry_named(key) for key in (BASE, TUNED)]
    if missing := [entry for entry in entries if not neural.is_ready(entry)]:
        for entry in missing:
            downloads.offer(live, entry, "chat")
        return None
    question = choice(live, st.text_input, "Your question", "question", max_chars=MAX_CUT)
    base, tuned = map(transformers.transformer, entries)
    prompt = tuned.chat_prompt(question)
    left, right = st.columns(2, gap="medium")
    with left:
        continued = _streamed(base, "only continues the question", question)
    with right:
        answer = _streamed(tuned, "continues the prompt below", prompt)
    text.cards([text.card(text.plain(prompt), ["The real prompt, as the chat template writes it"])])
    return Chat(continued, answer, question == QUESTION)


def _streamed(model: PretrainedModel, task: str, prompt: str) -> str:
    place = st.empty()

    def show(texts: list[str]) -> None:
        with place:
            text.cards([text.card(text.plain(texts[0].strip()), [f"{model.title} {task}"])])

    show([written := _reply(model, prompt, show)])
    return written.strip()


@cached
def _reply(model: PretrainedModel, prompt: str, show: Show) -> str:
    sample = model.reply(prompt, ANSWER_TOKENS, show)
    return sample.text + ("" if sample.ended == "end" else "…")
