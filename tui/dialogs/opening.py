"""Picks a gate, generated data, typed rows or a file."""

import os
from collections.abc import Callable, Sequence
from itertools import islice

from engine.data.gates import GATES
from engine.data.generators import GENERATORS
from engine.learning.preparing import kind_of_test
from engine.learning.problem import Problem, adapted
from engine.learning.settings import Settings, as_flags
from engine.opening import load
from engine.reading.files import WORKBOOK_ENDINGS
from engine.reading.sources import is_built_in, origin_of
from tui.dialogs.columns import ColumnsDialog
from tui.dialogs.form import Form, FormField
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.terminal.keys import Key, pair

TABLES = (".csv", ".tsv", ".txt", ".dat", ".data", ".arff", ".libsvm", ".svm", *WORKBOOK_ENDINGS)
LISTED, LOOKED_AT = 16, 5000
BUILT_IN = GATES | {name: generator.about for name, generator in GENERATORS.items()}


def _files(typed: str) -> list[str]:
    """Tables and folders that start with what is typed."""
    folder, start = os.path.split(typed)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as listing:
            entries = [(each.is_dir(), each.name) for each in islice(listing, LOOKED_AT)]
    except (OSError, ValueError):
        return []
    paths = []
    for is_folder, name in sorted(entries):
        is_usual = not name.startswith(".") and (is_folder or name.lower().endswith(TABLES))
        if name.lower().startswith(start.lower()) and (start or is_usual):
            path = os.path.join(folder or ("." if is_built_in(name) else ""), name)
            paths.append(path + os.sep if is_folder else path)
    return paths


class OpenDialog(Form):
    WIDTH = 72
    KEYS = (*Form.KEYS[1:], pair("down", "up", "pick"), Key("tab", "complete"))

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        edited: Sequence[Problem],
        on_open: Callable[[Problem, str], None],
    ) -> None:
        hint = "a name, a path, 0110, or rows: 3,3:1 1,1:-1"
        super().__init__("Open", [FormField("data", unset=hint)])
        self._problem, self._settings, self._on_open = problem, settings, on_open
        self._edited = {each.source.origin.word: each.source for each in edited}
        self._known = BUILT_IN | dict.fromkeys(self._edited, "edited")
        self.changed(self.active)

    def key_hints(self) -> list[tuple[str, str]]:
        return [("Up/Down", "choose"), ("Tab", "complete"), ("Enter", "open"), ("Esc", "cancel")]

    def changed(self, field: FormField) -> None:
        known = (name for name in self._known if name.startswith(field.value.lower()))
        self._entries = [*known, *_files(field.value)]
        names = [name.lower() for name in self._entries]
        wanted = field.value.lower() or self._problem.source.origin.word
        self._chosen = names.index(wanted) if wanted in names else 0
        self._picked = False  # with the arrows

    def footer(self, width: int) -> list[Line]:
        rows = []
        for index in styled.window(range(len(self._entries)), self._chosen, LISTED):
            name = self._entries[index]
            entry = styled.choice(f" {styled.shorten(name, width - 12):10} ", index == self._chosen)
            rows.append(styled.line(" ", entry, (f" {self._known.get(name, '')}", styled.DIM)))
        return [[], *styled.padded(rows, LISTED)]

    def action_pick(self, way: int) -> None:
        self._chosen, self._picked = (self._chosen + way) % max(1, len(self._entries)), True
        self.redraw()

    def action_complete(self) -> None:
        if self._entries:
            self._retype(self._entries[self._chosen])

    def _retype(self, text: str) -> None:
        self.active.select()
        self.take_input("", text)

    def submit(self) -> None:
        word = self.active.value.strip()
        as_typed = is_built_in(word) or ":" in word or os.path.isfile(os.path.expanduser(word))
        if self._entries and (self._picked or not as_typed):
            word = self._entries[self._chosen]
        origin, was = origin_of(f"./{word}" if word == "-" else word), self._problem.source.origin
        settings = self._settings
        if origin.word != was.word:  # they were made for the old inputs
            settings = settings._replace(features=None)
        if kind_of_test(settings.test) == "rows":  # those belong to the old data
            settings = settings._replace(test=None)
        if origin.kind != "file":
            self._open(adapted(self._edited.get(word) or load(origin, {}), settings))
            self.action_close()
        elif os.path.isdir(origin.word):
            self._retype(os.path.join(word, ""))
        else:
            choices = dict(was.choices) if origin.word == was.word else {}
            self.app.switch_screen(ColumnsDialog(origin.word, choices, settings, self._open))

    def _open(self, problem: Problem) -> None:
        kept = " ".join(as_flags(problem.settings))
        self._on_open(problem, f"Settings kept (s changes them): {kept}" if kept else "")
