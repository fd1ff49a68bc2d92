"""Start's model learns from a corpus, and from any sentences that the visitor teaches it."""

from functools import partial

import streamlit as st

from lm_core import CorpusError
from lm_core.base.formatting import counted
from lm_core.text import typed_texts
from pages.corpus import sources
from pages.start import choices
from pages.start.choices import MAX_CONTEXT, MAX_PROMPT, MAX_TAUGHT
from pages.start.next_word import predictor_of
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, show_error, submit_button

EXAMPLE = "The moon is made of warm bread."


def learnt_from(live: LiveWorkspace) -> None:
    sources.library_list(live, "Training corpus")
    own = st.popover("Upload or paste", icon=":material/upload:", key="own-text", on_change="rerun")
    if own.open:
        with own:
            sources.training_files(live)
            sources.paste(live)


def teach(live: LiveWorkspace) -> None:
    with st.form("teaching", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.text_input(
                "Teach it something, even if it is false",
                key="lesson-for-it",
                max_chars=MAX_PROMPT,
                placeholder=EXAMPLE,
            )
            submit_button(live, "Teach it", "teach", "lesson-for-it", partial(_teach, live))
        show_error(live, "teach")
    if taught := typed_texts(live[choices.TAUGHT]):
        label = f"Forget the {len(taught)} sentences" if taught[1:] else "Forget the sentence"
        forget = partial(live.choose, choices.TAUGHT, "")
        look = {"type": "tertiary", "icon": ":material/delete:"}
        button(live, f"{label} that I taught it", "forget-taught", forget, **look)


def _teach(live: LiveWorkspace, typed: str) -> str | None:
    """Learn the text, and set enough prompt and context to recite its first sentence."""
    if not typed and not live[choices.TAUGHT]:  # later, an empty box is a second press
        typed = EXAMPLE
    if not (sentences := typed_texts(typed, unit="sentence")):
        raise CorpusError("Type a sentence for it to learn first.")
    taught = live[choices.TAUGHT] + "".join(f"{sentence}\n" for sentence in sentences)
    if len(taught) > MAX_TAUGHT:
        raise CorpusError("That is more than it can be taught here. Paste it as your own text.")
    live.choose(choices.TAUGHT, taught)
    contexts = range(live[choices.CONTEXT], MAX_CONTEXT + 1)
    prompt, context = predictor_of(live).prompt_for(sentences[0], contexts)
    live.choose(choices.PROMPT, prompt)
    live.choose(choices.CONTEXT, context)
    window = counted(context, predictor_of(live).tokenizer.unit)
    return (
        f"The context is now {window}, so that it can follow your sentence."
        if context > contexts[0]
        else None
    )
