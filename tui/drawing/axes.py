"""Round ticks and the data's own names, around a canvas. No label hides another."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from engine.picturing.geometry import Axis, View
from tui.drawing import styled
from tui.drawing.canvas import position
from tui.drawing.styled import Line

SHORT_NAME = 3  # characters; such a name stands at the end of its axis
ROOM_FOR_NAMES = 16  # lines, from which each long name gets a line of its own
CELL_ASPECT = 2  # a cell is about twice as tall as it is wide


class Frame(NamedTuple):
    """All that surrounds a canvas, and the canvas's view and size."""

    view: View
    width: int
    height: int
    above: list[Line]
    gutter: list[Line]  # for each row, from the top down
    below: list[Line]

    @property
    def aspect(self) -> float:
        return self.width / self.height / CELL_ASPECT

    def around(self, picture: list[Line]) -> list[Line]:
        rows = (left + row for left, row in zip(self.gutter, picture, strict=True))
        return [*self.above, *rows, *self.below]


@lru_cache(maxsize=8)
def frame_for(view: View, width: int, height: int) -> Frame:
    x, y = view
    are_short = max(cell_len(x.name), cell_len(y.name)) <= SHORT_NAME
    name_lines = 0 if are_short else 2 if height >= ROOM_FOR_NAMES else 1
    rows = max(2, height - 1 - name_lines)
    labels = _placed(y, rows, min(rows // 2 + 1, 2 + rows // 4))
    if are_short:
        labels[rows - 1] = y.name
    margin = min(width // 3, max(map(cell_len, [*labels.values(), "  "])))
    columns = max(2, width - margin - 3)
    gutter = [
        _gutter(labels.get(row, ""), margin, labels.get(row) != y.name) for row in range(rows)
    ]
    axis = styled.line(" " * (margin + 1), ("└", styled.DIM), _rule(x, columns, are_short))
    above, below = [], [axis]
    if name_lines == 2:
        above = [styled.line(" ", styled.shorten(y.name, width - 2))]
        below.append(styled.spread([], styled.line(styled.shorten(x.name, width - 2), " "), width))
    elif name_lines:
        room = max(width // 2 - 3, width - 7 - min(cell_len(x.name), cell_len(y.name)))
        up, across = (styled.shorten(each.name, room) for each in (y, x))
        left = styled.line((" ^ ", styled.DIM), up)
        below.append(styled.spread(left, styled.line(across, (" > ", styled.DIM)), width))
    return Frame(view, columns, rows, above, gutter[::-1], below)


def _placed(axis: Axis, cells: int, most: int) -> dict[int, str]:
    """The ticks' labels by cell."""
    places = ((round(position(axis, at, cells)), text) for at, text in axis.ticks(most))
    return {cell: text for cell, text in places if 0 <= cell < cells}


def _gutter(label: str, margin: int, is_tick: bool) -> Line:
    text = styled.shorten(label, margin)
    edge = "┤" if label and is_tick else "│"
    return styled.line(" " * (1 + margin - cell_len(text)) + text, (edge, styled.DIM))


def _rule(axis: Axis, width: int, with_name: bool) -> Line:
    name = axis.name if with_name else ""
    longest = max((len(text) for _, text in axis.ticks(width // 5)), default=1)
    line: Line = []
    used = 0
    for column, text in _placed(axis, width, max(2, width // max(6, longest + 4))).items():
        text = f" {text}"  # or a rule in ASCII would look like a minus sign
        start = max(0, column - (len(text) + 1) // 2)
        if (start > used or not line) and start + len(text) + bool(name) <= width - cell_len(name):
            line += styled.line(("─" * (start - used), styled.DIM), text)
            used = start + len(text)
    return styled.line(line, ("─" * (width - used - cell_len(name)), styled.DIM), name)
