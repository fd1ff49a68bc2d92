"""The least that Start could be: a live text box, and the same bars with made-up figures."""

from pathlib import Path

import streamlit as st

UI = Path(__file__).parents[2] / "pages" / "ui"
ROW = (
    '<div class="lm-bar"><button><span class="lm-word">{0}</span><span class="lm-fills">'
    '<i style="width:{1}%"></i></span></button><button class="lm-figure">{1} times</button></div>'
)

st.title("Bare")
st.html(f"<style>{(UI / 'bars.css').read_text('utf-8')}</style>")
prompt = st.text_input("Prompt", live="0ms")
rows = "".join(ROW.format(prompt[-3:], 90 - 10 * n) for n in range(6))
st.components.v2.component(
    "bars",
    html='<div class="lm-next"></div>',
    js=(UI / "bars.js").read_text("utf-8"),
    isolate_styles=False,
)(key="bars", data={"html": rows})
