"""Taking work elsewhere: a saved file, an exported model, or Python."""

import io
import time
from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from lm_core import SettingsError, ngram_table, write_arpa
from lm_core.base.formatting import csv_bytes
from pages.ui.state import LiveWorkspace
from pages.ui.widgets import uploader
from pages.workspace import quota
from pages.workspace.saving import open_saved, save
from pages.workspace.snippet import SAVED_FILE, as_python
from pages.workspace.source import Uploads

TYPING_ARRIVES_SECONDS = 0.3
MAX_EXPORTED_NGRAMS = 5_000_000  # the browser's download is built in the server's memory


def draw(live: LiveWorkspace) -> None:
    st.caption("The address bar always holds a link to this page, corpus and model.")
    hint = "The corpus, settings, typed sentences and pinned models, in one file."
    _download("Save my work", lambda: _saved(live), SAVED_FILE, hint)
    uploader("Open saved work", "saved", lambda uploads: _open(live, uploads))
    if not live.has_counts:
        return
    if st.button("Copy as Python", icon=":material/code:", width="stretch"):
        _python(live)
    with suppress(SettingsError):  # the page says what is wrong with the model
        _exports(live)


def _saved(live: LiveWorkspace) -> bytes:
    time.sleep(TYPING_ARRIVES_SECONDS)  # the click that saves also sends what was just typed
    return save(live.workspace)


def _download(label: str, make: Callable[[], bytes], file: str, hint: str) -> None:
    st.download_button(
        label, make, file, help=hint, on_click="ignore", icon=":material/download:", width="stretch"
    )


def _open(live: LiveWorkspace, uploads: Uploads) -> None:
    work = open_saved(uploads.files[0].data)
    for material in set(work.materials):
        quota.admit(material)
    live.take(work)
    st.toast("Your saved work is open.")


@st.dialog("Copy as Python", width="medium")
def _python(live: LiveWorkspace) -> None:
    st.caption("These lines give the same figures and samples. Run them beside any uploaded files.")
    st.code(as_python(live.workspace), wrap_lines=True)


def _exports(live: LiveWorkspace) -> None:
    model, work = live.ngram_model, live.workspace  # the downloads must not keep the model alive
    if model.ngrams > MAX_EXPORTED_NGRAMS:
        st.caption(
            f"The browser exports up to {MAX_EXPORTED_NGRAMS:,} n-grams. Lower the order, or use "
            "“Copy as Python” and then `lm.write_arpa(model, 'model.arpa')`."
        )
        return

    def arpa() -> bytes:
        file = io.BytesIO()
        write_arpa(work.ngram_model(), file)
        return file.getvalue()

    hint = "Every counted n-gram with its count and probability."
    _download(
        "N-grams as CSV", lambda: csv_bytes(ngram_table(work.ngram_model())), "ngrams.csv", hint
    )
    if model.smoothing.interpolates:
        _download("Model as ARPA", arpa, "model.arpa", "The format that KenLM and SRILM load.")
    else:
        st.caption("ARPA files hold only methods that back off, such as Kneser-Ney.")
