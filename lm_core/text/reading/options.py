"""This module lists what a user can choose about how files are read."""

from dataclasses import dataclass

from lm_core.base.errors import SettingsError

UNITS = ("auto", "line", "sentence", "paragraph", "file")
# What a file of characters can be read as. Packed documents say what they are.
FORMATS = ("text", "table", "JSON", "HTML", "XML", "subtitles", "CoNLL-U", "WhatsApp")
ONE_COLUMN = "none"
SEPARATORS = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "bar",
    ":": "colon",
    " ": "space",
    ONE_COLUMN: "none",
}
MAX_HEADER_ROWS = 20

LANGUAGES = {
    "en": "English",
    "am": "Amharic",
    "ar": "Arabic",
    "hy": "Armenian",
    "bn": "Bengali",
    "bg": "Bulgarian",
    "my": "Burmese",
    "ca": "Catalan",
    "zh": "Chinese",
    "da": "Danish",
    "nl": "Dutch",
    "fi": "Finnish",
    "fr": "French",
    "de": "German",
    "el": "Greek",
    "gu": "Gujarati",
    "hi": "Hindi",
    "it": "Italian",
    "ja": "Japanese",
    "kn": "Kannada",
    "kk": "Kazakh",
    "ml": "Malayalam",
    "mr": "Marathi",
    "pl": "Polish",
    "pt": "Portuguese",
    "pa": "Punjabi",
    "ru": "Russian",
    "sk": "Slovak",
    "es": "Spanish",
    "ta": "Tamil",
    "te": "Telugu",
    "uk": "Ukrainian",
}

ENCODINGS = [
    "utf-8",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    *(f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258)),
    *(f"iso-8859-{part}" for part in (1, 2, 15)),
    "mac-roman",
    "cp850",
    "koi8-r",
    "cp874",
    "shift_jis",
    "cp932",
    "euc-jp",
    "gb18030",
    "big5",
    "euc-kr",
]


@dataclass(frozen=True)
class Options:
    """These options say how to read a file. None leaves a choice to be guessed."""

    unit: str = "auto"
    column: str | None = None
    encoding: str | None = None
    clean: bool = True
    language: str = "en"
    format: str | None = None
    separator: str | None = None
    header: int | None = None

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise SettingsError(f"There is no unit '{self.unit}'. Choose from: {', '.join(UNITS)}.")
        if self.language not in LANGUAGES:
            raise SettingsError(
                f"There are no sentence rules for the language '{self.language}'. "
                f"Choose the nearest of: {', '.join(LANGUAGES)}."
            )
        if not isinstance(self.column, str | None):
            raise SettingsError("Give the column by its name, such as 'text' or 'column 2'.")
        if self.format not in (None, *FORMATS):
            raise SettingsError(
                f"There is no format '{self.format}'. Choose from: {', '.join(FORMATS)}."
            )
        if self.separator not in (None, ONE_COLUMN, "\t", *map(chr, range(32, 127))) or (
            self.separator == '"'
        ):
            raise SettingsError(
                f"The separator must be one character, such as ',' or a tab, or '{ONE_COLUMN}'."
            )
        if (
            not isinstance(self.header, int | None)
            or not 0 <= (self.header or 0) <= MAX_HEADER_ROWS
        ):
            raise SettingsError(
                f"The header must be a number of rows, from 0 to {MAX_HEADER_ROWS}."
            )
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, TypeError, ValueError) as error:
                raise SettingsError(
                    f"There is no text encoding '{self.encoding}'. "
                    "Leave it to be detected, or give one such as utf-8 or windows-1252."
                ) from error
