"""Turns frames into few bytes: it knows what the terminal shows, and sends only what differs.

Widgets can then redraw whole, and a slow link still carries only the cells that changed.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from rich.cells import split_graphemes
from rich.color import Color, ColorSystem
from rich.segment import Segment
from rich.style import Style

from tui.terminal.charset import Charset


class Pen(NamedTuple):
    """As SGR codes."""

    attributes: str = ""  # a digit for each
    colour: str = ""
    background: str = ""


Cell = tuple[str, Pen]  # a character, or nothing for the right half of a wide one
Piece = tuple[int, int, Iterable[Segment]]  # column, row and content
Span = tuple[int, int, int]  # a row, and the columns from and to
NO_PEN = Pen()
BLANK: Cell = (" ", NO_PEN)
SHORT_GAP = 4  # cells that are cheaper to write again than to jump over
LONG_BLANK = 11  # cells that are cheaper to erase than to write over
SPAN_COST = 14  # bytes, roughly, to get to a span and pick up its pen


def _blank_in(pen: Pen) -> Cell:
    """A space shows only its background, unless it is underlined or reversed."""
    shows_more = "4" in pen.attributes or "7" in pen.attributes
    return " ", pen if shows_more else Pen(background=pen.background)


@cache
def _pen_change(old: Pen, new: Pen) -> str:
    """The shorter of adding to the old pen and starting afresh."""
    afresh = ["", *new.attributes, *filter(None, new[1:])]
    undone = {"1": "22", "2": "22", "4": "24", "7": "27"}
    codes = sorted({undone[code] for code in old.attributes if code not in new.attributes})
    codes += [c for c in new.attributes if c not in old.attributes or undone[c] in codes]
    for had, wanted, default in zip(old[1:], new[1:], ("39", "49"), strict=True):
        codes += [wanted or default] if had != wanted else []
    return f"\x1b[{min(';'.join(codes), ';'.join(afresh), key=len)}m"


class Painter:
    def __init__(self, charset: Charset) -> None:
        self._charset = charset
        self._cells = lru_cache(maxsize=4096)(self._make_cells)
        self._shown: list[list[Cell]] = []
        self._wanted: list[list[Cell]] = []
        self._stale: set[int] = set()  # rows that may differ
        self._next_row = 0  # where the last slice ended
        self._opening = ""
        self._pen = NO_PEN
        self._cursor: tuple[int, int] | None = None

    def clear(self, width: int, height: int) -> None:
        self._shown, self._wanted = ([[BLANK] * width for _ in range(height)] for _ in range(2))
        self._stale, self._opening = set(), "\x1b[m\x1b[2J"

    def update(self, pieces: Iterable[Piece]) -> None:
        for left, y, segments in pieces:
            row = self._wanted[y] if y < len(self._wanted) else []
            cells = [cell for text, style, _ in segments for cell in self._cells(text, style)]
            del cells[max(0, len(row) - left) :]
            if cells != row[left : left + len(cells)]:
                row[left : left + len(cells)] = cells
                self._stale.add(y)

    @property
    def is_behind(self) -> bool:
        return bool(self._stale or self._opening)

    def paint(self, most_bytes: float = float("inf")) -> str:
        """Brings the terminal up to date, or as many rows of it as about so many bytes allow."""
        spans: list[Span] = []
        # The status line goes first, and then the rows that have waited longest.
        for y in sorted(self._stale, key=lambda y: (y > 0, y < self._next_row, y)):
            if most_bytes <= 0:
                break
            own = list(self._spans(y))
            most_bytes -= sum(SPAN_COST + end - start for _, start, end in own)
            spans += own
            self._stale.remove(y)
            self._next_row = y + 1 if y else self._next_row
        # A background is the longest code, so each is picked up once.
        spans.sort(key=lambda span: self._wanted[span[0]][span[1]][1].background)
        opening, self._opening, self._cursor = self._opening, "", None
        texts = [text for span in spans for text in self._draw(*span)]
        return "".join([opening, *texts, self._take(NO_PEN)])

    def _spans(self, y: int) -> Iterator[Span]:
        """The runs of cells that differ, each on one background."""
        wanted, start, end = self._wanted[y], 0, 0
        for x in compress(count(), map(ne, wanted, self._shown[y])):
            if end and not self._joins(wanted, end, x):
                yield y, start, end
                end = 0
            if not end:
                start = x - 1 if x and not wanted[x][0] else x
            end = x + 1
        if end:
            yield y, start, end

    @staticmethod
    def _joins(row: list[Cell], end: int, x: int) -> bool:
        """Whether to write on through the unchanged cells between `end` and `x`."""
        last = row[end - 1]
        if row[x][1].background != last[1].background:
            return False
        between = set(row[end:x])
        if x - end < SHORT_GAP:
            return all(pen == last[1] or (text, pen) == _blank_in(last[1]) for text, pen in between)
        return last[0] == " " and between == {last} and row[x] == last

    def _draw(self, y: int, start: int, end: int) -> Iterator[str]:
        wanted, x = self._wanted[y], start
        self._shown[y][start:end] = wanted[start:end]
        while x < end:
            text, pen = cell = wanted[x]
            if not text:
                x += 1
                continue
            if self._cursor != (x, y):
                yield self._move(x, y)
            if cell != _blank_in(self._pen):
                yield self._take(pen)
            if text == " " and (run := self._erasable(wanted, x, end)):
                yield f"\x1b[{run}X"
                self._cursor, x = (x, y), x + run
                continue
            yield text
            x += 1
            # Terminals disagree on how wide some characters are, so do not count on those.
            is_narrow = len(text) == 1 and (x == len(wanted) or wanted[x][0])
            self._cursor = (x, y) if is_narrow else None

    def _erasable(self, row: list[Cell], start: int, end: int) -> int:
        """How many cells to erase at once; 0 if that would not pay."""
        cell, pen = row[start], row[start][1]
        if pen.attributes or (pen.background and not self._charset.erases_in_colour):
            return 0
        run = next((x for x in range(start, end) if row[x] != cell), end) - start
        return run if run >= (LONG_BLANK if start + run < end else LONG_BLANK // 2) else 0

    def _move(self, x: int, y: int) -> str:
        if self._cursor is None or self._cursor[1] != y or self._cursor[0] > x:
            return f"\x1b[{y + 1};{x + 1}H" if x else f"\x1b[{y + 1}H"
        return f"\x1b[{x - self._cursor[0]}C" if x - self._cursor[0] > 1 else "\x1b[C"

    def _take(self, pen: Pen) -> str:
        old, self._pen = self._pen, pen
        return "" if pen == old else _pen_change(old, pen)

    def _make_cells(self, text: str, style: Style | None) -> list[Cell]:
        pen, text = self._pen_for(style) if style else NO_PEN, self._charset.translate(text)
        blank = _blank_in(pen)
        if text.isascii():
            return [blank if character == " " else (character, pen) for character in text]
        cells: list[Cell] = []
        for start, end, width in split_graphemes(text)[0]:
            first = blank if text[start:end] == " " else (text[start:end], pen)
            cells += [first, *[("", pen)] * (width - 1)] if width else []
        return cells

    def _pen_for(self, style: Style) -> Pen:
        attributes = {"1": style.bold, "2": style.dim, "4": style.underline, "7": style.reverse}
        colours = self._codes(style.color, True), self._codes(style.bgcolor, False)
        return Pen("".join(code for code, is_on in attributes.items() if is_on), *colours)

    def _codes(self, colour: Color | None, is_foreground: bool) -> str:
        if not (self._charset.colours and colour and not colour.is_default):
            return ""
        system = ColorSystem.EIGHT_BIT if self._charset.colours == 256 else ColorSystem.STANDARD
        return ";".join(colour.downgrade(system).get_ansi_codes(is_foreground))
