import pytest

GERMAN = ["Die Bäckerei öffnet früh, und größere Brote kosten 3 €.", "„Schön“, sagt Jürgen."]
SCRIPTS = ["हिन्दी भाषा", "ภาษาไทย", "اللغة العربية", "猫が好き", "👩‍🔬 👍🏽"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encoding_and_line_ends_do_not_change_the_texts(read, encoding, line_end):
    assert list(read("a.txt", line_end.join(GERMAN).encode(encoding))) == GERMAN


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_every_script_comes_through_whole(read, name):
    assert list(read(name, "\n".join(SCRIPTS))) == SCRIPTS


def test_an_accent_after_a_long_plain_start_is_seen(read):
    assert read("a.txt", "plain words\n" * 50_000 + "café")[-1] == "café"


def test_a_chosen_encoding_is_used_and_reported(read):
    corpus = read("a.txt", b"\xe4\xe0", encoding="windows-1251")
    assert (list(corpus), corpus.readings[0].encoding) == (["да"], "windows-1251")


def test_a_byte_order_mark_is_dropped_under_a_chosen_encoding(read):
    assert list(read("a.txt", "hello".encode("utf-8-sig"), encoding="utf-8")) == ["hello"]


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_a_wrong_encoding_is_refused(refusal, encoding):
    assert f"not valid {encoding}" in refusal("a.txt", b"caf\xe9 noir", encoding=encoding)


@pytest.mark.parametrize("encoding", [None, "latin-1"])
def test_a_binary_file_is_refused(refusal, encoding):
    assert "binary" in refusal("a.txt", bytes(range(256)) * 4, encoding=encoding)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.html", "a.docx"])
@pytest.mark.parametrize("unit", ["auto", "sentence", "file"])
def test_an_empty_file_is_refused(refusal, name, unit):
    assert "no text" in refusal(name, b"", unit=unit)


def test_plain_text_is_not_taken_for_an_escaped_encoding(read):
    assert list(read("a.txt", "a +AGEAYg- b")) == ["a +AGEAYg- b"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Вечером мы долго гуляли по старому парку и говорили о книгах."),
        ("cp1253", "Το βράδυ περπατήσαμε στο παλιό πάρκο και μιλήσαμε για βιβλία."),
        ("cp932", "夕方、古い公園を長い間歩いて、本について話しました。"),
    ],
)
@pytest.mark.parametrize("plain_lines", [2000, 2001, 40_000])
def test_a_script_after_a_long_plain_start_is_recognised(read, encoding, text, plain_lines):
    data = ("plain words\n" * plain_lines + f"{text}\n" * 8).encode(encoding)
    assert read("a.txt", data)[-1] == text


def test_latin_1_means_windows_1252(read):
    page = b'<meta charset="latin1"><p>\x93Caf\xe9\x94 \x96 \x803'
    assert list(read("a.html", page, clean=False)) == ["“Café” – €3"]


@pytest.mark.parametrize("copies", [1, 500])
def test_a_stray_nul_does_not_make_a_file_binary(read, copies):
    assert read("a.txt", "a line\n" * copies + "the\0 end")[-1] == "the end"
