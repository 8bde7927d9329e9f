"""A file's bytes as lines of text, or as the cells of a workbook's sheet."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from webencodings import decode

from engine.base.errors import InputError
from engine.base.inputs import STANDARD_INPUT, note_input
from engine.base.words import printable, quoted

MAX_BYTES = 256 * 2**20
MAX_LINES = 2_000_000
MAX_COLUMNS = 50_000
LONGEST_LINE = 5_000_000  # characters: room for that many columns of long numbers
DELIMITERS = "\t;,|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
OTHER_KINDS = {
    b"MATLAB": "a MATLAB file",
    b"\x93NUMPY": "a NumPy array",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"PAR1": "a Parquet file",
    b"SQLite format": "a database",
}


class File(NamedTuple):
    name: str
    lines: list[str]
    cells: Sequence[list[str]] = ()
    is_workbook: bool = False


def read_file(path: str, encoding: str | None = None, sheet: str | None = None) -> File:
    """`-` is standard input."""
    name = "standard input" if path == "-" else printable(os.path.basename(path) or path)
    return as_file(_read_bytes(path, name), name, encoding, sheet)


def as_file(content: bytes, name: str, encoding: str | None, sheet: str | None = None) -> File:
    if content.startswith(WORKBOOKS):
        from engine.reading.workbook import Workbook

        book = Workbook(content, name, 2 * MAX_BYTES)
        cells = book.cells(book.choose(sheet))
        if len(cells) > MAX_LINES:
            raise _too_many_lines(name)
        if cells and len(cells[0]) > MAX_COLUMNS:
            raise too_many_columns(name, 1)
        return File(name, [], cells, True)
    if sheet:
        raise InputError(f"--sheet: {name} is text, so it has no sheets; drop the flag.")
    return File(name, _lines(_text(content, name, encoding), name))


def _read_bytes(path: str, name: str) -> bytes:
    try:
        note_input(source := STANDARD_INPUT if path == "-" else path)
        with open(source, "rb", closefd=path != "-") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
            content = b"" if too_large else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read {printable(path)}: {error.strerror}. Check the path."
        ) from None
    if too_large or len(content) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES >> 20} MB; use a part of it.")
    return content


def _text(content: bytes, name: str, encoding: str | None) -> str:
    remedy = "Name its encoding with --encoding, such as cp1252, shift_jis or utf-16."
    try:
        text = content.decode(encoding) if encoding else decode(content, "utf-8", "strict")[0]
    except LookupError:
        problem = f"--encoding: {quoted(encoding or '')} is unknown."
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problem = f"{name}, line {line}: this is not {encoding or 'UTF-8'} text."
    else:
        if "\0" not in text and not text.startswith("%PDF"):
            return str(text)
        problem = f"{name} holds NUL bytes, so it is not plain text."
    kinds = [kind for start, kind in OTHER_KINDS.items() if content.startswith(start)]
    if kinds or re.search(rb"[\x01-\x08\x0e-\x19]", content[:4096]):
        what = f"{name} is {kinds[0]}, not" if kinds else f"{name} is not"
        raise InputError(f"{what} a text file or a workbook; save its table as CSV or .xlsx.")
    raise InputError(f"{problem} {remedy}", "encoding")


def _lines(text: str, name: str) -> list[str]:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.removeprefix("\ufeff").rstrip("\n\x1a")
    if text.count("\n") >= MAX_LINES:
        raise _too_many_lines(name)
    lines = text.split("\n")
    if max(map(len, lines)) > MAX_COLUMNS:
        for number, line in enumerate(lines, 1):
            mark = max(DELIMITERS, key=line.count)
            cells = line.rstrip(mark).split(mark if line.count(mark) > 1 else None, MAX_COLUMNS)
            if len(line) > LONGEST_LINE or len(cells) > MAX_COLUMNS:
                raise too_many_columns(name, number)
    return lines


def _too_many_lines(name: str) -> InputError:
    return InputError(f"{name} is over the limit of {MAX_LINES:,} lines; use a part of it.")


def too_many_columns(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: over the limit of {MAX_COLUMNS:,} columns; give each row a line of "
        "its own, or use fewer inputs."
    )
