"""A file as numbered rows of text cells: data, a sheet to judge, or a list of problems."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.numbers import plain
from engine.reading.decimals import looks_numeric
from engine.reading.files import DELIMITERS, File
from engine.reading.tabulars import Record, latex_rows

SAMPLE_LINES = 60
SPACES = " "  # as a delimiter: any run of white space
# A spreadsheet's #N/A or #DIV/0! is a cell that went wrong, not a comment.
COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|//|%|```)")
GROUP = r'"[^"]*"|\([^()]*\)|\[[^\[\]]*\]'  # is one cell, whatever it holds
WIDE_SPACE = "\u3000"


class Grid(NamedTuple):
    name: str
    delimiter: str  # empty for a workbook
    records: Callable[[], Iterator[Record]]
    first_index: int | None = None  # that the first column has in a sparse file
    remarked: Sequence[int] = ()  # the lines that ended in a remark


def read_grid(file: File, delimiter: str = "") -> Grid:
    """By default the lines show the delimiter."""
    if file.is_workbook:
        return Grid(file.name, "", lambda: enumerate(file.cells, 1))
    lines = file.lines
    opening = "\n".join(lines[: 4 * SAMPLE_LINES])
    is_markdown = re.search(r"\| *:?--", opening)
    if "&" in opening and not is_markdown and (rows := latex_rows("\n".join(lines))):
        return Grid(file.name, "&", lambda: iter(rows))
    if re.match(r"\s*\[\s*\[", "".join(lines[:5])):  # an array, as Python prints it
        lines = [re.sub(r"[\[\]]|(?<=\]),(?= *$)", "", line) for line in lines]
    delimiter = delimiter or _delimiter(lines)
    return Grid(file.name, delimiter, lambda: _records(file.name, lines, delimiter))


def _between_spaces(line: str, most: int) -> list[str]:
    if not re.search(f'["(\\[{WIDE_SPACE}]', line):
        return line.split(None, most - 1)
    # A wide space between plain ones is an empty cell, as in a table pasted from a page.
    cells = re.findall(rf"(?:{GROUP}|\S)+|(?<![^ ]){WIDE_SPACE}(?![^ ])", line)
    return [cell.strip(f'"{WIDE_SPACE}') for cell in cells]


def _delimiter(lines: Sequence[str]) -> str:
    """The mark that leaves the most numbers whole. Prose has no say, unless nothing else has."""
    content = (line.strip()[:2000] for line in lines if line.strip() and not COMMENT.match(line))
    sample = [plain(re.sub(GROUP, "0", line)) for line in islice(content, 4 * SAMPLE_LINES)]
    votes, marks = Counter[str](), Counter[str]()
    for line in sample:
        votes.update(_vote(line))
        marks.update(mark for mark in DELIMITERS if mark in line)
    best = max(votes or marks, key=(votes or marks).__getitem__, default=SPACES)
    rows = [line.split(best) for line in sample if best == "\t" and _vote(line)]
    # Tabs that only line cells up are spaces.
    is_aligned = len({*map(len, rows)}) > 1 == len({len(row) - row.count("") for row in rows})
    return SPACES if is_aligned and any("" in row for row in rows) else best


def _vote(line: str) -> dict[str, int]:
    """The mark under which a line is a row, and how many numbers it then has."""
    vote, most, fewest_words = {}, 0, len(line)
    for mark in (*(mark for mark in DELIMITERS if mark in line), SPACES):
        cells = [cell for cell in line.split(mark.strip(SPACES) or None) if cell.strip()]
        numbers = sum(looks_numeric(cell.strip(" $*`")) for cell in cells)
        # Spaces also stand inside cells: in sums, and in thousands between tabs.
        breaks_cells = mark == SPACES and len(cells) - numbers > fewest_words
        if numbers > most and 2 * numbers >= len(cells) - (mark != SPACES) and not breaks_cells:
            vote, most = {mark: numbers}, numbers
            fewest_words = len(cells) - numbers if mark == "\t" else fewest_words
        if mark in ";|" or (mark == "\t" and numbers == len(cells)):
            return vote or {mark: 1}
    return vote


def _most_cells(lines: list[str]) -> int:
    """Between spaces, a last column of names such as `Iris setosa` is as the header counts it."""
    content = (line for line in lines if line.strip() and not COMMENT.match(line))
    header, *rows = [line.split() for line in islice(content, SAMPLE_LINES)] or [[]]
    tails = [cells[len(header) - 1 :] for cells in rows]
    words = [*header, *(word for tail in tails for word in tail)]
    fits = len(header) > 1 and all(tails) and not any(map(looks_numeric, words))
    return len(header) if fits else 0


def _records(name: str, lines: list[str], delimiter: str) -> Iterator[Record]:
    """Lines with no quotes or brackets are split sooner. Often only the opening ones have any."""
    rest = "".join(lines[SAMPLE_LINES:])
    is_plain = rest.isascii() and not any(mark in rest for mark in '"([')
    careful = [] if delimiter == "|" else lines[:SAMPLE_LINES] if is_plain else lines
    others = islice(lines, len(careful), None)
    if delimiter == SPACES:
        most = _most_cells(lines)
        first: Iterator[Record] = enumerate((_between_spaces(x, most) for x in careful), 1)
        rows = map(str.split, others, repeat(None), repeat(most - 1))
    else:
        first = _quoted_records(name, careful, delimiter)
        rows = map(str.split, others, repeat(delimiter))
    return chain(first, enumerate(rows, len(careful) + 1))


def _quoted_records(name: str, lines: list[str], delimiter: str) -> Iterator[Record]:
    """Quoted cells may hold delimiters and even line ends."""
    tidied = (_tidied(line, delimiter) for line in lines)
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number}: cannot split this line ({error}). Check its quotation marks."
        ) from None


def _tidied(line: str, delimiter: str) -> str:
    if delimiter == "\t" and '\t"' in line:  # a quotation mark on its own is a ditto mark
        line = re.sub(r'(?<=\t)"(?=\t|$)', '""""', line)
    if '"' not in line and ("(" in line or "[" in line):  # a vector is one cell
        line = re.sub(rf"(?:^|(?<={delimiter})) *({GROUP})(?= *(?:{delimiter}|$))", r'"\1"', line)
    if '" ' in line:
        line = re.sub(r'" +(?=[,;\t]|$)', '"', line)
    if delimiter in line or delimiter not in ",;":
        return line
    return line.replace(chr(ord(delimiter) + 0xFEE0), delimiter)  # a line typed all in full width
