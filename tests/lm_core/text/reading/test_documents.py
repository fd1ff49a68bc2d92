import pytest

from tests.lm_core.text.reading.builders import docx, pdf, word_paragraph, xlsx, zipped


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
        ("a.odt", zipped({"mimetype": "x", "content.xml": "<a/>"}), "Save it as .docx"),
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
