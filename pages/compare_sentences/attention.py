"""A transformer's attention before one token is shown beside an n-gram's window."""

import html

import pandas as pd
import streamlit as st

from lm_core.base.formatting import counted, order_name
from lm_core.models.neural import PretrainedModel
from pages.compare_sentences import choices
from pages.ui import downloads, tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, named
from pages.workspace import kinds


def attention(live: LiveWorkspace, model: PretrainedModel, sentence: str, place: int) -> None:
    """Show where a transformer looks to predict its token at this place, counted from 0."""
    sentence = model.typed([sentence])[0]
    label = model.tokenizer.label(model.tokenize(sentence)[place])
    attention_weights(live, model, sentence, place, f"To predict {text.code(label[:40])}")


def attention_beside_window(live: LiveWorkspace, sentence: str, place: int) -> None:
    """Show a transformer's attention at a token of another model, beside that model's window."""
    if transformer := downloads.any_transformer(live):
        model, sentence = live.model, live.model.typed([sentence])[0]
        ends = [0, *model.tokenizer.spans(sentence)[1]]
        read = max(place - (model.vocabulary.markers == "both"), 0)
        before = sentence[: ends[min(read, len(ends) - 1)]]
        attention_weights(live, transformer, before, len(transformer.tokenize(before)), "Here")


def attention_weights(
    live: LiveWorkspace, model: PretrainedModel, sentence: str, place: int, aim: str
) -> None:
    """Draw the model's attention weights once it has read `place` tokens of the sentence."""
    labels, weights, _ = model.attention(sentence, place)  # (layers, heads, labels)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"{aim}, **{text.escape(model.title)}** shares its attention like this.")
        for part in (choices.LAYER, choices.HEAD):
            numbers = {0: f"Mean of all {part.key}s"} | {
                n + 1: f"{part.key.title()} {n + 1}" for n in range(len(weights))
            }
            chosen = min(live[part], len(weights))
            options = {"value": chosen, "label_visibility": "collapsed", "width": 175}
            choice(live, st.selectbox, part.key.title(), part, **options, **named(numbers))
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
