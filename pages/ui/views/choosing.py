"""Choosing a corpus: from the library, by upload, or by pasting."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import CorpusError, Upload, library
from lm_core.workspace import quota
from lm_core.workspace.saving import is_saved_work
from lm_core.workspace.source import PASTED, Source, Uploads, name_of
from pages.ui import text
from pages.ui.state import Desk, guarded
from pages.ui.widgets import control, kept, uploader

KINDS = {"sample": "sample", "book": "book", "local": "from your teacher"}
MAX_PASTED = 5_000_000


def entry_label(entry: library.Entry) -> str:
    return f"{entry.title} ({KINDS[entry.kind]})"


def from_library(desk: Desk) -> None:
    entries = {entry.key: entry for entry in library.entries()}
    current = entries.get(desk.work.source.main) if isinstance(desk.work.source.main, str) else None
    control(
        st.selectbox,
        "Samples and books",
        desk.key("entry"),
        current and current.key,
        lambda key: _take_entry(desk, entries[key]) if key else None,
        options=entries,
        format_func=lambda key: entry_label(entries[key]),
        index=None,
        placeholder="Choose a text",
        help="Samples work offline. A book is downloaded once, when it is first chosen.",
    )
    if current:
        st.caption(text.escape(f"{current.credit}."))


def _take_entry(desk: Desk, entry: library.Entry) -> None:
    settings, before = desk.work.settings, desk.work.source.main
    if entry.characters:
        settings = settings.changed(tokenizer="characters")
    elif any(other.key == before and other.characters for other in library.entries()):
        settings = settings.changed(tokenizer="words")
    desk.take(replace(desk.work, settings=settings).with_source(Source(entry.key)))


def upload(desk: Desk) -> None:
    uploader(
        "Training text",
        "training",
        partial(_take_training, desk),
        accept_multiple_files=True,
        help="Text, Markdown, CSV, TSV, JSON, Excel, Word, PDF or HTML; several files, or a zip.",
    )
    for column, role in zip(st.columns(2), ("development", "test"), strict=True):
        with column:
            uploader(
                f"Your own {role} text (optional)",
                role,
                partial(_take_held_out, desk, role),
                accept_multiple_files=True,
                help="With held-out files of your own, the training text is used whole.",
            )
            if material := getattr(desk.work.source, role):
                st.button(
                    f"Remove {text.code(name_of(material))}",
                    key=f"remove-{role}",
                    on_click=guarded(_take_held_out, desk, role, None),
                    icon=":material/close:",
                )


def _take_training(desk: Desk, uploads: Uploads) -> None:
    if any(is_saved_work(file.data) for file in uploads.files):
        raise CorpusError(
            "That is saved work. Open it under “Save, open and export” in the sidebar."
        )
    old = desk.work.source
    desk.take(desk.work.with_source(Source(uploads, old.development, old.test)))


def _take_held_out(desk: Desk, role: str, uploads: Uploads | None) -> None:
    desk.change_source(**{role: uploads})


def paste(desk: Desk) -> None:
    st.text_area(
        "Your text",
        max_chars=MAX_PASTED,
        placeholder="Prose, or one sentence on each line",
        **kept(desk, "pasted"),
    )
    st.button("Use this text", type="primary", on_click=guarded(_take_pasted, desk))


def _take_pasted(desk: Desk) -> None:
    pasted = st.session_state[desk.key("pasted")]
    if not pasted.strip():
        raise CorpusError("The box is empty. Paste or type some text first.")
    uploads = quota.admit(Uploads((Upload(PASTED, pasted.encode(errors="replace")),)))
    desk.take(desk.work.with_source(Source(uploads, encoding="utf-8")))
