"""A sheet: records of cells under headings, from a table or from a program's log."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.checking.names import name_of
from engine.checking.written import Sign, read_cell, vector_parts, without_markup
from engine.reading.grid import SPACES, Grid

LABEL = re.compile(r"([^\W\d]+)[ _.#]*(\d{1,12}):?")  # as `epoch 2`
OF_THE_DATA = {"x", "t", "y", "output", "row", "count"}


class Heading(NamedTuple):
    text: str
    name: str | None
    letter: str = ""  # of its column, in a table

    @property
    def title(self) -> str:
        both = self.letter and self.text
        return f"{self.letter} ({self.text})" if both else self.letter or self.text


class SheetRecord(NamedTuple):
    line: int
    cells: Sequence[str | None]  # None where its own table has no such column
    follows_break: bool = False  # whether a header or words stand between it and the last


@dataclass
class Sheet:
    name: str
    headings: list[Heading] = field(default_factory=list)
    records: list[SheetRecord] = field(default_factory=list)
    is_log: bool = False
    passed_over: list[int] = field(default_factory=list)  # the lines that hold other numbers
    ragged: list[int] = field(default_factory=list)  # the rows that do not fit their header

    def column(self, index: int) -> list[str | None]:
        return [cells[index] if index < len(cells) else None for _, cells, _ in self.records]


def letter_of(index: int) -> str:
    return (letter_of(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _is_value(cell: str) -> bool:
    return not isinstance(read_cell(cell), Sign) or bool(vector_parts(cell))


def _is_row(cells: list[str], is_spaced: bool) -> bool:
    if _is_value(cells[0]) and _is_value(cells[-1]):
        return True
    filled = [cell for cell in cells if cell]
    values = sum(map(_is_value, filled))
    if is_spaced:  # where any sentence falls into cells
        return bool(values) and (_is_value(filled[0]) or 2 * values >= len(filled))
    return values > 0 and values >= sum(name_of(cell) is not None for cell in filled) - 1


class _Block(NamedTuple):
    """Rows under one header."""

    header: list[tuple[str, str]]  # each column's heading, and that of the group over it
    rows: list[SheetRecord]

    @property
    def names(self) -> set[str]:
        return {(name_of(*pair) or "?").rstrip("0123456789") for pair in self.header if pair[0]}


def _blocks(grid: Grid, sheet: Sheet) -> list[_Block]:
    blocks, is_spaced = list[_Block](), grid.delimiter == SPACES
    above: list[tuple[int, list[str]]] = []  # the lines since the last row
    texts: dict[str, str] = {}  # cells that say the same share one string
    for line, raw in grid.records():
        cells = [texts.setdefault(cell, cell) for cell in map(str.strip, raw)]
        has_border = grid.delimiter == "|" and cells[1:] and not (raw[0] and cells[0] + cells[-1])
        if has_border:
            cells = cells[1:] if cells[-1] else cells[1:-1]
        if not any(cells):
            continue
        if _is_row(cells, is_spaced) and (raw[1:] or is_spaced or not grid.delimiter):
            if (header := _header(above, len(cells), is_spaced)) or not blocks:
                blocks.append(_Block(header or [], []))
            blocks[-1].rows.append(SheetRecord(line, tuple(cells), bool(above)))
            sheet.passed_over += _with_numbers(above)
            above = []
        elif "".join(cells).strip("-:=+"):  # not a rule
            above.append((line, cells))
    sheet.passed_over += _with_numbers(above)
    return blocks


def sheet_of_grid(grid: Grid) -> Sheet:
    """Tables that follow each other are one, column by column under the same headings.

    Beside them, a table of the data alone is no part of the run.
    """
    sheet, known = Sheet(grid.name), dict[object, int]()
    blocks = _blocks(grid, sheet)
    has_work = any(block.names - OF_THE_DATA for block in blocks)
    for block in blocks:
        if has_work and block.names <= OF_THE_DATA:
            sheet.passed_over = sorted({*sheet.passed_over, *(row.line for row in block.rows)})
            continue
        lengths = [len(row.cells) for row in block.rows]
        if grid.delimiter == SPACES:
            usual = len(block.header) or lengths[0]
            sheet.ragged += [row.line for row in block.rows if len(row.cells) != usual]
        header = block.header + [("", "")] * (max(lengths) - len(block.header))
        places = _placed(header, known, sheet)
        if places == [*range(min(lengths))]:
            sheet.records += block.rows
            continue
        for row in block.rows:
            cells = dict(zip(places, [*row.cells, *[""] * len(places)], strict=False))
            sheet.records.append(row._replace(cells=[*map(cells.get, range(len(known)))]))
    return sheet


def _with_numbers(lines: Iterable[tuple[int, list[str]]]) -> list[int]:
    return [line for line, cells in lines if re.search(r"(?<!\w)\d", " ".join(cells))]


def _header(
    above: list[tuple[int, list[str]]], width: int, is_spaced: bool
) -> list[tuple[str, str]] | None:
    """Each column's heading, and that of the group over it. A title is no header."""

    def is_header(cells: list[str]) -> bool:
        if is_spaced:
            return len(cells) == width
        return sum(map(bool, cells)) > 1 or len(cells) == width == 1

    rows = [cells for _, cells in above if is_header(cells)][-2:]
    for cells in rows if any(name_of(cell) for row in rows for cell in row) else ():
        last = max(index for index, cell in enumerate(cells) if cell)
        if last and _is_value(cells[last]):  # a setting in the margin, such as `rate | 0.1`
            cells[last - 1 : last + 1] = "", ""
    if not rows:
        return None
    upper, lower = rows if rows[1:] and above[-2][1] is rows[0] else ([], rows[-1])
    header, group = [], ""
    for index in range(max(len(upper), len(lower))):
        top, own = (row[index] if index < len(row) else "" for row in (upper, lower))
        group = top or group
        header.append((own, group) if own else (top, ""))
    return header


def _placed(header: list[tuple[str, str]], known: dict[object, int], sheet: Sheet) -> list[int]:
    """Where each column stands among the sheet's headings, which it joins if it is new."""
    places, seen = [], Counter[str]()
    for index, (text, group) in enumerate(header):
        key = (name := name_of(text, group)), text or index, seen[text]
        seen[text] += 1
        if key not in known:
            known[key] = len(sheet.headings)
            sheet.headings.append(Heading(without_markup(text), name, letter_of(index)))
        places.append(known[key])
    return places
