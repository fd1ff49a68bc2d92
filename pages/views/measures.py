"""The model's figures on held-out text."""

import time

import pandas as pd
import streamlit as st

from lm_core import LanguageModel
from lm_core.analysis import evaluated, impossible_ngram
from lm_core.analysis.counts import sample_of
from lm_core.base.formatting import counted, number
from lm_core.models import Evaluation
from lm_core.tokens import FIRST_TOKEN
from pages.ui import tables, text
from pages.ui.state import LiveWorkspace
from pages.views.reading import held_out_typing

SENDING_SECONDS = 0.02
TRAINING_BYTES = 6_000_000


def headline(live: LiveWorkspace) -> None:
    model, parts = live.model, live.parts
    role = parts.scored_role
    result = evaluated(model, parts.parts()[role])
    with st.container(horizontal=True):
        st.metric(
            f"Perplexity on {role} text",
            number(result.perplexity, 3),
            help=f"2 to the power of the entropy, 2 ^ {number(result.entropy, 6)}. The model is as "
            "unsure as if it chose among this many equally likely tokens. Lower is better.",
        )
        st.metric(
            "Entropy, bits per token",
            number(result.entropy, 6),
            help=f"The mean of −log₂ P: {number(abs(result.log2_likelihood))} bits of surprise, "
            f"divided by {counted(result.tokens, 'scored token')}.",
        )
        st.metric(
            "Coverage",
            number(result.coverage, 6),
            help=f"The share of tokens that the model knows: "
            f"{result.tokens - result.unknown_tokens:,} of {result.tokens:,}.",
        )
    # Without a pause, the figures wait in one batch with the charts, which are slower to draw.
    time.sleep(SENDING_SECONDS)
    facts = [f"The model knows K = {model.known_tokens:,} of N = {model.vocab_size:,} tokens."]
    final = evaluated(model, parts.test) if parts.development and parts.test else None
    if final:
        facts.append(
            f"Test text, for the final report only: perplexity {number(final.perplexity, 3)}, "
            f"entropy {number(final.entropy, 6)}, coverage {number(final.coverage, 6)}."
        )
    text.notes([*facts, *model.notes])
    if final and not result.impossible_tokens:
        why_infinite(live, model, final, "the test text")
    else:
        why_infinite(live, model, result, f"the {role} text")
    if model.vocabulary.known_ids.max(initial=0) < FIRST_TOKEN:
        st.warning("The cut-off is above every count, so no token is known. Lower the cut-off.")
    held_out_typing(live)


def why_infinite(live: LiveWorkspace, model: LanguageModel, result: Evaluation, where: str) -> None:
    """Name the n-gram behind an infinite perplexity, with the remedy."""
    if (ngram := impossible_ngram(result)) is None:
        return
    others = result.impossible_tokens - 1
    cause = f"Perplexity is ∞ because {text.code(ngram[:200])} in {where} has probability 0"
    if others:
        cause += f", as {'do' if others > 1 else 'does'} {others:,} more"
    if not live.has_counts:
        st.warning(f"{cause}.")
    elif not model.vocabulary.unknown_tokens and result.unknown_tokens:
        st.warning(f"{cause}. With N = K there is no room for an unknown token.")
        st.button("Use N = K + 1", on_click=lambda: live.change_settings(vocab_size=None))
    else:
        st.warning(f"{cause}. Choose smoothing that leaves room for the unseen, or a λ below 1.")


def all_measures(live: LiveWorkspace) -> None:
    model, columns = live.model, {}
    for role, corpus in live.parts.parts().items():
        scored = sample_of(corpus, TRAINING_BYTES) if role == "training" else corpus
        if len(scored) < len(corpus):
            st.caption(f"For speed, the training column scores a sample of {len(scored):,} texts.")
        with st.spinner("Scoring…"):
            result = evaluated(model, scored)
        columns[role] = {
            "Texts": f"{result.texts:,}",
            "Scored tokens": f"{result.tokens:,}",
            "Unknown tokens": f"{result.unknown_tokens:,}",
            "Coverage": number(result.coverage, 6),
            "Log-likelihood, base 2": number(result.log2_likelihood),
            "Log-likelihood, base e": number(result.log_likelihood),
            "Entropy, bits per token": number(result.entropy, 6),
            "Entropy, nats per token": number(result.entropy_nats, 6),
            "Entropy, bits per text": number(result.entropy_per_text, 4),
            "Entropy, nats per text": number(result.entropy_per_text_nats, 4),
            "Perplexity": number(result.perplexity, 4),
            "Perplexity without unknown tokens": number(result.perplexity_known, 4),
            "First n-gram of probability 0": impossible_ngram(result) or "–",
        }
    table = pd.DataFrame(columns).rename_axis("measure").reset_index()
    tables.table(table, "measures", "Every measure on each part of the corpus", rows=len(table))
