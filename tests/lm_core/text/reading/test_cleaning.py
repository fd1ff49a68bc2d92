import pytest

from lm_core.text.reading import typed_texts, without_markers

BOOK = """The Project Gutenberg eBook of Pears

*** START OF THE PROJECT GUTENBERG EBOOK PEARS{wrap} ***

Produced by some
volunteers

first line
last line

End of Project Gutenberg's Pears

*** END OF THE PROJECT GUTENBERG EBOOK PEARS ***
The licence
"""


@pytest.mark.parametrize("wrap", ["", "\nAND PLUMS"])
@pytest.mark.parametrize("copies", [1, 2])
def test_gutenberg_header_and_licence_are_removed_and_reported(read, wrap, copies):
    corpus = read("a.txt", BOOK.format(wrap=wrap) * copies)
    assert list(corpus) == ["first line", "last line"] * copies
    assert "Gutenberg" in corpus.readings[0].removed[0]


def test_without_cleaning_everything_stays(read):
    text = BOOK.format(wrap="") + "<s> a<br />b </s>"
    corpus = read("a.txt", text, unit="line", clean=False)
    assert list(corpus) == [line for line in text.split("\n") if line]
    assert corpus.readings[0].removed == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("good<br /><br />bad", "good bad"),
        ("un<B>believ</B>able", "unbelievable"),
        ('<p>see <a href="x?a=1&b=2">Tom &amp; Jo</a></p>', "see Tom & Jo"),
    ],
)
def test_html_tags_are_removed(read, text, expected):
    corpus = read("a.txt", text)
    assert list(corpus) == [expected]
    assert "HTML tag" in corpus.readings[0].removed[0]


@pytest.mark.parametrize(
    "text",
    [
        "c < d",
        "if a<b and c>d",
        "the <noun> <verb> a <table>",
        "a <s> b </s> <unk>",
        "R&D &amp; co",
    ],
)
def test_what_only_looks_like_a_tag_stays(read, text):
    assert list(read("a.txt", text)) == [text]


def test_markers_go_only_when_they_are_around_every_line(read):
    assert list(read("a.txt", "<s> It ran. So did I. </s>\n\n<s>b</s>")) == [
        "It ran. So did I.",
        "b",
    ]
    lines = ["<s> a </s>"] * 500
    lines[251] = "b"
    assert list(read("a.txt", "\n".join(lines))) == lines


def test_line_breaks_in_a_cell_are_joined_only_by_cleaning(read):
    table = 'text,id\n"two\r\n lines",1\n'
    assert list(read("a.csv", table)) == ["two lines"]
    assert list(read("a.csv", table, clean=False)) == ["two\n lines"]


def test_typed_texts():
    typed = " <s> a b </s>\r\n\n c <s> \n<s></s>"
    assert typed_texts(typed) == ["a b", "c <s>"]
    assert typed_texts(typed, clean=False) == ["<s> a b </s>", "c <s>", "<s></s>"]
    assert without_markers("<s> a") == "<s> a"
