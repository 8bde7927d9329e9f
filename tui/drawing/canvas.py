"""A grid of characters with data coordinates, for points, regions and curves.

A curve is the set of cells where some function is near zero. Nothing is solved for x2, so vertical
lines and curved boundaries need no special case, and what is out of view is simply not found.
"""

from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style

from engine.base.arrays import Floats, Mask
from engine.picturing.geometry import NEAR_EDGE, Axis, Field, Spot, View
from engine.picturing.scene import NO_CLASS, Points
from engine.picturing.spaces import Kinds
from tui.drawing import styled
from tui.drawing.styled import Line

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]  # columns and rows
Overprint = dict[tuple[int, int], tuple[str, Style]]
BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
EDGE = 1e-9  # so that a line exactly between two cells falls the same way all along
NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


def position(axis: Axis, value: Any, cells: int) -> Any:
    """In cells from the centre of the first. Ticks and points share it, so that they agree."""
    return (value - axis.low) * (cells / axis.span) - 0.5


@cache
def _on(paper: Style, ink: Style) -> Style:
    return paper + ink


class Canvas:
    """Row 0 is at the bottom."""

    def __init__(self, view: View, width: int, height: int, braille: bool = False) -> None:
        self.view, self.width, self.height, self._braille = view, width, height, braille
        self._characters = np.full((height, width), " ")
        # Both hold the numbers of styles.
        self._inks, self._papers = np.zeros((2, height, width), np.uint8)
        self._styles = {styled.PLAIN: 0}
        self._rows, self._columns = np.arange(height)[:, None], np.arange(width)[None, :]
        self.taken: Mask = np.zeros((height, width), np.bool_)  # by marks and labels

    def _number(self, style: Style) -> int:
        return self._styles.setdefault(style, len(self._styles))

    def sample(self, field: Field, columns: Any = None, rows: Any = None) -> Floats:
        """A field's value at the centres of cells; by default, of all."""
        x, y = self.view
        columns, rows = (self._columns, self._rows) if columns is None else (columns, rows)
        return field(
            x.low + (columns + 0.5) * (x.span / self.width),
            y.low + (rows + 0.5) * (y.span / self.height),
        )

    def locate(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The column and row of a point, with their fractions."""
        return position(self.view.x, x, self.width), position(self.view.y, y, self.height)

    def tint(self, where: Any, paper: Style) -> None:
        self._papers[where] = self._number(paper)

    def put(self, where: Any, characters: Any, ink: Style) -> None:
        self._characters[where] = characters
        self._inks[where] = self._number(ink)

    def shade(self, where: Mask, character: str, ink: Style) -> None:
        self.put(where & ((self._columns + 2 * self._rows) % 4 == 0), character, ink)

    def stroke(self, field: Field, ink: Style, dots: str = "", within: Any = True) -> Mask:
        """Draw where the field is zero: solid, or in these dots. Returns those cells."""
        if self._braille:
            on, characters = self._in_braille(field, bool(dots))
            on &= within
            self.put(on, characters[on], ink)
            return on
        around = np.arange(-1, self.width + 1)[None, :], np.arange(-1, self.height + 1)[:, None]
        on, past, across, up = _crossings(self.sample(field, *around))
        if dots and within is True:
            on &= (np.abs(across) > np.abs(up)) | (self._columns % 2 == 0)
        on &= within
        self.put(np.nonzero(on)[1:], dots or _glyphs(past[on], across[on], up[on]), ink)
        return np.asarray(on.any(axis=0))

    def _in_braille(self, field: Field, dotted: bool) -> tuple[Mask, Any]:
        columns = np.arange(-1, 2 * self.width + 1)[None, :]
        rows = np.arange(-1, 4 * self.height + 1)[:, None]
        on, _, across, up = _crossings(self.sample(field, columns / 2 - 0.25, rows / 4 - 0.375))
        if dotted:
            on &= np.where(np.abs(across) > np.abs(up), rows[1:-1], columns[:, 1:-1]) % 3 == 0
        blocks = on.any(axis=0).reshape(self.height, 4, self.width, 2) * BRAILLE_BITS[::-1, None, :]
        bits = blocks.sum(axis=(1, 3))
        return bits > 0, (bits + 0x2800).astype(np.uint32).view("U1")

    def segment(self, start: Spot, end: Spot, ink: Style, dots: str = "") -> None:
        (x0, y0), (x1, y1) = start, end
        ends = np.rint(self.locate(np.array([x0, x1]), np.array([y0, y1])))
        (left, right), (bottom, top) = np.sort(ends)
        within = (left <= self._columns) & (self._columns <= right)
        within = within & (bottom <= self._rows) & (self._rows <= top)
        self.stroke(lambda x, y: (y1 - y0) * (x - x0) - (x1 - x0) * (y - y0), ink, dots, within)

    def cells(
        self, points: Points, regions: Field | None, zones: Kinds, on_line: Mask
    ) -> tuple[Cells, Mask]:
        """Each point's cell, and whether it is in view. None is rounded into another zone."""
        x, y = map(np.rint, self.locate(*points.places.T))
        shown = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        columns, rows = self._inside(x, y)
        astray = np.flatnonzero(zones[rows, columns] != points.given)
        if regions and len(astray):
            on_edge = np.abs(regions(*points.places[astray].T).max(axis=0)) <= NEAR_EDGE
            astray = astray[~(on_edge & on_line[rows[astray], columns[astray]])]
        for across, up in NEIGHBOURS if len(astray) else ():
            near = self._inside(columns[astray] + across, rows[astray] + up)
            mends = zones[near[::-1]] == points.given[astray]
            mends |= on_line[near[::-1]] & (points.given[astray] == NO_CLASS)
            columns[astray[mends]], rows[astray[mends]] = near[0][mends], near[1][mends]
            astray = astray[~mends]
        return (columns, rows), shown

    def _inside(self, columns: Any, rows: Any) -> Cells:
        across, up = columns.clip(0, self.width - 1), rows.clip(0, self.height - 1)
        return across.astype(np.intp), up.astype(np.intp)

    def shows(self, character: str) -> bool:
        return character in self._characters

    def near(self, column: int, row: int, across: int, up: int) -> Mask:
        return (np.abs(self._columns - column) <= across) & (np.abs(self._rows - row) <= up)

    def holding(self, cells: Cells, chosen: Mask) -> Mask:
        """The cells that hold any of the chosen points."""
        # All others go to a spare first cell, which is quicker than picking a million apart.
        found = np.zeros(1 + self.height * self.width, np.bool_)
        found[(1 + cells[1] * self.width + cells[0]) * chosen] = True
        return found[1:].reshape(self.height, self.width)

    def write(self, column: int, row: int, text: str, ink: Style) -> None:
        for x, character in enumerate(text, column):
            if 0 <= x < self.width and 0 <= row < self.height:
                self.put((row, x), character, ink)
                self.taken[row, x] = True

    def label(self, column: int, row: int, text: str, ink: Style, within: Any = np.True_) -> None:
        """Write as near this cell as there is room, over no mark, line or other label."""
        busy = self.taken | ~within | ((self._characters != " ") & (self._characters != ":"))
        if len(text) <= self.width:
            windows = np.lib.stride_tricks.sliding_window_view(busy, len(text), axis=1)
            rows, columns = np.nonzero(~windows.any(axis=2))
            if len(rows):
                gaps = np.abs(columns + len(text) / 2 - column) + 3 * np.abs(rows - row)
                self.write(int(columns[gaps.argmin()]), int(rows[gaps.argmin()]), text, ink)

    def lines(self, overlay: Overprint | None = None) -> list[Line]:
        """From the top down. `overlay` has characters to show instead, by column and row."""
        characters = self._characters.tolist()
        looks = (self._papers.astype(np.intp) * 256 + self._inks).tolist()
        for (column, row), (character, ink) in (overlay or {}).items():
            if 0 <= column < self.width and 0 <= row < self.height:
                characters[row][column] = character
                looks[row][column] = looks[row][column] // 256 * 256 + self._number(ink)
        picture, styles = [], [*self._styles]
        for own_characters, own_looks in zip(characters, looks, strict=True):
            text, start, line = "".join(own_characters), 0, []
            for look, run in groupby(own_looks):
                end = start + len(list(run))
                line.append(Segment(text[start:end], _on(styles[look // 256], styles[look % 256])))
                start = end
            picture.append(line)
        return picture[::-1]


def _crossings(values: Floats) -> tuple[Mask, Floats, Floats, Floats]:
    """From a field sampled with a border, a stack of each: the curve's cells, one in each row or
    column; how far each centre lies past it; and the field's slopes."""
    values = values.reshape(-1, *values.shape[-2:])
    here, left, right = values[:, 1:-1, 1:-1], values[:, 1:-1, :-2], values[:, 1:-1, 2:]
    below, above = values[:, :-2, 1:-1], values[:, 2:, 1:-1]
    across, up = right - left, above - below
    is_steep = np.abs(across) > np.abs(up) * (1 + EDGE)
    before, after = np.where(is_steep, left, below), np.where(is_steep, right, above)
    with np.errstate(all="ignore"):
        # Measured towards the change of sign, since a network's field may bend within a cell.
        has_crossed = before * here <= 0
        past = here / np.where(has_crossed, here - before, after - here)
        changes_sign = has_crossed | (here * after <= 0)
    return changes_sign & (past > EDGE - 0.5) & (past <= EDGE + 0.5), past, across, up


def _glyphs(past: Floats, across: Floats, up: Floats) -> Any:
    slanted = np.where(np.sign(across) * up > 0, "\\", "/")
    flat = np.where(past > 0.2, "_", "-")
    is_upright, is_flat = np.abs(across) > 3 * np.abs(up), 2.2 * np.abs(across) <= np.abs(up)
    return np.where(is_upright, "|", np.where(is_flat, flat, slanted))
