import csv
import io
import random

import pytest

from lm_core.text.reading.tables.csv_cells import split_rows
from tests.lm_core.text.reading.builders import xlsx

TEXTS = ["Slow, but lovely in the end.", 'He said "no" twice; I agree.', "Not for me at all."]
ROWS = [[str(n), text, mood] for n, (text, mood) in enumerate(zip(TEXTS, "aba", strict=True))]
HEADER = ["id", "Review", "mood"]


def saved(rows, separator=",", **options):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, **options).writerows(rows)
    return buffer.getvalue()


LAYOUTS = {
    "plain": [HEADER, *ROWS],
    "no header": ROWS,
    "no header or numbers": [row[1:] for row in ROWS],
    "unknown names": [["nr", "What did you think?", "wer"], *ROWS],
    "unknown names and no numbers": [["verdict", "who"], *(row[1:] for row in ROWS)],
    "row numbers": [["", "verdict", "who"], *ROWS],
    "pandas": [["", "0", "1"], *ROWS],
    "title": [["Reviews"], HEADER, *ROWS],
    "padded title": [["Survey, spring", "", ""], ["", "", ""], HEADER, *ROWS],
    "notes": [["Exported", "2024-05-01"], [], HEADER, *ROWS],
    "empty rows": [[], HEADER, ROWS[0], ["", "", ""], [], *ROWS[1:], []],
    "empty columns": [["", *row, ""] for row in [HEADER, *ROWS]],
    "repeated header": [HEADER, ROWS[0], HEADER, *ROWS[1:]],
    "short row": [HEADER, ROWS[0][:2], *ROWS[1:]],
    "one column": [row[1:2] for row in [HEADER, *ROWS]],
    "one column, title": [["My survey"], *(row[1:2] for row in [HEADER, *ROWS])],
    "one column, no header": [row[1:2] for row in ROWS],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_the_way_a_table_is_saved_does_not_change_its_texts(read, layout, separator, quoting):
    assert list(read("a.csv", saved(LAYOUTS[layout], separator, quoting=quoting))) == TEXTS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_workbook_gives_the_same_texts(read, layout):
    assert list(read("a.xlsx", xlsx({"Sheet": LAYOUTS[layout]}))) == TEXTS


@pytest.mark.parametrize("separator", ",\t")
def test_a_table_is_recognised_under_another_name(read, separator):
    assert list(read("a.txt", saved([HEADER, *ROWS], separator).encode("utf-16"))) == TEXTS


def test_a_declared_separator_is_used(read):
    assert list(read("a.csv", "sep=:\r\n" + saved([HEADER, *ROWS], ":"))) == TEXTS


@pytest.mark.parametrize("header", ["", "text\n"])
def test_commas_in_a_single_unquoted_column_are_text(read, header):
    texts = ["Well, that was fun", "It cost 1,000 pounds", "Red, green, and blue", "No, thanks"]
    assert list(read("a.csv", header + "\n".join(texts))) == texts


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "texts",
    [
        ['"open', "middle", "end"],
        ['"open', "middle", 'close"'],
        ['"Yes" she said', 'a 12" record', '"'],
        ["one, two, three", "plain", "four, five"],
    ],
)
def test_no_row_is_lost_to_a_stray_quote_or_separator(read, separator, texts):
    lines = [f"{number}{separator}{text}\n" for number, text in enumerate(texts)]
    assert list(read("a.csv", f"id{separator}text\n" + "".join(lines))) == texts


def test_a_stray_quote_far_down_loses_no_row(read):
    texts = ["a fine day"] * 30_000 + ['"oh', "last one"]
    assert list(read("a.csv", "text,label\n" + "".join(f"{text},x\n" for text in texts))) == texts


def test_extra_cells_between_two_columns_of_text_are_refused(refusal):
    table = "question,answer\nwho is it,it is me\nwhy, then, not go,it is late\n"
    assert "Row 3" in refusal("a.csv", table)


def test_every_cell_is_a_string(read):
    words = ["N/A", "NULL", "0042", "2.50", "false", "name"]
    assert list(read("a.csv", "\n".join(["text", *words]))) == words


def test_a_label_that_is_also_a_column_name_does_not_make_a_header(read):
    table = "comment,what a day\nquestion,is it over\ncomment,it is over\n"
    assert list(read("a.csv", table)) == ["what a day", "is it over", "it is over"]


@pytest.mark.parametrize(
    ("table", "texts"),
    [
        ("text\nYes,no\nUp,down", ["Yes,no", "Up,down"]),
        (
            "Fine,good\nnot at all fine,bad\nfar too long for me,bad",
            ["Fine", "not at all fine", "far too long for me"],
        ),
        ("文本,标签\n很好看,好\n太无聊了,差", ["很好看", "太无聊了"]),
    ],
)
def test_the_first_row_is_told_from_the_others(read, table, texts):
    assert list(read("a.csv", table)) == texts


def test_rows_without_a_text_are_reported(read):
    reading = read("a.csv", "id,text\n1,yes\n2,\n,\n").readings[0]
    assert reading.removed == ("1 row with nothing in “text”",)


def test_words_are_preferred_to_long_identifiers(read):
    table = "n,link,note\n" + "".join(f"{n},files/{'x' * 60}{n},so very good\n" for n in range(3))
    assert read("a.csv", table).readings[0].column == "note"


def test_the_reading_and_the_labels(read):
    corpus = read("a.csv", saved(LAYOUTS["title"]))
    reading = corpus.readings[0]
    assert (reading.unit, reading.column, reading.columns) == ("row", "Review", tuple(HEADER))
    assert reading.removed == ("1 title row above the table (“Reviews”)",)
    assert list(corpus.labels) == ["mood"]
    assert list(corpus.select("mood", "a")) == [TEXTS[0], TEXTS[2]]


def test_labels_follow_their_rows_past_blanks_and_into_sentences(read):
    corpus = read("a.csv", "text,label\n,x\nIt ran. It fell.,y\nWe left.,z\n", unit="sentence")
    assert list(corpus.select("label", "y")) == ["It ran.", "It fell."]


def test_a_column_is_chosen_in_any_case(read, refusal):
    table = saved([HEADER, *ROWS])
    assert list(read("a.csv", table, column="MOOD")) == ["a", "b", "a"]
    assert list(read("a.csv", saved(ROWS), column="column 3")) == ["a", "b", "a"]
    assert "id, Review, mood" in refusal("a.csv", table, column="body")
    assert "not a table" in refusal("a.txt", "some words", column="body")


def test_sheets_with_the_text_column_are_read_and_others_reported(read):
    sheets = {"About": [["Collected in May"]], "A": [HEADER, *ROWS[:2]], "B": [HEADER, ROWS[2]]}
    corpus = read("a.xlsx", xlsx({**sheets, "Empty": []}))
    assert list(corpus) == TEXTS
    assert list(corpus.select("sheet", "B")) == TEXTS[2:]
    assert "About" in corpus.readings[0].removed[0]


def test_a_cell_in_the_far_corner_of_a_sheet_is_harmless(read):
    def edit(workbook):
        workbook["A"]["XFD1048576"] = "x"

    assert list(read("a.xlsx", xlsx({"A": [HEADER, *ROWS]}, edit))) == TEXTS


@pytest.mark.parametrize(
    "header", ["Film Review,Verdict", "customer review,verdict", "What People Said,Their Mood"]
)
def test_a_header_may_have_several_words(read, header):
    texts = ["one of the best this year", "it went on far too long", "we all liked it a lot"]
    rows = [f"{text},{mood}" for text, mood in zip(texts, ["up", "down", "up"], strict=True)]
    assert list(read("a.csv", "\n".join([header, *rows]))) == texts


@pytest.mark.parametrize(
    "stamp",
    ["2025/01/1{} 8:05:00 PM GMT+1", "Mon Jan 1{} 20:05:00 CET 2025", "1{} January 2025 at 20:05"],
)
def test_timestamps_are_not_the_texts(read, stamp):
    texts = ["More labs", "Fewer slides", "Nothing really"]
    rows = [
        ["Sent", "What would you change?"],
        *([stamp.format(n), t] for n, t in enumerate(texts)),
    ]
    assert list(read("a.csv", saved(rows))) == texts


@pytest.mark.parametrize(
    "more_header",
    [
        [["Start Date", "Respondent", "Your thoughts"]],
        [["", "", "Open-Ended Response"]],
        [["Start Date", "Who", "Your thoughts"], [f'{{"ImportId":"q{n}"}}' for n in range(3)]],
    ],
)
def test_a_surveys_further_header_rows_are_no_answers(read, more_header):
    answers = [[f"2025-01-0{n + 1}", f"R_{n}", text] for n, text in enumerate(TEXTS)]
    rows = [["StartDate", "ResponseId", "Q1"], *more_header, *answers]
    for corpus in read("a.csv", saved(rows)), read("a.xlsx", xlsx({"A": rows})):
        assert (list(corpus), corpus.readings[0].header) == (TEXTS, 1 + len(more_header))


def test_a_first_row_without_its_numbers_is_still_a_row(read):
    table = "text,stars,year\nnot rated yet,,\nvery good,5,2020\nquite dull,2,2021"
    assert len(read("a.csv", table)) == 3


@pytest.mark.parametrize("separator", ",;\t")
def test_unescaped_inner_quotes_stay_and_the_outer_ones_go(read, separator):
    texts = [
        'A film named "Rain", and a wet one.',
        '"Rain" is its name',
        'Its name is "Rain"',
        'Both "a","b" and more',
        'A 12" disc',
        'The 7" and 12" discs',
        "Plain, for once",
    ]
    rows = [("review", "mood"), *((text, "good") for text in texts)]
    corpus = read("a.csv", "\n".join(f'"{text}"{separator}"{mood}"' for text, mood in rows))
    assert list(corpus.select("mood", "good")) == texts


def test_speech_in_an_unquoted_table_keeps_its_marks(read):
    texts = ['"Go," she said, "now."', "He went."]
    assert list(read("a.tsv", f"id\ttext\n1\t{texts[0]}\n2\t{texts[1]}")) == texts


@pytest.mark.parametrize("seed", range(30))
def test_ragged_rows_are_split_as_pythons_reader_splits_them(seed):
    rng = random.Random(seed)
    rows = [
        ["".join(rng.choices('ab ,"\né', k=rng.randint(1, 5))) for _ in range(rng.randint(1, 4))]
        for _ in range(20)
    ]
    assert split_rows(saved(rows, lineterminator="\n").encode(), ",", rng.randint(1, 4)) == rows


def test_the_separator_and_the_header_can_be_chosen(read):
    table = "red fox:a\nblue hen, old:b\n"
    assert list(read("a.txt", table, separator=":", header=0)) == ["red fox", "blue hen, old"]
    corpus = read("a.csv", table, separator=":", header=True)
    assert (list(corpus), corpus.readings[0].column) == (["blue hen, old"], "red fox")
    assert list(read("a.csv", "id,text\n1,so", separator="none", header=False)) == [
        "id,text",
        "1,so",
    ]
    assert list(read("a.csv", "Title\nid,text\n0,note\n1,so it is", header=2)) == ["so it is"]
    assert list(read("a.xlsx", xlsx({"A": [["text"], ["so"]]}), header=0)) == ["text", "so"]


def test_the_guesses_are_reported(read):
    reading = read("a.csv", saved([HEADER, *ROWS], ";")).readings[0]
    assert (reading.separator, reading.header) == (";", 1)


@pytest.mark.parametrize("name", ["text", "Joined"])
def test_uncalculated_formulas_in_the_texts_are_refused(refusal, name):
    rows = [["id", name], *([n, f'="row "&A{n}'] for n in range(2, 5))]
    assert f"“{name}” holds formulas" in refusal("a.xlsx", xlsx({"A": rows}))


def test_uncalculated_formulas_beside_the_texts_are_harmless(read):
    rows = [["Said", "Length"], *([text, "=LEN(A2)"] for text in TEXTS)]
    corpus = read("a.xlsx", xlsx({"A": rows}))
    assert (list(corpus), corpus.labels) == (TEXTS, {})


def test_a_workbooks_escaped_characters_are_decoded(read):
    rows = [["text"], ["one_x000B_two_x000D_\nthree _xD83D__xDE00_"]]
    assert list(read("a.xlsx", xlsx({"A": rows}))) == ["one two three 😀"]
