"""The least that a Streamlit page can do: a slider, a figure and some Altair charts."""

import altair as alt
import pandas as pd
import streamlit as st

st.title("Bare")
weight = st.slider("Interpolation weight", 0.0, 1.0, 0.95)
st.metric("Entropy", f"{weight:.6f}")
for _ in range(int(st.query_params.get("charts", "1"))):
    points = pd.DataFrame({"x": range(20), "y": [weight * x for x in range(20)]})
    st.altair_chart(alt.Chart(points).mark_line().encode(x="x", y="y"))
