"""Where a class is served, a button shows its address, large and as a QR code."""

import html
from typing import Literal

import streamlit as st

from pages.server.addresses import to_invite


def invite_button(width: Literal["stretch", "content"], key: str = "invite") -> None:
    if not (urls := to_invite()):
        return
    if st.button("Invite the class", key, icon=":material/qr_code:", width=width):
        _show(urls)


@st.dialog("Open this address")
def _show(urls: list[str]) -> None:
    import segno

    url = urls[0] if len(urls) == 1 else st.selectbox("This computer is on several networks", urls)
    st.html(f'<div class="lm-address">{html.escape(url.removesuffix("/"))}</div>')
    code = segno.make(url).png_data_uri(scale=12, border=3)
    st.html(f'<img class="lm-qr" src="{code}" alt="The address as a QR code">')
