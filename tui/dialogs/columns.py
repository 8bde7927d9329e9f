"""Chooses a file's columns and classes, and shows what they would give."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.jobs import in_background
from engine.base.words import listed, printable
from engine.data.dataset import Origin
from engine.learning.problem import Problem, adapted
from engine.learning.settings import Settings
from engine.opening import with_test_rows
from engine.reading.labels import EVERY, REST, classes_in, join_list, split_list
from engine.reading.loading import from_table, open_table
from engine.reading.roles import Roles
from engine.reading.sources import FILE_OPTIONS, READS_AGAIN, Purpose, file_choices
from engine.reading.table import TextColumn, TextTable
from tui.dialogs.form import Form, FormField
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.terminal.base import start_job

OFFERED_CLASSES = 50
REMEDIES = {
    "target": "Choose the target with Left/Right.",
    "classes": "Choose two classes, or all, with Left/Right.",
    "skip-incomplete": "Turn skip-incomplete on to leave such rows out.",
}


class _Attempt(NamedTuple):
    choices: dict[str, str]
    table: TextTable | None = None
    targets: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    result: Problem | InputError | None = None


def _for_a_form(error: object) -> str:
    """The message, with a remedy in keys in place of one in flags."""
    if isinstance(error, InputError) and error.option in REMEDIES:
        cause = re.split(r"(?<=[.?]) (?=[A-Z])", str(error))[0]
        return f"{cause} {REMEDIES[error.option]}"
    return str(error)


def _words_for(table: TextTable) -> tuple[str, ...]:
    """What --target would take for each column."""
    uses = Counter(column.name for column in table.columns)
    unique = {name for name, count in uses.items() if name and count == 1}
    return tuple(c.heading if c.name in unique else str(c.index + 1) for c in table.filled)


def _described(column: TextColumn) -> str:
    """Its number, and its name or else its first cell."""
    return f"{column.index + 1} {column.heading or f'({column.sample[0][:40]})'}"


def _try(path: str, choices: dict[str, str], settings: Settings, last: _Attempt) -> _Attempt:
    attempt, origin = _Attempt(choices), Origin("file", path, tuple(choices.items()))
    try:
        same = all(choices.get(name) == last.choices.get(name) for name in READS_AGAIN)
        table = last.table if same and last.table else open_table(origin)
        attempt = _Attempt(choices, table, _words_for(table))
        with suppress(InputError):
            classes = classes_in(Roles(table, choices).target())
            attempt = attempt._replace(classes=tuple(classes.values()))
        data = from_table(table, origin, Purpose(settings.fixed, takes_values=settings.is_smooth))
        return attempt._replace(result=adapted(with_test_rows(data, settings), settings))
    except InputError as error:
        return attempt._replace(result=error)


class ColumnsDialog(Form):
    VALUE_WIDTH = 19
    ENTER_DOES = "open"

    def __init__(
        self,
        path: str,
        choices: Mapping[str, str],
        settings: Settings,
        on_open: Callable[[Problem], None],
    ) -> None:
        names = split_list(wanted := choices.get("classes", ""))
        low, high = names if len(names) == 2 else (wanted, "")
        fields = [FormField.of(option, choices.get(option.name, "")) for option in FILE_OPTIONS]
        about_low = "Should not fire; or take all classes."
        fields[2:3] = [
            FormField("low class", about_low, low, ("",), "automatic"),
            FormField("high class", "Should fire.", high, ("",), "automatic"),
        ]
        super().__init__(f"Open {printable(os.path.basename(path))}", fields)
        self._path, self._settings, self._on_open = path, settings, on_open
        self._attempt = _Attempt({})
        self._working = self._accepted = False

    def _choices(self) -> dict[str, str]:
        pair = [self.fields[name].value for name in ("low class", "high class")]
        return file_choices({**self.values, "classes": join_list(pair) if pair[1] else pair[0]})

    def on_mount(self) -> None:
        self._retry()

    def changed(self, field: FormField) -> None:
        low, high = self.fields["low class"], self.fields["high class"]
        if field.name == "target":
            low.value = high.value = ""
        elif field is low and low.value == EVERY:
            high.value = ""
        elif field is low and high.value in ("", low.value):  # so that the pair is always whole
            high.value = next((name for name in self._attempt.classes if name != low.value), "")
        elif field is high and low.value not in (*self._attempt.classes, REST):
            low.value = next((name for name in self._attempt.classes if name != high.value), "")
        self._offer_classes()
        self._accepted = False
        self._retry()

    def _retry(self) -> None:
        """While the file itself is being read, a change waits; it would only have to read again."""
        if not self._working or self._attempt.table:
            self._working = True
            start_job(self, self._catch_up, exclusive=True)

    async def _catch_up(self) -> None:
        """Read in the background until the result is for the fields as they stand."""
        first = self._attempt.result is None
        while self._attempt.result is None or self._attempt.choices != self._choices():
            attempt = partial(_try, self._path, self._choices(), self._settings, self._attempt)
            self._attempt = await in_background(attempt)
        self._working = False
        self.fields["target"].choices = ("", *self._attempt.targets)
        self._offer_classes()
        if first or self._accepted:
            self._point_at(self._attempt.result)
        if self._accepted:
            self.action_submit()
        self.redraw()

    def _offer_classes(self) -> None:
        low, high = self.fields["low class"], self.fields["high class"]
        classes = self._attempt.classes[:OFFERED_CLASSES]
        low.choices = (*classes, REST, EVERY) if classes[2:] else classes or ("",)
        high.choices = [name for name in classes if name != low.value] or [""]

    def _point_at(self, result: object) -> None:
        if isinstance(result, InputError):
            name = result.option.replace("classes", "low class")
            self.active = self.fields.get(name, self.active)

    def submit(self) -> None:
        self._accepted, result = self._working, self._attempt.result
        if self._working:
            return
        self._point_at(result)
        if isinstance(result, Problem):
            self._on_open(result)
            self.action_close()

    def footer(self, width: int) -> list[Line]:
        table, result = self._attempt.table, self._attempt.result
        columns = []
        if table:
            names = [styled.unbroken(_described(column)) for column in table.filled]
            columns = styled.wrap(styled.line(("Columns: ", styled.BOLD), listed(names, 12)), width)
        if self._working:
            outlook = styled.line(("Reading…", styled.DIM))
        elif isinstance(result, Problem):
            outlook = styled.line((" ".join(result.source.notes), styled.GOOD))
        else:
            outlook = styled.line((_for_a_form(result), styled.BAD))
        return styled.padded([[], *columns[:3], [], *styled.wrap(outlook, width)], 9)
