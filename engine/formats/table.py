"""Finds the table in a grid: its header, its rows, and the lines that are neither."""

import re
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from engine.errors import InputError
from engine.formats.decimals import TRUTH, looks_numeric
from engine.formats.grid import COMMENT, SPACES, Grid, Record
from engine.numbers import plain
from engine.words import printable

SAMPLE_ROWS = 60
CHUNK_ROWS = 500  # few enough to stay in the processor's cache while they are turned into columns
NEEDS_A_LOOK = {"", *"#%/` \t\u00a0\u3000"}  # a row that starts so may be blank, or a comment
MISSING = r"(?i:|\?+|na|n/a|nan|null|#n/a|#[a-z/0]+[!?]|\.|--+)"


@dataclass(frozen=True)
class Table:
    name: str
    delimiter: str
    header: list[str]  # a name for each column; empty where it has none
    has_header: bool
    # Each column is one string with a cell on each line: a fifth of the memory of a list.
    columns: list[str]
    lines: Sequence[int]  # where each row stands in the file
    ragged: list[tuple[int, int]]  # the line and length of each row that does not fit
    width: int
    passed_over: list[int]  # the lines of titles and comments

    @cached_property
    def filled(self) -> list[int]:
        """The columns that hold anything."""
        return [column for column, text in enumerate(self.columns) if text.strip("\n")]

    def cells(self, column: int) -> list[str]:
        return self.columns[column].split("\n")

    def title(self, column: int) -> str:
        return printable(self.header[column]) or f"column {column + 1}"

    def place(self, column: int, row: int) -> str:
        name = f" ({self.title(column)})" if self.header[column] else ""
        return f"line {self.lines[row]}, column {column + 1}{name}"


def is_missing(cell: str) -> bool:
    return bool(re.fullmatch(MISSING, cell))


def is_value(cell: str) -> bool:
    return looks_numeric(cell) or cell.lower() in TRUTH


def _tidy(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_comment(cells: list[str]) -> bool:
    return bool(COMMENT.match(cells[0]))


def read_table(grid: Grid, header_line: int | None = None) -> Table:
    """`header_line` says where the header is, 0 for nowhere; by default the cells show it."""
    opening: list[Record] = []
    rows = 0
    for number, cells in grid.records:
        if tidy := _tidy(cells):
            opening.append((number, cells))
            rows += not _is_comment(tidy) and number > (header_line or 0)
            if rows == SAMPLE_ROWS:
                break
    if not rows:
        raise InputError(f"{grid.name} has no rows of data; give one row to a line.")
    layout = _Layout(grid, [(number, _tidy(cells)) for number, cells in opening], header_line)
    body = chain(opening[layout.first_row :], grid.records)
    above = [number for number, _ in opening[: layout.first_row] if number != layout.header_line]
    return _collect(grid._replace(records=body), layout, above)


class _Layout:
    """What the opening lines show."""

    def __init__(self, grid: Grid, opening: list[Record], header_line: int | None) -> None:
        self._spaced = grid.delimiter == SPACES
        rows = [cells for _, cells in opening if not _is_comment(cells)]
        typical = rows[len(rows) // 3 :] if len(rows) > 2 else rows[-1:]
        lengths = Counter(map(len, typical))
        self.width = max(lengths, key=lambda length: (lengths[length], length))
        self._numeric = [
            column
            for column in range(self.width)
            if 2 * sum(is_value(cells[column]) for cells in typical if cells[column:])
            > sum(not is_missing(cells[column]) for cells in typical if cells[column:])
        ]
        if not self._numeric:
            raise InputError(
                f"{grid.name}: no column holds numbers (see line {opening[-1][0]}). Give a row to "
                "a line, with commas, semicolons, tabs or spaces between its inputs and its class."
            )
        if header_line is None:
            self.first_row = self._find_first_row(opening)
            candidates = [(n, self._as_header(cells)) for n, cells in opening[: self.first_row]]
            # Of a header and a row of units or groups, the header has more distinct names.
            candidates.sort(key=lambda record: len(set(record[1]) - {""}))
            header_line, header = candidates[-1] if candidates else (0, [])
        else:
            self.first_row = sum(number <= header_line for number, _ in opening)
            header = dict(opening).get(header_line, [])
        self.header_line = header_line if header else 0
        self.header = header + [""] * (self.width - len(header))

    def _find_first_row(self, opening: list[Record]) -> int:
        rows = [
            (index, cells) for index, (_, cells) in enumerate(opening) if not _is_comment(cells)
        ]
        first = next(index for index, cells in rows if self._holds_data(cells))
        # A title may hold a year or a count. If a header follows, it was a title.
        for index, cells in rows:
            if len(cells) >= self.width and self._holds_data(cells) and not self._words(cells):
                return first
            if index > first and len(self._words(cells)) == len(self._numeric):
                return index + 1
        return first

    def _words(self, cells: list[str]) -> list[str]:
        """The text that stands where rows have numbers."""
        found = (cells[column] for column in self._numeric if cells[column:])
        return [cell for cell in found if not is_value(cell) and not is_missing(cell)]

    def _holds_data(self, cells: list[str]) -> bool:
        values = sum(is_value(cells[column]) for column in self._numeric if cells[column:])
        if words := len(self._words(cells)):
            return values >= words and len(cells) == self.width
        return values > 0 or len(cells) == self.width

    def _as_header(self, cells: list[str]) -> list[str]:
        """The line's names if it can be the header, else nothing."""
        exact = self._spaced
        if found := COMMENT.match(cells[0]):  # as NumPy writes it, or a column named #
            first = cells[0][found.end() :].strip()
            cells = cells[1:] if self._spaced and len(cells) > self.width else [first, *cells[1:]]
            exact = True
        elif len(cells) == self.width - 1 and all(cells) and len(cells) > 1 and self._spaced:
            return ["", *cells]  # R names no column of row numbers
        names = sum(map(bool, cells))
        fits = len(cells) == self.width if exact else names > 1 and 2 * names >= len(self._numeric)
        return cells if fits else []


def _collect(grid: Grid, layout: _Layout, passed_over: list[int]) -> Table:
    width, widest = layout.width, len(layout.header)
    lines, ragged = array("l"), []
    pieces: list[list[str]] = [[] for _ in range(widest)]
    while chunk := list(islice(grid.records, CHUNK_ROWS)):
        rows = []
        for number, cells in chunk:
            if len(cells) != widest or cells[0][:1] in NEEDS_A_LOOK:
                tidy = _tidy(cells)
                if not tidy:
                    continue
                if _is_comment(tidy):
                    passed_over.append(number)
                    continue
                if len(tidy) > widest or (len(cells) < width and grid.delimiter):
                    ragged.append((number, len(tidy)))
                    continue
                cells = tidy + [""] * (widest - len(tidy))
            lines.append(number)
            rows.append(cells)
        for piece, column in zip(pieces, zip(*rows, strict=True), strict=False):
            piece.append(_joined(column))
    columns = ["\n".join(piece) for piece in pieces]
    has_header = bool(layout.header_line)
    return Table(
        grid.name,
        grid.delimiter,
        layout.header,
        has_header,
        columns,
        lines,
        ragged,
        width,
        passed_over,
    )


def _joined(cells: Sequence[str]) -> str:
    text = plain("\n".join(cells))
    return "\n".join(map(str.strip, text.split("\n"))) if " " in text or "\t" in text else text
