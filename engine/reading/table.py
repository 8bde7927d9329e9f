"""A grid's rows as columns, with a record of every line that is not a row."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, islice

from engine.base.errors import InputError
from engine.base.jobs import stop_if_cancelled
from engine.base.numbers import plain
from engine.base.words import printable
from engine.reading.grid import SAMPLE_LINES, Grid
from engine.reading.layout import Layout, fold, is_comment, tidy
from engine.reading.tabulars import Record

ROWS_AT_ONCE = 500  # few enough to stay in the processor's cache while they become columns
_ODD_START = "\n[#%/`: \t\n\u00a0\u3000]"  # a row that starts so may be blank, or a comment


@dataclass(frozen=True, eq=False)
class TextColumn:
    index: int
    heading: str  # empty where it has none
    text: str  # with a cell on each line: a fifth of the memory of a list
    lines: Sequence[int]  # where each cell stands in the file

    @cached_property
    def name(self) -> str:
        return fold(self.heading)

    @property
    def title(self) -> str:
        return printable(self.heading) or f"column {self.index + 1}"

    def cells(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def distinct(self) -> list[str]:
        """Its different cells, in the order in which they come."""
        return list(dict.fromkeys(self.cells()))

    @cached_property
    def sample(self) -> list[str]:
        """Some cells from its top and its bottom."""
        if len(self.lines) <= 2 * SAMPLE_LINES:
            return self.cells()
        return self.text.split("\n", SAMPLE_LINES)[:-1] + self.text.rsplit("\n", SAMPLE_LINES)[1:]

    def only(self, keep: list[bool]) -> "TextColumn":
        text = "\n".join(compress(self.cells(), keep))
        return replace(self, text=text, lines=list(compress(self.lines, keep)))

    def place_of(self, cell: str) -> str:
        """Where it first holds this cell."""
        name = f" ({self.title})" if self.heading else ""
        return f"line {self.lines[self.cells().index(cell)]}, column {self.index + 1}{name}"


@dataclass
class TextTable:
    name: str
    columns: list[TextColumn]
    delimiter: str = ""
    width: int = 0  # of a usual row
    ragged: list[tuple[int, int]] = field(default_factory=list)  # each one's line and length
    passed_over: list[int] = field(default_factory=list)  # the lines of titles and comments
    annotated: list[int] = field(default_factory=list)  # the lines with a note in the margin
    has_header: bool = False
    first_index: int | None = None  # that the first column has in a sparse file

    @property
    def lines(self) -> Sequence[int]:
        """Where each row stands in the file."""
        return self.columns[0].lines

    @property
    def is_sparse(self) -> bool:
        return self.first_index is not None

    @cached_property
    def names(self) -> set[str]:
        return {column.name for column in self.columns}

    @cached_property
    def filled(self) -> list[TextColumn]:
        """The columns that hold anything."""
        return [column for column in self.columns if column.text.strip("\n")]


def read_table(grid: Grid, header_line: int | None = None) -> TextTable:
    records = grid.records()
    opening = _opening(grid.name, records, header_line or 0)
    layout = Layout(grid, opening, header_line)
    table = TextTable(grid.name, [], grid.delimiter, layout.width, first_index=grid.first_index)
    table.has_header = bool(layout.header_line)
    table.passed_over += [n for n, _ in opening[: layout.first_row] if n != layout.header_line]

    records = chain(opening[layout.first_row :], records)
    lines, pieces = array("l"), [list[str]() for _ in layout.header]
    while batch := dict(islice(records, ROWS_AT_ONCE)):
        stop_if_cancelled()
        if not (columns := _usual_columns([*batch.values()], layout.header)):
            batch = {n: row for n, raw in batch.items() if (row := _row(table, layout, n, raw))}
            columns = list(zip(*batch.values(), strict=True))
        lines.fromlist([*batch])
        for piece, column in zip(pieces, columns, strict=False):
            piece.append(_joined(column))
    if not (lines or table.ragged):
        raise InputError(
            f"{grid.name} has no rows under its header. Give a row of numbers to a line."
        )
    table.annotated = sorted({*table.annotated, *grid.remarked} - {*table.passed_over})
    for index, heading in enumerate(layout.header):
        table.columns.append(TextColumn(index, heading, "\n".join(pieces[index]), lines))
    return table


def _opening(name: str, records: Iterator[Record], header_line: int) -> list[Record]:
    """Takes the first lines that hold anything."""
    opening, count = [], 0
    for number, cells in records:
        if tidied := tidy(cells):
            opening.append((number, cells))
            count += not is_comment(tidied) and number > header_line
        if count == SAMPLE_LINES:
            break
    if not count:
        raise InputError(f"{name} has no rows of data; give one row to a line.")
    return opening


def _usual_columns(rows: list[list[str]], header: list[str]) -> list[tuple[str, ...]]:
    """The rows as columns; or nothing, if any of them needs a closer look."""
    if set(map(len, rows)) != {len(header)}:
        return []
    columns = list(zip(*rows, strict=True))
    first, last = "\n".join(("", *columns[0], "")), set(columns[-1])
    if f"\n{header[0]}\n" in first or any(cell[-1:] in "-" for cell in last):
        return []
    return [] if re.search(_ODD_START, first) else columns


def _row(table: TextTable, layout: Layout, line: int, raw: list[str]) -> list[str]:
    """The row as wide as the header; or nothing, with the reason noted in the table."""
    if _usual_columns([raw], layout.header):
        return raw
    cells, width = tidy(raw), len(layout.header)
    if not cells:
        return []
    is_total = len(cells) < table.width and fold(cells[0]).rstrip("s:") == "total"
    if is_comment(cells) or is_total or cells == layout.header:
        table.passed_over.append(line)
        return []
    # In a workbook, or where every line is padded as far, no cell can have slipped sideways.
    too_long = len(cells) > width and len(raw) > layout.padded_width
    if table.delimiter and (too_long or len(raw) < table.width):
        table.ragged.append((line, len(cells)))
        return []
    if len(cells) > width:
        table.annotated.append(line)
    return (cells + [""] * width)[:width]


def _joined(cells: Sequence[str]) -> str:
    text = plain("\n".join(cells))
    return "\n".join(map(str.strip, text.split("\n"))) if " " in text or "\t" in text else text
