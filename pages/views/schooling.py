"""What Start's model learns from: a corpus, and any sentences that the visitor teaches it."""

from functools import partial

import streamlit as st

from lm_core import CorpusError
from lm_core.base.formatting import counted
from lm_core.text import typed_texts
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, show_refusal, submit_button
from pages.views import choosing
from pages.views.predicting import predictor_of
from pages.workspace.view_choices import MAX_CONTEXT, MAX_OPENING, MAX_TAUGHT

EXAMPLE = "The moon is made of warm bread."


def learnt_from(live: LiveWorkspace) -> None:
    choosing.library_list(live, "Training corpus")
    own = st.popover("Upload or paste", icon=":material/upload:", key="own-text", on_change="rerun")
    if own.open:
        with own:
            choosing.training_files(live)
            choosing.paste(live)


def teach(live: LiveWorkspace) -> None:
    with st.form("teaching", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.text_input(
                "Teach it something, even if it is false",
                key="lesson-for-it",
                max_chars=MAX_OPENING,
                placeholder=EXAMPLE,
            )
            submit_button(live, "Teach it", "teach", "lesson-for-it", partial(_teach, live))
        show_refusal(live, "teach")
    if taught := typed_texts(live.views.taught):
        label = f"Forget the {len(taught)} sentences" if taught[1:] else "Forget the sentence"
        forget = partial(live.change_views, taught="")
        look = {"type": "tertiary", "icon": ":material/delete:"}
        button(live, f"{label} that I taught it", "forget-taught", forget, **look)


def _teach(live: LiveWorkspace, typed: str) -> str | None:
    """It gets as much of the sentence, and as much context, as it needs to recite the rest."""
    if not typed and not live.views.taught:  # later, an empty box is a second press
        typed = EXAMPLE
    if not (sentences := typed_texts(typed, unit="sentence")):
        raise CorpusError("Type a sentence for it to learn first.")
    taught = live.views.taught + "".join(f"{sentence}\n" for sentence in sentences)
    if len(taught) > MAX_TAUGHT:
        raise CorpusError("That is more than it can be taught here. Paste it as your own text.")
    live.change_views(taught=taught)
    contexts = range(live.views.context, MAX_CONTEXT + 1)
    opening, context = predictor_of(live).cue(sentences[0], contexts)
    live.change_views(opening=opening, context=context)
    sight = counted(context, predictor_of(live).tokenizer.unit)
    return (
        f"The context is now {sight}, so that it can follow your sentence."
        if context > contexts[0]
        else None
    )
