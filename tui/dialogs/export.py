"""Dialogs that write a file: the trace, a figure of the run, or the screen."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import IO, Any

from engine.base.errors import InputError
from engine.base.inputs import refuse_input
from engine.base.options import SWITCH
from engine.base.words import printable
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.state import AT, Until
from engine.picturing.choice import Choice, read_choice
from engine.writing.pictures import PICTURES, Captions
from engine.writing.saving import ending_for, format_for, replacing, write_lines
from engine.writing.traces import FORMATS, Trace, losses, read_steps, trace_lines
from tui.dialogs.form import Form, FormField
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.terminal.base import TerminalApp

Write = Callable[[IO[Any]], None]


class SaveDialog(Form):
    """Its field `path` is never an input, and another file is replaced only after asking."""

    ENTER_DOES = "save"

    def __init__(
        self, title: str, fields: Sequence[FormField], on_saved: Callable[[str], None]
    ) -> None:
        super().__init__(title, fields)
        self._on_saved, self._asking = on_saved, False
        self.progress = ""  # written by the saving thread

    def writer(self) -> tuple[Write, bool]:
        """What writes the file in another thread, and whether in bytes. May raise InputError."""
        raise NotImplementedError

    @property
    def path(self) -> str:
        return os.path.abspath(os.path.expanduser(self.fields["path"].value.strip()))

    def key_hints(self) -> list[tuple[str, str]]:
        if self._asking:
            return [("y", "overwrite"), ("n", "keep it"), ("Esc", "cancel")]
        return super().key_hints()

    def footer(self, width: int) -> list[Line]:
        path = (printable(self.path), styled.BOLD)
        if self._asking:
            said = styled.line(path, (" exists. Overwrite it? y/n", styled.BAD))
        elif self.is_busy:
            said = styled.line("Saving ", path, (f" {self.progress or '…'}", styled.NOTE))
        else:
            said = styled.line("Saves to ", path)
        return [[], *styled.wrap(said, width)]

    def take_input(self, key: str, text: str) -> bool:
        if not self._asking or key in ("escape", "ctrl+c"):
            return super().take_input(key, text)
        self._asking = key == "enter"
        if text.lower() == "y":
            self._start()
        self.redraw()
        return True

    def submit(self) -> None:
        self.writer()
        refuse_input(self.path)
        if os.path.isdir(self.path):
            raise InputError("That is a folder; add a file name.", "path")
        self._asking = os.path.lexists(self.path)
        if not self._asking:
            self._start()

    def _start(self) -> None:
        self.progress = ""
        self.finish_later(partial(self._save, self.path, *self.writer()), self._on_saved)

    def _save(self, path: str, write: Write, binary: bool) -> str:
        with replacing(path, binary) as file:
            write(file)
        return path


SCREENS = {"screen text": ".txt", "screen svg": ".svg"}
FIGURES = {"figure png": ".png", "figure pdf": ".pdf", "figure svg": ".svg", "animation": ".gif"}
SUFFIXES = {name: ending_for(name) for name in FORMATS} | SCREENS | FIGURES
FOR_TRACES = ("steps", "corrections", "after")
FOR_FIGURES = ("as far as", "show", "hide", "title")


class ExportDialog(SaveDialog):
    def __init__(
        self,
        app: TerminalApp,
        remark: Callable[[str], None],
        problem: Problem,
        fork: Callable[[], Run] | None = None,
        step: int = 0,
    ) -> None:
        """Captures the screen as it is now. Without a way to fork a run, only that is offered."""
        self._screens = {"screen text": app.screen_text(), "screen svg": app.screen_svg()}
        self._fork = fork
        fields = [
            FormField("format", "Text, or a picture.", "screen svg", tuple(SCREENS)),
            FormField("path", value="screen.svg"),
        ]
        if fork:
            stem = re.sub(r"\W+", "-", os.path.splitext(problem.data.name)[0].lower()).strip("-")
            fields = [
                FormField("format", "The trace, the screen, or a figure.", "csv", tuple(SUFFIXES)),
                FormField("path", value=f"{stem}-trace.csv"),
                FormField("steps", "Only these, as in 5:12.", unset="all"),
                FormField("corrections", "Only the steps that are mistakes.", "off", SWITCH),
                FormField("after", "Weights after each update, not before.", "off", SWITCH),
                FormField("as far as", f"A step; you are at {step:,}.", unset="the end"),
                FormField("show", "Layers to add, such as margin or curve.", unset="the usual"),
                FormField("hide", "Layers to leave out, such as history.", unset="none"),
                FormField("title", "Your own words.", unset="how the run stands"),
            ]

        def on_saved(path: str) -> None:
            lost = losses(problem, self.fields["format"].value)
            remark(f"Saved, but {lost}" if lost else f"Saved {printable(path)}")

        super().__init__("Export", fields, on_saved)

    def shown_fields(self) -> list[FormField]:
        style = self.fields["format"].value
        extra = FOR_TRACES if style in FORMATS else FOR_FIGURES if style in FIGURES else ()
        return [field for name, field in self.fields.items() if name in ("format", "path", *extra)]

    def changed(self, field: FormField) -> None:
        path, style = self.fields["path"], self.fields["format"]
        stem, suffix = os.path.splitext(path.value)
        if field is style and suffix.lower() in SUFFIXES.values():
            path.select(stem + SUFFIXES[style.value])
        elif field is path and suffix.lower() != SUFFIXES[style.value]:
            fitting = [name for name in style.choices if SUFFIXES[name] == suffix.lower()]
            if fitting:  # .svg is both a figure and the screen
                style.value = fitting[-1] if style.value in FIGURES else fitting[0]

    def writer(self) -> tuple[Write, bool]:
        style = self.fields["format"].value
        if self._fork is None or style in SCREENS:
            format_for(self.path, ["table", "svg"])
            return partial(write_lines, self._screens[style]), False
        run, values = self._fork(), self.values  # the screen goes on using the original
        if style in FIGURES:
            kind = format_for(self.path, PICTURES, FIGURES[style][1:])
            step = AT._replace(name="as far as").parse(values["as far as"] or "end")
            (choice := read_choice(values["show"], values["hide"])).check(run.problem)
            captions = Captions(values["title"] or None)
            return partial(self._draw, run, step, kind, choice, captions), True
        format_for(self.path, [*FORMATS], style)
        part = *read_steps(values["steps"]), values["corrections"] == "on", values["after"] == "on"
        return partial(self._write, Trace(run, *part, self._scan), style), False

    def _scan(self, run: Run, until: Until) -> None:
        def report() -> None:
            self.progress = f"scanning, {run.progress(until):.0%}"

        run.scan_to(until, report)

    def _write(self, trace: Trace, style: str, file: IO[str]) -> None:
        def report(count: int) -> None:
            self.progress = f"{count:,} lines"

        write_lines(trace_lines(trace, style), file, report)

    def _draw(
        self, run: Run, step: int, kind: str, choice: Choice, captions: Captions, file: IO[bytes]
    ) -> None:
        from engine.writing.figures import save_run

        self._scan(run, Until(step))
        self.progress = "drawing"
        save_run(run, step, kind, file, choice, captions)
