import textwrap

import pytest

from lm_core import Upload, read_corpus
from lm_core.text.reading import sentences

STORY = [
    [
        "Dr. Amin carried the ladder across the yard before anyone else in the house was awake.",
        "It was heavier than she remembered.",
        "The pears at the top of the old tree had been ripe for a week, and the wasps knew it.",
    ],
    [
        "By nine she had filled two baskets and dropped a third on the path beside the shed.",
        "Nobody mentioned it at breakfast.",
    ],
]
PARAGRAPHS = [" ".join(sentences) for sentences in STORY]
SENTENCES = [sentence for sentences in STORY for sentence in sentences]
VERSE = [
    "The river keeps its counsel through the night",
    "And carries off the lanterns of the town,",
    "While on the bridge a watchman trims his light",
    "And waits to see the heavy moon go down.",
]


@pytest.mark.parametrize("width", [30, 45, 60, 72, 100, 1000])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n \n\n"])
def test_prose_gives_the_same_sentences_however_it_is_wrapped(read, width, gap):
    corpus = read("a.txt", gap.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS))
    assert (list(corpus), corpus.readings[0].unit) == (SENTENCES, "sentence")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "lines",
    [
        SENTENCES,
        VERSE,
        ["ada", "grace", "edsger"],
        ["the <unk> rose N points in heavy trading on monday as investors returned"] * 5,
        ["It works . Mostly , that is -LRB- see below -RRB- . " * 5 + "Yes ."] * 3,
        ["the hen sat on the egg", "the fox ate my sandwich", "a frog sang in the pond."],
        ["Well, yes", "No, thanks", "Oh, dear"],
        ["one two three\tuno dos tres", "four five six\tcuatro cinco seis"],
        ['["not", json', "at all"],
    ],
)
def test_one_item_on_each_line_stays_so(read, lines, gap):
    corpus = read("a.txt", gap.join(lines))
    assert (list(corpus), corpus.readings[0].unit) == (lines, "line")


def test_short_lines_of_two_sentences_are_items_unless_each_stands_apart(read):
    lines = ["Loved it. Going again!", "Dull. Too long.", "Fine, I suppose."]
    assert list(read("a.txt", "\n".join(lines))) == lines
    assert list(read("a.txt", "{}\n\n{}\n{}".format(*lines))) == lines
    assert len(read("a.txt", "\n\n".join(lines))) == 5


def test_a_play_stays_in_lines(read):
    text = "\n\n".join(f"{name}:\n" + "\n".join(VERSE) for name in ("ANNA", "BORIS"))
    assert list(read("a.txt", text)) == ["ANNA:", *VERSE, "BORIS:", *VERSE]


def test_each_unit_can_be_chosen(read):
    text = "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in PARAGRAPHS) + "\n"
    assert list(read("a.txt", text, unit="line")) == [line for line in text.split("\n") if line]
    assert list(read("a.txt", text, unit="paragraph")) == PARAGRAPHS
    assert list(read("a.txt", text, unit="file")) == [" ".join(PARAGRAPHS)]
    assert list(read("a.txt", text, unit="file", clean=False)) == [text.strip()]


def test_verse_is_joined_when_sentences_are_asked_for(read):
    assert list(read("a.txt", "\n".join(VERSE), unit="sentence")) == [" ".join(VERSE)]


def test_a_heading_is_not_joined_to_its_paragraph(read):
    text = "# The pear tree\n" + textwrap.fill(PARAGRAPHS[0], 50)
    assert list(read("a.md", text)) == ["# The pear tree", *STORY[0]]


def test_a_word_broken_at_its_hyphen_is_mended(read):
    text = "She had always wanted to meet the well-\nknown author of the book. He was out."
    assert read("a.txt", text)[0].endswith("the well-known author of the book.")


def test_wrapped_japanese_is_joined_without_spaces(read):
    sentences = ["朝早く起きて庭の梨の木にはしごをかけた。", "思ったよりもずっと重かった。"] * 4
    assert list(read("a.txt", textwrap.fill("".join(sentences), 25))) == sentences


def test_a_long_speech_is_split_and_a_remark_is_not(read):
    speech = list(read("a.txt", f"“{PARAGRAPHS[0]}”\n\n“Go on. Take one,” she said."))
    assert speech == [
        f"“{STORY[0][0]}",
        STORY[0][1],
        f"{STORY[0][2]}”",
        "“Go on. Take one,” she said.",
    ]


def test_the_language_decides_what_is_an_abbreviation(read):
    text = "Wir kamen am 3. Oktober an. Es regnete."
    assert list(read("a.txt", text, language="de")) == [
        "Wir kamen am 3. Oktober an.",
        "Es regnete.",
    ]


@pytest.mark.parametrize("window", [50, 333, 1000])
def test_a_long_line_is_split_in_windows_whose_seams_do_not_show(window, monkeypatch):
    expected = [f"Dr. Lee saw {'a very ' * (n % 23)}big cat number {n} today." for n in range(200)]
    monkeypatch.setattr(sentences, "_WINDOW", window)
    assert list(read_corpus(Upload("a.txt", " ".join(expected).encode()), "sentence")) == expected


@pytest.mark.parametrize("between", [" ", "\n"])
@pytest.mark.parametrize(
    "sentences",
    [
        ["Ann met Tom.", "Tom met Sue.", "Sue met Ann."],
        ["we like tea.", "they like tea.", "we like them."],
        ["I am Pat.", "Pat I am.", "Am I Pat?"],
    ],
)
def test_a_pasted_exercise_gives_its_sentences(read, sentences, between):
    assert list(read("pasted", between.join(sentences))) == sentences


@pytest.mark.parametrize("unit", ["auto", "sentence"])
@pytest.mark.parametrize("copies", [1, 4])
def test_a_typed_line_break_ends_a_text(read, unit, copies):
    lines = ["The owl sat in the old tree", "the owl saw a small mouse"] * copies + ["it flew off."]
    assert list(read("pasted", "\n".join(lines), unit=unit)) == lines


@pytest.mark.parametrize("width", [60, 72, 100])
@pytest.mark.parametrize("clauses", [6, 40])
def test_wrapped_prose_may_have_sentences_of_any_length(read, width, clauses):
    sentence = (
        "We note " + ", and ".join(f"that item {n} was paid for" for n in range(clauses)) + "."
    )
    text = "\n\n".join([textwrap.fill(sentence, width)] * 2)
    assert list(read("a.txt", text)) == [sentence] * 2


def test_selected_rows_can_be_joined_by_file():
    files = [Upload(f"{n}.csv", f"text,label\n{n} a,x\n{n} b,y\n{n} c,x".encode()) for n in "pq"]
    joined = read_corpus(files).select("label", "x").by_file()
    assert (list(joined), joined.unit) == (["p a p c", "q a q c"], "file")


def test_a_short_exercise_may_have_several_sentences_on_a_line(read):
    assert len(read("pasted", "I am Pat. Pat I am.\nI like tea.")) == 3
    assert len(read("pasted", "We ran. You ran. They ran.\n" * 3)) == 9


def test_footnote_numbers_do_not_hide_the_ends_of_sentences(read):
    assert (
        len(read("a.txt", "\n\n".join(p.replace(". ", ".[1] ") for p in PARAGRAPHS[1:] * 3))) == 6
    )


@pytest.mark.parametrize(
    "expected",
    [
        ["“Mr. Amin is here.", "He has the ladder."],
        ['"Mrs. St. John is here.', "She has the ladder."],
        ["There were two--Dr. Amin and his son.", "Both were late."],
        ["It was _Mr. Amin_ after all.", "He had the ladder."],
        ["There was one—Amin.", "He was late."],
        ["They will put you to 't.", "I envy him."],
    ],
)
def test_a_title_with_a_mark_before_it_ends_no_sentence(expected):
    upload = Upload("story.txt", " ".join(expected).encode())
    assert list(read_corpus(upload, unit="sentence")) == expected
