"""A handout in each format."""

import re
from collections.abc import Callable, Iterator
from typing import IO

from engine.writing.handouts import Handout
from engine.writing.latex import escape_latex, latex_grid, latex_name
from engine.writing.results import csv_line, escape_markdown, markdown_table

_SYMBOLS = {"dtheta": r"\Delta\theta", "theta": r"\theta", "dw": r"\Delta w", "db": r"\Delta b"}
_SYMBOLS |= {">=": r"\geq", "*": r"\cdot", "^2": "^2"}
_SYMBOL = re.compile(r"\b(?:\w+_\w+|dtheta|theta|dw|db|[wxh]\d|[txybeh])\b|>=|\^2|[<>*-]")
_OWN_WORDS = ("Name", "Classes")  # facts that may hold any character


def _lines(write: Callable[[Handout], Iterator[str]]) -> Callable[[Handout, IO[bytes]], object]:
    return lambda sheet, file: file.write("".join(f"{line}\n" for line in write(sheet)).encode())


def _csv(sheet: Handout) -> Iterator[str]:
    yield sheet.title
    yield from map(csv_line, sheet.facts)
    yield ""
    yield from map(",".join, [sheet.names, *sheet.rows])


def _markdown(sheet: Handout) -> Iterator[str]:
    yield f"# {sheet.title}\n"
    for label, text in sheet.facts:
        said = escape_markdown(text) if label in _OWN_WORDS else text.replace("*", "·")
        yield f"- **{label}:** {said}"
    yield ""
    yield from markdown_table(sheet.names, sheet.rows)


def _latex(sheet: Handout) -> Iterator[str]:
    yield f"% ID: {dict(sheet.facts)['ID']}"  # as `mark` reads it, with no escapes
    yield r"\documentclass{article}"
    yield r"\setlength{\parindent}{0pt}\setlength{\parskip}{3pt}\pagestyle{empty}"
    yield r"\addtolength{\topmargin}{-2cm}\addtolength{\textheight}{4.5cm}"
    yield r"\setlength{\oddsidemargin}{-0.7cm}\setlength{\textwidth}{17.4cm}"
    yield r"\begin{document}\raggedright"
    yield rf"\section*{{{sheet.title}}}"
    for label, text in sheet.facts:
        said = escape_latex(text) if label in ("ID", *_OWN_WORDS) else _with_symbols(text)
        yield rf"\textbf{{{label}:}} {said}" + "\n"
    yield r"\bigskip"
    yield from latex_grid(sheet.names, sheet.rows, sheet.epoch_ends)
    yield r"\end{document}"


def _with_symbols(text: str) -> str:
    def symbol(found: re.Match[str]) -> str:
        if "_" in found[0]:
            return latex_name(found[0])
        written = _SYMBOLS.get(found[0]) or re.sub(r"\d", r"_\g<0>", found[0])
        return rf"\({written}\)"

    return _SYMBOL.sub(symbol, text).replace(" = ", "~=~")


def _workbook(sheet: Handout, file: IO[bytes]) -> None:
    from engine.writing.workbooks import write_handout

    write_handout(sheet, file)


HANDOUT_FORMATS: dict[str, Callable[[Handout, IO[bytes]], object]] = {
    "xlsx": _workbook,
    "csv": _lines(_csv),
    "markdown": _lines(_markdown),
    "latex": _lines(_latex),
}
