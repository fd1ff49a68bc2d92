"""The small network's embeddings show which words are alike, and help it in unseen contexts."""

from functools import partial

import streamlit as st

from lm_core.analysis.embeddings import (
    ENOUGH_TOKENS,
    Continuations,
    Neighbours,
    continuations,
    example_word,
    is_too_small,
    neighbours,
    unseen_examples,
    vector_map,
)
from lm_core.base.formatting import counted, number
from pages.corpus import sources
from pages.neural_network import choices
from pages.neural_network.training import trained
from pages.server import networks, ngrams
from pages.server.cache import cached
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice
from pages.workspace import kinds
from pages.workspace.choices import MAX_ANSWER, MAX_CUT
from pages.workspace.overview import size_of_training

BOOK, NEIGHBOURS, MAPPED = "pride-and-prejudice", 8, 120
_unseen_examples = cached(partial(unseen_examples, build=ngrams.model))


def _take_the_book(live: LiveWorkspace) -> None:
    sources.take_entry(live, BOOK)
    live.visit.is_training = True


def embeddings(live: LiveWorkspace) -> Neighbours | None:
    recipe = kinds.network_of(live.workspace)
    if size_of_training(live.parts.train, recipe.asked).tokens < ENOUGH_TOKENS:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning("This corpus is too small to teach much about a word: expect mostly noise.")
            button(live, "Use Pride and Prejudice", "use-a-book", partial(_take_the_book, live))
    if not (network := trained(live)):
        return None
    if recipe.steps is not None:
        st.info(f"Training was stopped at step {recipe.steps:,}, so it learnt less than it could.")
    example = example_word(network)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        box = {"max_chars": MAX_ANSWER, "placeholder": example}
        word = choice(live, st.text_input, "Nearest to", choices.WORD, **box).strip() or example
        near = neighbours(network, word, NEIGHBOURS)
        axis = Axis("Cosine similarity")
        charts.bars(near, "token", {"similarity": "similarity"}, axis, "The nearest tokens")
        tables.download("neighbours", lambda: near)
    with right:
        points = vector_map(network, MAPPED, also=[word, *near.token])
        charts.scatter(points, "token", [word, *near.token], "A map of the tokens' embeddings")
        st.caption(
            f"A token's embedding is {network.weights.embeddings.shape[1]} learnt numbers. "
            "This map flattens those of common tokens to two (PCA), and has the nearest in bold."
        )
    return Neighbours(word, near, is_too_small(network))


def new_context(live: LiveWorkspace) -> None:
    """Compare the network with a Kneser-Ney 5-gram on an unseen context.

    Draw nothing until the network is trained, which the view above this one offers.
    """
    if not (network := networks.finished(kinds.network_of(live.workspace), live.parts.train)):
        return
    st.subheader("An unseen context", anchor=False)
    held_out = live.parts.held_out
    found = _unseen_examples(network, held_out) if held_out else None
    example = found.examples[0] if found and found.examples else None
    box = {"max_chars": MAX_CUT, "placeholder": " ".join(example.context) if example else ""}
    typed = choice(live, st.text_input, "A context", choices.UNSEEN_CONTEXT, **box)
    if shown := continuations(network, typed, build=ngrams.model) if typed.strip() else example:
        st.write(_what_counting_did(shown))
        series = {"counting": "Kneser-Ney 5-gram", "network": "The network"}
        alt = "The likeliest next tokens under counting and under the network"
        charts.bars(
            shown.table[:NEIGHBOURS], "token", series, Axis("Probability", format="~%"), alt
        )
    else:
        st.info("Type a few words of your own, to see what each model expects next.")
    if found and found.contexts:
        best = "The example is the network's best case. " * (shown is example)
        st.caption(
            f"{best}Over {counted(found.contexts, 'unseen context')} of the "
            f"{live.parts.scored_role} text, the mean surprisal is {number(found.counting_bits)} "
            f"bits under the 5-gram and {number(found.network_bits)} under the network."
        )


def _what_counting_did(shown: Continuations) -> str:
    def last(tokens: int) -> str:
        return text.code(" ".join(shown.context[len(shown.context) - tokens :]))

    actual = f" What really came next was {text.code(shown.actual)}." if shown.actual else ""
    if not shown.is_unseen:
        return (
            f"The training text has {last(shown.offered)}, so counting can use all of it.{actual}"
        )
    fallback = (
        f"backs off to {last(shown.matched)}" if shown.matched else "has only frequencies left"
    )
    return (
        f"The training text never has {last(shown.offered)}, so counting {fallback}. The network "
        f"needs no match: it has an embedding for each token that it knows.{actual}"
    )
