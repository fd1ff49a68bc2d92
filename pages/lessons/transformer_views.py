"""These views of a transformer are the lessons' own: a long context, and chat."""

import pandas as pd
import streamlit as st

from lm_core import CorpusError
from lm_core.analysis.sentences import chance_of_word
from lm_core.base.formatting import order_name
from lm_core.models import Show, neural
from lm_core.models.neural import PretrainedModel
from pages.compare_sentences.attention import attention_weights
from pages.lessons import choices
from pages.lessons.findings import Agreement, Chat
from pages.server import transformers
from pages.server.cache import cached
from pages.ui import charts, downloads, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.workspace.choices import MAX_ANSWER, MAX_CUT

BASE, TUNED = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"
ANSWER_TOKENS = 50


def long_context(live: LiveWorkspace) -> Agreement | None:
    if not (transformer := downloads.any_transformer(live)):
        return None
    with st.container(horizontal=True):
        context = choice(
            live, st.text_input, "A context", choices.LONG_CONTEXT, max_chars=MAX_CUT
        ).strip()
        box = {"max_chars": MAX_ANSWER, "width": 220}
        words = choice(
            live, st.text_input, "Two words that might follow", choices.NEXT_WORDS, **box
        ).split()
    if len(set(words)) != 2 or len(words) != 2 or not context:
        raise CorpusError("Type a context, and two different words with a space between them.")
    counts = live.ngram_model
    models = {order_name(counts.order).capitalize(): counts, transformer.title: transformer}
    chances = {
        name: [chance_of_word(model, context, word) for word in words]
        for name, model in models.items()
    }
    table = pd.DataFrame(chances.values(), columns=["first", "second"])
    shares = table.div(table["first"] + table["second"], axis=0)
    series = dict(zip(table.columns, words, strict=True))
    axis, alt = Axis("Share of the two words' probability", format="~%"), "Which word each prefers"
    charts.bars(shares.assign(model=list(chances)), "model", series, axis, alt)
    attention_weights(
        live, transformer, context, len(transformer.tokenize(context)), "For the next word"
    )
    by_counts, by_transformer = shares["first"]
    return Agreement(context, words, by_counts, by_transformer, transformer.title, counts.context)


def chat(live: LiveWorkspace) -> Chat | None:
    entries = [neural.entry_named(key) for key in (BASE, TUNED)]
    if missing := [entry for entry in entries if not neural.is_ready(entry)]:
        for entry in missing:
            downloads.offer(live, entry, "chat")
        return None
    question = choice(live, st.text_input, "Your question", choices.QUESTION, max_chars=MAX_CUT)
    base, tuned = map(transformers.transformer, entries)
    prompt = tuned.chat_prompt(question)
    left, right = st.columns(2, gap="medium")
    with left:
        continued = _streamed(base, "only continues the question", question)
    with right:
        answer = _streamed(tuned, "continues the prompt below", prompt)
    text.cards([text.card(text.plain(prompt), ["The real prompt, as the chat template writes it"])])
    return Chat(continued, answer, question == choices.NO_SUCH_BOOK)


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
