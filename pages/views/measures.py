"""The model's figures, and the basis that each stands on."""

import time
from functools import partial

import pandas as pd
import streamlit as st

from lm_core import LanguageModel, analysis
from lm_core.analysis import Basis, Headline
from lm_core.base.formatting import counted, number
from lm_core.models import Evaluation
from lm_core.tokens import FIRST_TOKEN
from pages.ui import tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button
from pages.views.reading import held_out_typing

SENDING_SECONDS = 0.02
SLOW_TEST_BYTES = 3_000_000
TRAINING_BYTES = 3_000_000


def headline(live: LiveWorkspace) -> Headline:
    """The chosen model, on the whole of the text that its figures are given on."""
    return _figures(live, analysis.whole(live.model, live.parts))


def trial_headline(live: LiveWorkspace) -> Headline:
    """The same, on the text that settings are tried out on."""
    return _figures(live, live.trial())


def _figures(live: LiveWorkspace, basis: Basis[LanguageModel]) -> Headline:
    model, result = basis.model, basis.result
    st.session_state["headline"] = basis.cache_key
    with st.container(horizontal=True):
        _perplexity(basis)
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
    facts = [
        *basis.caveats,
        f"The model knows K = {model.known_tokens:,} of N = {model.vocab_size:,} tokens.",
    ]
    test = None
    if basis.role != "test" and (final := live.parts.test) and final.nbytes > SLOW_TEST_BYTES:
        facts.append("The test text is large, so its figures wait under Tune's “All measures”.")
    elif live.parts.test and basis.role != "test":
        test = analysis.whole(live.model, live.parts, "test").result
        counting = (
            ", with all training text counted" if model.training != live.model.training else ""
        )
        facts.append(
            f"Test text, for the final report only{counting}: perplexity "
            f"{number(test.perplexity, 3)}, entropy {number(test.entropy, 6)}, "
            f"coverage {number(test.coverage, 6)}."
        )
    text.notes([*facts, *model.notes])
    if test and not result.impossible_tokens:
        why_infinite(live, model, test, "test text")
    else:
        why_infinite(live, model, result, basis.where)
    if model.vocabulary.width == FIRST_TOKEN:
        st.warning(
            "No token's count is above the cut-off, so only markers are known. Lower the cut-off."
        )
    held_out_typing(live)
    return Headline(basis, test)


def _perplexity(basis: Basis[LanguageModel]) -> None:
    st.metric(
        f"Perplexity on {basis.where}",
        number(basis.result.perplexity, 3),
        help=f"2 to the power of the entropy, 2 ^ {number(basis.result.entropy, 6)}. The model is "
        "as unsure as if it chose among this many equally likely tokens. Lower is better.",
    )


def stand_on(basis: Basis[LanguageModel]) -> None:
    """Call this above a chart. It shows the chart's own figure, unless that is the one above it."""
    if st.session_state.get("headline") != basis.cache_key:
        st.session_state["headline"] = basis.cache_key
        figure, words = st.columns([1, 2], vertical_alignment="center")
        with figure:
            _perplexity(basis)
        with words:
            text.notes(["The chart below stands on this figure.", *basis.caveats])


def why_infinite(
    live: LiveWorkspace, model: LanguageModel, result: Evaluation, where: str, lead: str = ""
) -> None:
    """Name the n-gram behind an infinite perplexity, with the remedy."""
    if (ngram := analysis.impossible_ngram(result)) is None:
        return
    cause = f"{lead or 'Perplexity is ∞'}: in {where}, {text.code(ngram[:200])} has probability 0"
    if others := result.impossible_tokens - 1:
        cause += f", as {'do' if others > 1 else 'does'} {others:,} more"
    if not live.has_counts:
        st.warning(f"{cause}.")
    elif not model.vocabulary.unknown_tokens and result.unknown_tokens:
        st.warning(f"{cause}. With N = K there is no room for an unknown token.")
        room = partial(live.change_settings, vocab_size=None)
        button(live, "Use N = K + 1", f"make-room-{lead}", room)
    else:
        st.warning(f"{cause}. Choose smoothing that leaves room for the unseen, or a λ below 1.")


def all_measures(live: LiveWorkspace) -> None:
    model, columns = live.model, {}
    for role, corpus in live.parts.parts().items():
        is_headline = role != "training" or role == live.parts.scored_role
        scored = corpus if is_headline else analysis.affordable(corpus, TRAINING_BYTES)
        basis = Basis(model, scored, role, len(corpus))
        text.notes(f"{role.title()} text: {caveat}" for caveat in basis.caveats)
        with st.spinner("Scoring…"):
            result = basis.result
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
            "First n-gram of probability 0": analysis.impossible_ngram(result) or "–",
        }
    table = pd.DataFrame(columns).rename_axis("measure").reset_index()
    tables.table(table, "measures", "Every measure on each part of the corpus", rows=len(table))
