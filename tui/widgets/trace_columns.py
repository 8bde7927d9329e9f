"""Which of the trace's columns fit a width, and how they are written."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from engine.base.numbers import Printable, brief, to_places
from engine.explaining.columns import (
    COUNTERS,
    CellMaker,
    TraceColumn,
    cell_text,
    columns,
    unchanged,
)
from engine.learning.problem import Problem
from engine.learning.step import Step

GUTTER = 2  # for the cursor and the mark of a correction
SHORT_TITLES = {"step": "No", "epoch": "ep", "theta": "th", "dtheta": "dth", "error": "e"}
SHORT_TITLES |= {"squared_error": "e^2", "epoch_error": "sum"}
PINNED = ("step", "epoch", "row", "t", "net", "y", "e")  # never scrolled away
GROUP_OF = {"x": 1, "t": 1, "w": 2, "net_h": 5, "h": 5, "net": 3, "y": 3, "e": 3, "e_h": 3, "dw": 4}
# A layer has too many columns to pin. These stages show first, as far as they fit.
FIRST_OF_LAYER = ("step", "t", "y", "epoch", "row", "net", "x", "e")
FIRST_OF_NETWORK = (*FIRST_OF_LAYER[:-3], "x", "h", "e", "e_h", "net", "net_h")


class Detail(NamedTuple):
    is_short: bool  # of the titles
    digits: int


USUAL_DETAIL = Detail(True, 7)
DETAILS = (Detail(False, 24), Detail(True, 24), USUAL_DETAIL, Detail(True, 5))  # the fullest first


class Shown(NamedTuple):
    column: TraceColumn
    title: str
    cells: list[str]  # one for each step
    width: int
    gap: int = 1  # before it

    def padded(self, text: str) -> str:
        return text.rjust(self.gap + self.width)


def _text(stage: str, value: Printable | None, digits: int, is_smooth: bool) -> str:
    if value is None or stage in COUNTERS:
        return cell_text(value)
    if stage == "dw" and not value:
        return "·"
    is_rounded = is_smooth and stage not in ("x", "t")
    text = to_places(value, 3 + (stage == "dw")) if is_rounded else brief(value, digits)
    return f"+{text}" if stage == "dw" and text[0].isdigit() else text


class TraceColumns:
    """The columns for a page of steps. Cells are written only for columns that might show."""

    def __init__(self, problem: Problem, steps: Sequence[Step]) -> None:
        with_error = problem.settings.rule.least_squares
        self._columns = columns(problem, with_error)
        self._values = list(map(CellMaker(problem, unchanged, with_error=with_error), steps))
        # The kept weights are told in words, and one or two inputs say which row it is.
        spare = {"kept", "e"} if problem.is_perceptron and not with_error else {"kept"}
        if problem.width <= (4 if problem.data.is_gate else 2):
            spare.add("row")
        self._inputs, self._is_smooth = problem.width, problem.settings.is_smooth
        self._is_lone = problem.wiring.is_lone
        self._first = FIRST_OF_NETWORK if problem.wiring.hidden else FIRST_OF_LAYER
        self._needed = [i for i, column in enumerate(self._columns) if column.stage not in spare]
        self._shown = cache(self._write)

    def _write(self, index: int, detail: Detail) -> Shown:
        column = self._columns[index]
        title = SHORT_TITLES.get(column.name, column.name) if detail.is_short else column.name
        title, values = title.replace("theta_", "th_"), (row[index] for row in self._values)
        cells = [_text(column.stage, value, detail.digits, self._is_smooth) for value in values]
        return Shown(column, title, cells, max(map(len, [title, *cells])))

    def _fitting(self, indices: list[int], width: int, detail: Detail = USUAL_DETAIL) -> list[int]:
        """As many of these columns, in turn, as fit."""
        ends = accumulate(self._shown(index, detail).width + 1 for index in indices)
        return indices[: sum(1 for _ in takewhile(lambda end: end <= width - GUTTER + 1, ends))]

    def _spaced(self, indices: list[int], width: int, detail: Detail = USUAL_DETAIL) -> list[Shown]:
        return _spaced([self._shown(index, detail) for index in sorted(indices)], width)

    def _of_stages(self, *stages: str) -> list[int]:
        return [index for index in self._needed if self._columns[index].stage in stages]

    def fits(self, width: int) -> bool:
        """Whether every column can show."""
        return self._fitting(self._needed, width) == self._needed

    def natural_width(self, usual: int, most: int) -> int:
        """Room for the columns and some air; beyond `usual` only to show inputs and weights."""
        if not self._is_lone:
            return max(usual, most * 4 // 5)
        every, roomy = self._needed, USUAL_DETAIL._replace(is_short=False)
        unchanging = [index for index in every if self._columns[index].stage != "dw"]
        ways = (
            (every, roomy, usual - 4),
            (every, USUAL_DETAIL, most),
            (unchanging, USUAL_DETAIL, most),
        )
        for indices, detail, limit in ways:
            if self._fitting(indices, limit, detail) == indices:
                needed = GUTTER + sum(self._shown(index, detail).width + 1 for index in indices)
                return min(max(usual, needed), needed + 6, most)
        return usual

    def arrange(self, width: int, scroll: int | None) -> tuple[list[Shown], int | None]:
        """The columns to show, and how far they are scrolled; None if there is no need to."""
        for detail in DETAILS:
            if (
                self._fitting(self._needed, width - 4 * (not detail.is_short), detail)
                == self._needed
            ):
                return self._spaced(self._needed, width, detail), None
        if not self._is_lone:
            return self._arrange_layers(width, scroll or 0)
        pinned = self._of_stages(*PINNED)
        others = [index for index in self._needed if index not in pinned]
        if scroll is None:  # start at the weights, unless the inputs fit as well
            has_room = others[2 * self._inputs] in self._fitting(pinned + others, width)
            scroll = 0 if has_room else self._inputs
        at_end = len(self._fitting(pinned + others[::-1], width)) - len(pinned)
        scroll = max(0, min(scroll, len(others) - max(1, at_end)))
        return self._spaced(self._fitting(pinned + others[scroll:], width), width), scroll

    def _arrange_layers(self, width: int, scroll: int) -> tuple[list[Shown], int]:
        """Whole stages that sum up the step; scrolling turns pages of the other columns."""
        chosen: list[int] = []
        for stage in self._first:
            more = chosen + self._of_stages(stage)
            chosen = more if self._fitting(more, width) == more else chosen
        counter, *rest = [i for i in self._needed if i == 0 or i not in chosen]
        page = 0
        while page < scroll and rest:
            chosen = self._fitting([counter, *rest], width)
            rest, page = rest[max(1, len(chosen) - 1) :], page + 1
        return self._spaced(chosen, width), page


def _spaced(shown: list[Shown], width: int) -> list[Shown]:
    """Shares out spare room: first between groups of columns, then between all."""
    groups = [GROUP_OF.get(each.column.stage, 0) for each in shown]
    starts = [index for index in range(1, len(shown)) if groups[index] != groups[index - 1]]
    gaps = [0] + [1] * (len(shown) - 1)
    spare = width - GUTTER - sum(gaps) - sum(each.width for each in shown)
    bits = [index for index, each in enumerate(shown) if each.column.stage in ("t", "y")]
    for widened in (starts, bits, range(1, len(shown)), starts):
        if spare >= len(widened):
            spare -= len(widened)
            gaps = [gap + (index in widened) for index, gap in enumerate(gaps)]
    return [each._replace(gap=gap) for each, gap in zip(shown, gaps, strict=False)]
