"""Edits the rows beside the plot, which shows how the run on them ends."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from engine.base.errors import InputError
from engine.base.numbers import brief, show
from engine.base.words import counted, printable
from engine.editing import Draft
from engine.learning.problem import Problem
from engine.learning.state import NEVER
from engine.picturing.choice import Choice
from engine.playback.events import Event, Moved
from engine.playback.player import Player
from engine.writing.results import csv_line
from engine.writing.saving import format_for, write_lines
from tui.dialogs.export import SaveDialog, Write
from tui.dialogs.form import FormField
from tui.drawing import styled
from tui.drawing.scenes import mark_of
from tui.drawing.styled import Line
from tui.screens.listener import Listener
from tui.screens.side_screen import SideScreen, side_keys
from tui.terminal.keys import Key, pair
from tui.widgets.explanation import fitted_ending
from tui.widgets.flags import LISTED_INPUTS
from tui.widgets.line_edit import LineEdit
from tui.widgets.plot import Focus, Plotter, subject_of

WORDS_HEIGHT = 3


class _SavePoints(SaveDialog):
    def __init__(self, draft: Draft, on_saved: Callable[[str], None]) -> None:
        super().__init__("Save as CSV", [FormField("path", value="points.csv")], on_saved)
        self._lines = [*map(csv_line, draft.table())]

    def writer(self) -> tuple[Write, bool]:
        format_for(self.path, ["csv"], "csv")
        return partial(write_lines, self._lines), False


class EditorScreen(SideScreen, Listener):
    KEYS = (
        pair("right", "left", "across", "Nudge the point across", ("Arrows", "nudge")),
        pair("up", "down", "up", "Nudge it up, down"),
        pair("j,tab", "k,shift+tab", "pick", "Next, previous row", ("j/k", "row")),
        Key("a", "add", "Add a row", ("a", "add")),
        Key("f,space", "flip", "Flip its class, or give it the next", ("f", "flip")),
        Key("x,delete", "delete", "Delete it"),
        Key("enter", "retype", "Type it anew"),
        pair("J", "K", "reorder", "Move it later, earlier"),
        pair("+,=", "-", "resize", "Larger, smaller nudges"),
        Key("u,ctrl+z", "undo", "Undo", ("u", "undo")),
        Key("s,ctrl+s", "save", "Save as CSV", ("s", "save")),
        *side_keys("Back to the run, with these rows"),
    )

    def __init__(
        self, problem: Problem, plotter: Plotter, on_change: Callable[[Problem, bool], None]
    ) -> None:
        """`on_change` gets each new problem, and whether its rows are safe in a file."""
        super().__init__()
        self.problem, self._plotter, self._on_change = problem, plotter, on_change
        self._draft = Draft(problem)
        self._typing: tuple[LineEdit, Callable[[str], None]] | None = None
        self._nudge_power, self._error = 0, ""
        self.player = Player(problem, NEVER)
        self._moved = self.player.position()
        plotter.aim(problem, [])

    def show(self, event: Event) -> None:
        if isinstance(event, Moved):
            self._moved = event
            self.redraw()

    def _edit(self, change: Callable[[], None]) -> bool:
        try:
            change()
            self._error = ""
        except InputError as error:
            self._error = str(error)
        if self._draft.problem is not self.problem:
            self.problem = self._draft.problem
            self._on_change(self.problem, not self._draft.is_changed)
            self.player.load(self.problem, NEVER)
            self._plotter.aim(self.problem, [], holds_view=True)
            self._moved = self.player.position()
        return not self._error

    # Keys

    def take_input(self, key: str, text: str) -> bool:
        if not self._typing and text and text[0] in "0123456789(":
            self._typing = LineEdit(), self._draft.add
        if not self._typing or key == "ctrl+c":
            return False
        edit, accept = self._typing
        if key == "escape" or (key == "enter" and self._edit(partial(accept, edit.value))):
            self._typing, self._error = None, ""
        edit.take(key, text)
        self.redraw()
        return True

    def action_add(self) -> None:
        self._typing = LineEdit(self._draft.as_typed()), self._draft.add

    def action_retype(self) -> None:
        self._typing = LineEdit(self._draft.as_typed()), self._draft.retype

    def action_pick(self, way: int) -> None:
        self._draft.cursor = (self._draft.cursor + way) % len(self._draft.points)

    def _nudge_size(self, column: int) -> Fraction:
        return self._draft.usual_nudge(column) * Fraction(10) ** self._nudge_power

    def _nudge(self, column: int, way: int) -> None:
        self._edit(partial(self._draft.nudge, column, way * self._nudge_size(column)))

    def action_across(self, way: int) -> None:
        self._nudge(0, way)

    def action_up(self, way: int) -> None:
        if self._draft.inputs[1:]:
            self._nudge(1, way)
        else:
            self.action_pick(-way)

    def action_resize(self, way: int) -> None:
        self._nudge_power = max(-3, min(self._nudge_power + way, 3))

    def action_flip(self) -> None:
        self._edit(self._draft.flip)

    def action_delete(self) -> None:
        self._edit(self._draft.delete)

    def action_reorder(self, way: int) -> None:
        self._edit(partial(self._draft.move, way))

    def action_undo(self) -> None:
        self._edit(self._draft.undo)

    async def action_save(self) -> None:
        def saved(path: str) -> None:
            self._on_change(self.problem, True)
            self.remark(f"Saved {printable(path)}")

        await self.app.push_screen(_SavePoints(self._draft, saved))

    # Drawing

    def body(self, width: int, height: int) -> list[Line]:
        draft, moved, middle = self._draft, self._moved, max(0, height - WORDS_HEIGHT - 2)
        rows = self._draw_rows(middle)
        split = min(max(26, *(styled.length(row) + 1 for row in rows[1:2])), width)
        nudges = dict.fromkeys(show(self._nudge_size(i)) for i in range(len(draft.inputs[:2])))
        rows[0] = styled.heading("rows", split, f"nudge {', '.join(nudges)}")
        subject = subject_of(moved, Choice())._replace(earlier=())
        focus = Focus(draft.cursor) if len(draft.points) == len(moved.wrong) else None
        size = width - split - 1, middle
        plot = self._plotter.draw(subject, focus, size) if size[0] >= 20 else []
        state = "edited" if draft.is_changed else "as opened"
        title = styled.line(
            (" edit ", styled.TITLE), f"  {counted(len(draft.points), 'row')}, {state}"
        )
        return [
            title,
            *styled.beside(rows, plot, split, middle),
            styled.heading("how the run ends", width, style=styled.PLAIN),
            *self._draw_outcome(width),
        ]

    def _draw_rows(self, height: int) -> list[Line]:
        draft = self._draft
        shown = styled.window(range(len(draft.points)), draft.cursor, height - 2)
        table = [["", *(styled.shorten(name, 8) for name in draft.inputs[:LISTED_INPUTS])]]
        for row in shown:
            table.append(
                [str(row + 1), *(brief(x, 7) for x in draft.points[row].x[:LISTED_INPUTS])]
            )
        header, *texts = styled.tabulate(table, 2)
        lines = [[], styled.line((f" {header}  {'class':12}", styled.BOLD))]
        for row, text in zip(shown, texts, strict=True):
            kind = draft.points[row].kind
            palette, drawn = self._plotter.palette, 0 if self.problem.wiring.has_values else kind
            mark = mark_of(drawn), palette.silent + palette.ink(drawn)
            label = " " + styled.shorten(draft.labels[kind], 10)
            lines.append(styled.line(styled.choice(text, row == draft.cursor), "  ", mark, label))
        return lines

    def _draw_outcome(self, width: int) -> list[Line]:
        if self._error:
            return styled.wrap((self._error, styled.BAD), width)
        if not self._moved.at_end:
            return [styled.line((" Training…", styled.DIM))]
        return fitted_ending(self._moved, width, WORDS_HEIGHT, with_keys=False)

    def footer(self, width: int) -> Line:
        if self._typing:
            return styled.prompt("inputs:class", self._typing[0].draw, "done", width)
        return super().footer(width)
