import pytest

from tests.lm_core.text.reading.builders import docx, epub, odt, pdf, word_paragraph, xlsx, zipped


def test_word_paragraphs_and_tables_are_read_in_order(read):
    cells = "".join(f"<w:tc>{word_paragraph(text)}</w:tc>" for text in ("Left", "Right"))
    body = word_paragraph("It rained. We stayed in.") + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    corpus = read("a.docx", docx(body + word_paragraph("The end.")))
    assert list(corpus) == ["It rained.", "We stayed in.", "Left", "Right", "The end."]


def test_tracked_changes_are_accepted_and_a_text_box_is_read_once(read):
    box = word_paragraph("in a box")
    body = (
        "<w:p><w:r><w:t>a</w:t><w:tab/></w:r><w:del><w:r><w:delText>bad</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>good</w:t></w:r></w:ins>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p>"
    )
    assert list(read("a.docx", docx(body))) == ["in a box", "a good"]


def test_pdf_lines_are_rejoined_across_hyphens_and_pages(read):
    first = [
        "The lighthouse",
        "The keeper climbed the stairs each evening with a well-worn can of par-",
        "affin and a cloth for the lens. He counted the steps aloud on the well-",
        "worn stone, although he had known for many years exactly how many",
        "1",
    ]
    corpus = read("a.pdf", pdf([first, ["of them there were. Then he lit the lamp.", "2"], []]))
    assert list(corpus) == [
        "The lighthouse",
        "The keeper climbed the stairs each evening with a well-worn can of paraffin and a cloth "
        "for the lens.",
        "He counted the steps aloud on the well-worn stone, although he had known for many years "
        "exactly how many of them there were.",
        "Then he lit the lamp.",
    ]
    assert corpus.readings[0].removed == (
        "1 page with no text (blank or scanned)",
        "page numbers and running heads (2 lines)",
    )


def test_a_pdf_that_opens_without_a_password_is_read(read):
    assert list(read("a.pdf", pdf([["Hello there"]], password=""))) == ["Hello there"]


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_html_gives_what_a_browser_shows(read, name):
    page = """<!DOCTYPE html><title>Tab</title><style>p {color: red}</style>
        <nav><a href="/">Home</a></nav><h1>Pears</h1><script>let a = "<p>no</p>";</script>
        <p>They were un<em>usually</em>
        ripe. We ate &amp; ate.<!-- hidden --><ul><li>Use &lt;br&gt; here<li>Two</ul>"""
    expected = ["Pears", "They were unusually ripe.", "We ate & ate.", "Use <br> here", "Two"]
    assert list(read(name, page)) == expected


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf([[]]), "scanned"),
        ("a.pdf", pdf([["secret"]], password="x"), "encrypted"),
        ("a.pdf", pdf([["cut short"]])[:200], "damaged"),
        ("a.docx", docx("<w:p>"), "damaged"),
        ("a.docx", b"just some words", "not a real .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(100), "encrypted"),
        ("a.xlsx", xlsx({"A": [["x"]]})[:-50], "damaged"),
        ("a.odp", zipped({"mimetype": "x", "content.xml": "<a/>"}), "Save it as .docx"),
        ("a.epub", epub({"1.xhtml": "x"}, locked=True), "DRM"),
        ("a.svg", b"<svg><text>Hi</text></svg>", "picture"),
        ("a.txt", b'<?xml version="1.0"?><!-- a --><svg/>', "picture"),
        ("a.xml", b"<a><p>open</a>", "line 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_is_refused_with_its_cause(refusal, name, data, cause):
    assert cause in refusal(name, data)


def test_endless_html_nesting_is_refused(refusal):
    assert "never closed" in refusal("a.html", "<div>" * 20_000 + "words")


def test_a_pdf_footer_with_a_changing_page_number_goes(read):
    lines = ["One is first.", "Two is next.", "Three is last."]
    pages = [[line, f"notes.html {number}/3"] for number, line in enumerate(lines, start=1)]
    assert list(read("notes.pdf", pdf(pages))) == lines
    rows = [[f"row {2 * page}", f"row {2 * page + 1}"] for page in range(4)]
    assert len(read("rows.pdf", pdf(rows))) == 8


def test_a_surveys_question_is_its_header(read):
    answers = ["Good", "It went too fast", "Fine"]
    survey = read("survey.csv", "\n".join(["What did you think of it?", *answers]).encode())
    assert list(survey) == answers


def test_word_keeps_emoji_and_tabs_and_leaves_out_hidden_text(read):
    runs = [
        "<w:t>left</w:t><w:ptab/><w:t>right </w:t>",
        '<mc:Choice><w:symEx w:char="1F350"/></mc:Choice><mc:Fallback><w:t>🍐</w:t></mc:Fallback>',
        "<w:rPr><w:vanish/></w:rPr><w:t> hidden</w:t>",
        '<w:rPr><w:vanish w:val="0"/></w:rPr><w:t> shown</w:t>',
    ]
    mark = "<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>"  # hides only the paragraph's own mark
    body = f"<w:p>{mark}{''.join(f'<w:r>{run}</w:r>' for run in runs)}</w:p>"
    assert list(read("a.docx", docx(body))) == ["left right 🍐 shown"]


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>no</p>",
        '<div style="color: red; DISPLAY : none !important"><p>no</p></div>',
        '<span style="visibility:hidden">no</span>',
        '<style>/* } */ .a, p::before {x: y} .gone {display: none}</style><p class="gone">no</p>',
        "<style>@media print {p {display: none}}</style>",
        "<style>p {display: none} #shown {display: block}</style><p>no</p>",
        "<dialog>no</dialog>",
    ],
)
def test_hidden_html_is_left_out(read, hidden):
    assert list(read("a.html", f'<body>{hidden}<p id="shown">yes</p>')) == ["yes"]


def test_xhtml_may_close_any_element_with_a_slash(read):
    page = '<html><title /><style/><body><a id="x"/><p>a<br/>b</p><iframe/><p>c</p></body></html>'
    assert list(read("a.xhtml", page)) == ["a", "b", "c"]


@pytest.mark.parametrize("heads", [["Annual report"], ["Left page", "Right page"]])
def test_a_running_head_of_two_lines_goes(read, heads):
    lines = [f"This is the text of page {word}." for word in ("a", "b", "c", "d", "e", "f")]
    pages = [[heads[n % len(heads)], "Harbour trust", line, str(n)] for n, line in enumerate(lines)]
    corpus = read("a.pdf", pdf(pages))
    assert list(corpus) == lines
    assert "“Harbour trust”" in corpus.readings[0].removed[0]


def test_an_epub_is_read_in_the_order_of_its_spine(read):
    book = epub({"z.xhtml": "<p>It began. It went on.</p>", "a.xhtml": "<p>It ended.</p>"})
    assert list(read("a.epub", book)) == ["It began.", "It went on.", "It ended."]


def test_opendocument_text(read):
    body = (
        "<t:tracked-changes><t:p>deleted</t:p></t:tracked-changes><t:h>Pears</t:h>"
        '<t:p>un<t:span>ripe</t:span><t:s/>pears<t:span t:style-name="H"> hidden</t:span>'
        "<t:note><t:note-citation>1</t:note-citation><t:p>a note</t:p></t:note><t:tab/>fall</t:p>"
    )
    assert list(read("a.odt", odt(body))) == ["Pears", "unripe pears fall", "a note"]


def test_rtf(read):
    source = (
        r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}\pard \'e4\'e0 "
        r"{\field{\*\fldinst{HYPERLINK 'a.b'}}{\fldrslt{bold}}}{\v  hidden} "
        r"\u-10179?\u-8704?\par left\cell right\cell\row}"
    )
    assert list(read("a.rtf", source)) == ["да bold 😀", "left", "right"]
