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
        "R&D & co; a &notice; x?a=1&copy=2",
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


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        (
            "salt &amp; pepper &#39;n&#x27; &lt;b&gt;oil&lt;/b&gt;",
            "salt & pepper 'n' <b>oil</b>",
            "entities",
        ),
        ("in\xadside\u200b out\ufeff\u200e", "inside out", "invisible"),
        ("oﬃce ﬂoor", "office floor", "ligatures"),
        ("ten\xa0past\u202ftwo", "ten past two", "no-break"),
        ("\x1b[1;31mwarning\x1b[0m here", "warning here", "colour"),
        ("it\x92s late", "it’s late", "Windows"),
        ("I’m at the café".encode().decode("latin-1"), "I’m at the café", "twice"),
        ("one\vtwo", "one two", "soft line"),
    ],
)
def test_what_makes_one_word_two_types_is_mended_and_reported(read, name, text, expected, note):
    corpus = read(name, f"{text}\nplain words here")
    assert list(corpus) == [expected, "plain words here"]
    assert note in corpus.readings[0].removed[0]
    assert read(name, f"{text}\nplain words here", clean=False)[0] == text


def test_joiners_stay(read):
    texts = ["می\u200cخواهم", "👩\u200d👩\u200d👧", "क्\u200dष"]
    assert list(read("a.txt", "\n".join(texts))) == texts


def test_a_word_broken_at_a_soft_hyphen_is_whole(read):
    text = "She walked for a long while down to the old har\xad\nbour with her dog. It was late."
    assert "old harbour with" in read("a.txt", text)[0]


def test_a_tokenised_data_set_keeps_its_characters(read):
    lines = ["It is difﬁcult , he said .", "Tom &amp; Jo left ."]
    assert list(read("a.txt", "\n".join(lines))) == lines


def test_a_web_page_is_not_decoded_twice(read):
    assert list(read("a.html", "<p>Write &amp;amp; for it</p>")) == ["Write &amp; for it"]


def test_a_line_break_in_a_cell_joins_only_the_halves_of_a_word(read):
    table = 'id,text\n1,"I got a B-\nshe got C"\n2,"well-\nknown"\n'
    assert list(read("a.csv", table)) == ["I got a B- she got C", "well-known"]


def test_aozora_readings_and_notes_go(read):
    rule = "-" * 40
    work = f"梨\n{rule}\n《》：ルビ\n{rule}\n［＃注］朝｜早《はや》く起きた。\n\n底本：本"
    corpus = read("a.txt", work)
    assert list(corpus) == ["梨", "朝早く起きた。"]
    assert "Aozora" in corpus.readings[0].removed[0]
    assert list(read("a.txt", "我读了《红楼梦》。")) == ["我读了《红楼梦》。"]


def test_typed_text_is_cleaned_and_can_be_cut_into_sentences():
    assert typed_texts("It\xa0ran. It fell.\nno stop", unit="sentence") == [
        "It ran.",
        "It fell.",
        "no stop",
    ]


@pytest.mark.parametrize(
    "pasted",
    [
        "<s> we ran </s> <s> so did he </s>",
        "Corpus:\n<s> we ran </s>\n<s> so did he </s>\n",
        "<s> <s> we ran </s>\n<s> <s> so did\nhe <\\s>",
        "⟨s⟩ we ran ⟨/s⟩\n⟨s⟩ so did he ⟨/s⟩",
    ],
)
def test_markers_say_where_an_exercises_texts_end(read, pasted):
    assert list(read("pasted", pasted)) == ["we ran", "so did he"]
