"""This module writes tokens, fractions and pages as HTML that needs no scripts or web fonts."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape
from typing import NamedTuple

from lm_core.teaching.worksheets.ngram_counts import Marker, Token

STYLE = """
@page { margin: 16mm }
html { color: #000; background: #fff; color-scheme: light }
body { font: 11pt/1.45 Georgia, "Times New Roman", serif; max-width: 178mm; margin: 0 auto;
  padding: 8mm 5mm; font-variant-numeric: lining-nums }
@media print { body { padding: 0 } }
header { border-bottom: 2px solid; padding-bottom: .4em; overflow-wrap: anywhere }
header p { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline }
h1 { font-size: 19pt; margin: 0 }
h2 { font-size: 12.5pt; margin: 1.2em 0 .3em }
article + article { break-before: page }
@media screen { article + article { margin-top: 20mm } }
section { break-inside: avoid; position: relative }
.sheet { position: absolute; top: .3em; right: 0; font-size: 8pt }
@media screen { .sheet { display: none } }
p, ul, ol { margin: .4em 0 }
ol { list-style: lower-alpha }
ol > li { margin: .7em 0 }
.corpus { border: 1px solid; padding: .5em 1em; margin: .5em 0 }
.corpus div { margin: .15em 0 }
.text { word-spacing: .4em }
.token, .marker { font: 10pt Menlo, Consolas, "DejaVu Sans Mono", monospace; white-space: pre }
.marker { font-size: 8.5pt; font-weight: bold; border: 1px solid; border-radius: 1em;
  padding: 0 .35em }
.fraction { display: inline-flex; flex-direction: column; vertical-align: middle;
  text-align: center; line-height: 1.25; margin: .1em .15em; white-space: nowrap }
.fraction > span { padding: 0 .2em }
.fraction > span + span { border-top: 1px solid }
.formula { text-align: center }
.result { display: inline-block; border: 1.5px solid; padding: 0 .35em; font-weight: bold }
.blank { display: inline-block; width: 14em; height: 2em; border-bottom: 1px dotted }
.blank.short { width: 4em }
.working { height: 30mm }
table { border-collapse: collapse; width: 100%; margin: .6em 0 }
th, td { border: 1px solid; text-align: center; padding: .1em .25em; height: 2em;
  font-weight: normal }
td { min-width: 2.2em }
thead th { border-bottom-width: 2px }
th:first-child { border-right-width: 2px }
th .token { font-size: 9pt; white-space: normal; overflow-wrap: anywhere }
@media screen and (max-width: 520px) {
  td { min-width: 0 }
  thead th .token { writing-mode: vertical-rl; white-space: pre }
  th[scope="row"] .token { white-space: pre }
  .blank { width: 8em }
}
"""


def token(value: Token) -> str:
    if isinstance(value, Marker):
        return f'<span class="marker">{escape(value.value)}</span>'
    # Isolated, so that a right-to-left word does not reorder the formula around it.
    return f'<bdi class="token">{escape(value)}</bdi>'


def tokens(values: Iterable[Token]) -> str:
    return f'<span class="text">{" ".join(map(token, values))}</span>'


def over(above: object, below: object) -> str:
    parts = f"<span>{above}</span><span>{below}</span>"
    return f'<span class="fraction">{parts}</span>'


def fraction(value: Fraction | int) -> str:
    return str(value) if value.denominator == 1 else over(value.numerator, value.denominator)


def result(value: Fraction | int) -> str:
    decimal = "" if value.denominator == 1 else f" ≈ {_decimal(float(value))}"
    return boxed(fraction(value)) + decimal


def _decimal(value: float) -> str:
    digits, _, exponent = f"{value:.4g}".partition("e-")
    return f"{digits} × 10<sup>−{int(exponent)}</sup>" if exponent else digits


def formula(content: str) -> str:
    return f'<p class="formula">{content}</p>'


def boxed(content: str) -> str:
    return f'<span class="result">{content}</span>'


def html_list(items: Iterable[str], tag: str = "ol") -> str:
    return f"<{tag}>{''.join(f'<li>{item}</li>' for item in items)}</{tag}>"


def table(headings: Iterable[str], rows: Iterable[tuple[str, Iterable[object]]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{heading}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for heading, cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def section(title: str, *parts: str) -> str:
    return f"<section><h2>{title}</h2>{''.join(parts)}</section>\n"


class Page(NamedTuple):
    title: str
    byline: str
    body: str

    @property
    def headed(self) -> str:
        return f"<header><h1>{self.title}</h1><p>{self.byline}</p></header>\n{self.body}"


def page(title: str, byline: str, body: str) -> str:
    return _document(title, Page(title, byline, body).headed)


def pages(several: Sequence[Page]) -> str:
    """Return one HTML document in which each page starts on a new sheet of paper."""
    body = "".join(f"<article>{each.headed}</article>" for each in several)
    return _document(several[0].title, body)


def _document(title: str, body: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style></head>\n<body>{body}</body></html>\n"
    )
