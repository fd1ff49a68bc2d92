"""Subtitles, chats, treebanks and XML: what was said, and by whom."""

import json

import pytest

SAID = ["the ferry leaves at 10:30", "bring a coat", "I will"]
SPEAKERS = ["Ann", "Bo Li", "Ann"]
TURNS = list(zip(SPEAKERS, SAID, strict=True))
WORD = "{}\t{}\t_\t_\t_\t_\t0\troot\t_\t_\n"


def each(template):
    return "".join(template.format(n=n + 1, who=w, said=s) for n, (w, s) in enumerate(TURNS))


def whatsapp(stamp, media):
    notice = f"{stamp}Messages are encrypted. Tap to learn more.\n"
    return notice + each(stamp + "{who}: {said}\n" + stamp + "{who}: " + media + "\n")


MESSAGES = [{"id": 0, "type": "service", "actor": "Ann", "text": ""}] + [
    {"id": 1, "from": who, "text": [said[:3], {"type": "bold", "text": said[3:]}]}
    | {"text_entities": [{"type": "plain", "text": said}]}
    for who, said in TURNS
]
FILES = {
    "voices.vtt": "WEBVTT\n\nNOTE a remark\n\n"
    + each("cue {n}\n00:0{n}.000 --> 00:0{n}.900 align:start\n<v {who}><b>{said}</b></v>\n\n"),
    "call.vtt": "WEBVTT\n\n" + each("{n}\n00:00:0{n}.000 --> 00:00:09.000\n{who}: {said}\n\n"),
    "android.txt": whatsapp("4/3/25, 9:15\u202fPM - ", "<Media omitted>"),
    "german.txt": whatsapp("03.04.25, 21:15 - ", "IMG-1.jpg (Datei angehängt)"),
    "iphone.txt": whatsapp("[03/04/2025, 21:15:07] ", "\u200eimage omitted"),
    "copied.txt": each("[21:15, 03/04/2025] {who}: {said}\n"),
    "chat.json": json.dumps({"name": "Trip", "messages": MESSAGES}),
    "account.json": json.dumps({"about": "x", "chats": {"list": [{"messages": MESSAGES}]}}),
    "messages.html": "<html>"
    + each(
        '<div class="message default clearfix"><div class="body"><div class="date">21:15</div>'
        '<div class="from_name">{who}</div><div class="text">{said}</div></div></div>'
    ),
    "play.xml": "<TEI><teiHeader><p>About</p></teiHeader><text>"
    + each("<sp><speaker>{who}.</speaker><l>{said}<note>1</note></l></sp>")
    + "</text></TEI>",
    "records.xml": "<all>"
    + each('<item speaker="{who}"><id>{n}</id><body>{said}</body></item>')
    + "</all>",
    "speech.conllu": each("# speaker = {who}\n# text = {said}\n" + WORD.format(1, "x") + "\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_what_was_said_is_read_with_its_speaker(read, name):
    corpus = read(name, FILES[name])
    assert list(corpus) == SAID
    assert corpus.labels["speaker"].to_pylist() == SPEAKERS


@pytest.mark.parametrize("name", ["voices.vtt", "chat.json", "play.xml", "speech.conllu"])
def test_the_content_is_enough_to_tell_the_format(read, name):
    assert list(read("pasted", FILES[name])) == SAID


def test_the_guess_of_the_format_can_be_overruled(read):
    assert read("a.txt", FILES["android.txt"], format="text", unit="line")[1].startswith("4/3/25")


@pytest.mark.parametrize("gap", ["\n", ""])
def test_subtitles_lose_their_styles_and_are_split_between_speakers(read, gap):
    cues = ["{\\an8}<i>It was\n1984 then</i>", "- Who?\n- Me &amp; you.", "3 < 4"]
    file = gap.join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{cue}\n" for n, cue in enumerate(cues))
    assert list(read("a.srt", file)) == ["It was 1984 then", "Who?", "Me & you.", "3 < 4"]


def test_scrolling_captions_are_read_once(read):
    cues = [
        " \none<00:00:01.000><c> two</c>",
        "one two\n ",
        "one two\nthree<00:00:02.000><c> four</c>",
    ]
    file = "WEBVTT\n\n" + "".join(f"00:00:01.000 --> 00:00:02.000\n{cue}\n\n" for cue in cues)
    assert list(read("a.vtt", file)) == ["one two", "three four"]


def test_a_message_may_take_several_lines(read):
    chat = "1/2/25, 9:00 - Ann: first\nsecond: part\n1/2/25, 9:01 - Bo: ok <Edited>"
    assert list(read("a.txt", chat)) == ["first second: part", "ok"]


def test_a_treebank_without_comments_gives_its_words(read):
    rows = [("1-2", "du"), (1, "de"), (2, "le"), ("2.1", "x"), (3, "pain")]
    assert list(read("a.conllu", "".join(WORD.format(*row) for row in rows))) == ["de le pain"]


def test_an_edition_gives_its_corrected_text(read):
    text = (
        '<!DOCTYPE TEI SYSTEM "tei.dtd"><TEI><text><p><hi>It</hi> was <choice><sic>teh</sic>'
        '<corr>the</corr></choice> e<lb break="no"/>nd&mdash;<del>not</del>so<lb/>soon. We left.'
        "</p></text></TEI>"
    )
    assert list(read("a.xml", text)) == ["It was the end—so soon.", "We left."]


def test_xml_that_swells_is_refused(refusal):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert refusal("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "{"x" * 100}">{entities}]><p>&e9;</p>')


@pytest.mark.parametrize("around", ["Chat with Bo\n\n{}", "```\n{}```"])
def test_a_pasted_chat_may_have_a_title_or_a_fence(read, around):
    assert (
        list(read("pasted", around.format(FILES["android.txt"].replace(" - ", "\xa0- ")))) == SAID
    )
