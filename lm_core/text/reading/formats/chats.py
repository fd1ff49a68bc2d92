"""This module reads chats exported from WhatsApp and Telegram."""

import re
from collections.abc import Sequence
from typing import Any

from lm_core.base.formatting import counted
from lm_core.text.reading.content import Rows
from lm_core.text.reading.formats.web_pages import check_depth

_DATE, _TIME = r"\d{1,4}[-./] ?\d\d?[-./] ?\d{1,4}\.?", r"\D{0,4}\d\d?[:.]\d\d(?:[:.]\d\d)?\D{0,7}?"
_STAMPS = (
    rf"\[{_DATE},? {_TIME}\] ",  # an iPhone
    rf"{_DATE},? {_TIME} [-–] ",  # Android
    rf"\[{_TIME}, {_DATE}\] ",  # copied from the screen
)
_STAMP = rf"[\u200e\u200f]?(?:{'|'.join(_STAMPS)})".replace(" ", r"[^\S\n]")
# Under a title, one stamp could be a quotation, so it takes two.
WHATSAPP_OPENING = rf"(?:(?:.*\n){{1,3}}?{_STAMP}.*\n)?{_STAMP}(?s:.*?):\s"
# The app's own words: in angle brackets on Android, and after an unseen mark on an iPhone.
_APP_NOTE = re.compile(
    r"^.* • .*\u200e.*|\u200e.*|<[^\W\d][^<>\n]{1,60}>$|^\S+\.\w{3,4} \(.{5,30}\)$"
    r"|\A(?:This message was deleted|You deleted this message|Missed \w+ call|null)\Z",
    re.MULTILINE,
)


def read_whatsapp(data: bytes) -> Rows:
    title, *entries = re.split(rf"(?m)^{_STAMP}", data.decode())
    turns: list[tuple[str | None, str]] = [(None, "")] if title.strip() else []
    for entry in entries:
        # An entry with no speaker is a notice, such as that someone has joined.
        message = re.match(r'(?s)([^:\n"“]{1,60}):\s(.*)', entry.strip())
        speaker, text = message.groups() if message else ("", "")
        turns.append((speaker.strip("\u200e\u202a\u202c\u202f~ "), _APP_NOTE.sub("", text)))
    return _messages(turns)


def read_telegram_json(root: Any) -> Rows | None:
    """Return the messages of a chat or a whole account, or None if this is no Telegram export."""
    try:
        chats = root["chats"]["list"] if "chats" in root else [root]
        messages = [message for chat in chats for message in chat["messages"]]
        if not any("from" in message and "id" in message for message in messages):
            return None
        # Formatted text is a list of plain and styled pieces.
        return _messages(
            [
                (m.get("from"), "".join(p if isinstance(p, str) else p["text"] for p in m["text"]))
                for m in messages
            ]
        )
    except KeyError, TypeError, AttributeError:
        return None


def read_telegram_page(data: bytes) -> Rows | None:
    """Return the messages, or None if the web page is no Telegram export."""
    from selectolax.lexbor import LexborHTMLParser

    if b'<div class="message default clearfix' not in data or b'class="from_name"' not in data:
        return None
    check_depth(data)
    turns, speaker = [], None
    for message in LexborHTMLParser(data.replace(b"<br>", b"\n")).css(".message.default > .body"):
        # Only the first of several messages in a row names its sender.
        if name := message.css_first(".body:not(.forwarded) > .from_name"):
            speaker = name.text(deep=False).strip()
        turns.append((speaker, "".join(part.text() for part in message.css(".text"))))
    return _messages(turns)


def _messages(turns: Sequence[tuple[str | None, str]]) -> Rows:
    said = [(speaker, text) for speaker, text in turns if text.strip()]
    others = len(turns) - len(said)
    removed = (f"{counted(others, 'message')} with no words (notices and media)",) if others else ()
    return Rows.of_turns(said, "message", removed)
