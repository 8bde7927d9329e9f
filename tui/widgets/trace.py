"""The trace: a DataTable that holds one page of steps, however long the run."""

from typing import Self

from rich.style import Style
from textual.coordinate import Coordinate
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import DataTable

from engine.learning.step import Step
from engine.playback.events import Moved
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.widgets.panel import strips
from tui.widgets.trace_columns import Shown, TraceColumns

HEAD_LINES = 2  # the panel's title and the columns' titles


class TraceTable(DataTable[str], can_focus=False):
    """The view moves in jumps, since scrolling by a line would send every row again.

    It has a fixed set of rows whose cells are rewritten, and it draws its own lines: adding rows
    and the stock rendering each cost more than a whole key press may.
    """

    _is_filling = False

    def __init__(self) -> None:
        super().__init__(cursor_type="row")
        self.hint = styled.line("Press ", ("j", styled.KEY), " to take the first step")
        self._moved: Moved | None = None
        self._top = self._room = 1  # the page's first step, and how many rows it was laid out for
        self._steps: list[Step] = []
        self._layout: TraceColumns | None = None
        self._shown: list[Shown] = []
        self._scroll: int | None = None  # None if every column fits
        self._has_scrolled = False  # until then, each page chooses where to start
        self._filled = 0  # rows that hold a step which has been seen
        self._lines: dict[tuple[int, bool], Line] = {}

    @property
    def page_size(self) -> int:
        return max(1, self.size.height - HEAD_LINES)

    def show(self, moved: Moved) -> None:
        before, self._moved = self._moved, moved
        cursor = max(1, moved.state.step)
        if before is None or before.problem is not moved.problem:
            self._has_scrolled = False
            self._turn_to(moved, self._top_for(moved, 0))
        elif not self._top <= cursor < self._top + len(self._steps):
            self._turn_to(moved, self._top_for(moved, cursor - before.state.step))
        self._fill(moved)

    def on_resize(self) -> None:
        if moved := self._moved:
            self._turn_to(moved, self._top_for(moved, 0))
            self._fill(moved)

    def scroll_columns(self, count: int) -> None:
        if self._scroll is not None and self._moved:
            self._scroll, self._has_scrolled = self._scroll + count, True
            self._arrange()
            self._fill(self._moved)

    def _top_for(self, moved: Moved, move: int) -> int:
        """Leaves most of the page for the way that the cursor is going."""
        size, cursor = self.page_size, moved.state.step
        if move in (1, -1):
            return cursor - (size // 3 if move > 0 else size - 1 - size // 3)
        return min(cursor - size // 2, moved.furthest - size + 1)

    def _turn_to(self, moved: Moved, top: int) -> None:
        self._room = self.page_size
        self._steps = moved.page(top, self._room)
        self._top = self._steps[0].number if self._steps else 1
        self._layout = TraceColumns(moved.problem, self._steps)
        self._arrange()

    def _arrange(self) -> None:
        if self._layout:
            wanted = self._scroll if self._has_scrolled else None
            self._shown, self._scroll = self._layout.arrange(self.size.width, wanted)
        titles = [each.title for each in self._shown]
        if titles != [c.label.plain for c in self.ordered_columns] or self.row_count != self._room:
            self.clear(columns=True).add_columns(*titles)
            self.add_rows([[""] * len(titles)] * self._room)
        self._filled, self._lines = -1, {}

    def _fill(self, moved: Moved) -> None:
        seen = max(0, min(len(self._steps), moved.furthest - self._top + 1))
        self._is_filling = True
        for row in range(self.row_count) if self._filled < 0 else range(self._filled, seen):
            for column, old in enumerate(self.get_row_at(row)):
                if (text := self._shown[column].cells[row] if row < seen else "") != old:
                    self.update_cell_at(Coordinate(row, column), text)
        self._filled, self._is_filling = seen, False
        cursor = Coordinate(max(0, moved.state.step - self._top), 0)
        self.set_reactive(DataTable.cursor_coordinate, cursor)  # without the watcher's scrolling
        self.refresh()

    def refresh(self, *regions: Region, **how: bool) -> Self:
        """Once for a page, where the table would ask once for each cell."""
        return self if self._is_filling else super().refresh(*regions, **how)

    def render_lines(self, crop: Region) -> list[Strip]:
        width, moved = self.size.width, self._moved
        aside = "weights before each step" if self._scroll is None else "h/l: more columns"
        titles = [(each.padded(each.title), styled.BOLD) for each in self._shown]
        lines = [styled.heading("trace", width, aside), styled.line("  ", *titles)]
        for row in range(self._filled):
            key = row, row == self.cursor_row and bool(moved and moved.state.step)
            if key not in self._lines:
                self._lines[key] = self._draw_row(*key)
            lines.append(self._lines[key])
        if not self._filled:
            lines += styled.centred([self.hint], width, self.page_size)
        return strips(lines, width, crop)

    def _draw_row(self, row: int, is_cursor: bool) -> Line:
        step, texts = self._steps[row], [*map(Shown.padded, self._shown, self.get_row_at(row))]
        mark = "!" if step.is_correction else " "
        if is_cursor:
            return styled.line((f">{mark}{''.join(texts)}".ljust(self.size.width), styled.CURSOR))
        styles = (_style(each.column.stage, step) for each in self._shown)
        cells = styled.line(*zip(texts, styles, strict=True))
        cells = styled.restyled(cells, styled.UNDERLINE) if step.ends_epoch else cells
        return styled.line((f" {mark}", styled.BAD), cells)


def _style(stage: str, step: Step) -> Style:
    if step.is_correction and stage in ("y", "dw") and not step.problem.settings.is_smooth:
        return styled.MISTAKE
    if stage == "epoch" and step.after.taken == 1:
        return styled.BOLD
    return styled.DIM if stage == "dw" and not any(step.values["e"]) else styled.PLAIN
