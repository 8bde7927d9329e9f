"""A keyboard-only form. An error appears beside its field, and nothing else changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from engine.base.errors import InputError
from engine.base.jobs import in_background
from engine.base.options import Option
from tui.dialogs.dialog import Dialog
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.terminal.base import start_job
from tui.terminal.keys import Key, pair
from tui.widgets.line_edit import LineEdit

T = TypeVar("T")


@dataclass(eq=False)
class FormField(LineEdit):
    """Text, or one of some choices. `words` are offered for a field that takes other text too."""

    name: str
    help: str = ""
    value: str = ""
    choices: Sequence[str] = ()
    unset: str = ""  # what an empty value means
    words: Sequence[str] = ()

    @classmethod
    def of(cls, option: Option, value: str) -> "FormField":
        choices = ("", *option.choices) if option.unset and option.choices else option.choices
        words = ("", *option.words) if option.unset and option.words else option.words
        value = value or next(iter(choices), "")
        return cls(option.name, option.help, value, choices, option.unset, words)

    @property
    def _offered(self) -> Sequence[str]:
        return self.choices or (self.words if self.value in self.words and self.is_selected else ())

    def take(self, key: str, text: str) -> bool:
        offered = self._offered
        place = offered.index(self.value) if self.value in offered else -1
        if offered and (key in ("left", "right") or (self.choices and text == " ")):
            self.select(offered[(max(place, 0) - 1 if key == "left" else place + 1) % len(offered)])
        elif not self.choices:
            return super().take(key, text)
        elif text:  # a letter picks the next choice that starts with it
            ahead = (*offered[place + 1 :], *offered[: place + 1])
            self.select(next((c for c in ahead if c.lower().startswith(text.lower())), self.value))
        return bool(text) or key in ("left", "right")

    def draw_in(self, width: int, active: bool) -> Line:
        text, style = (self.value, styled.PLAIN) if self.value else (self.unset, styled.DIM)
        if not active:
            return styled.line(" ", (styled.shorten(text, width - 1), style))
        if self._offered:
            shown = (styled.shorten(text, width - 2), styled.CURSOR)
            return styled.line(("‹", styled.KEY), shown, ("›", styled.KEY))
        return styled.line(" ", self.draw(width - 1, self.unset))


class Form(Dialog):
    VALUE_WIDTH = 17
    ENTER_DOES = "apply"
    KEYS: Sequence[Key] = (
        pair("down,tab", "up,shift+tab", "pick"),
        Key("enter", "submit"),
        Key("escape", "close"),
    )

    def __init__(self, title: str, fields: Sequence[FormField]) -> None:
        super().__init__(title)
        self.fields = {field.name: field for field in fields}
        self.active = fields[0]
        self.error: InputError | None = None
        self.is_busy = False

    @property
    def values(self) -> dict[str, str]:
        return {name: field.value for name, field in self.fields.items()}

    def shown_fields(self) -> list[FormField]:
        return list(self.fields.values())

    def key_hints(self) -> list[tuple[str, str]]:
        fields = self.shown_fields()
        hints = [("Up/Down", "field")] if fields[1:] else []
        hints += [("Left/Right", "choose")] if any(field.choices for field in fields) else []
        return [*hints, ("Enter", self.ENTER_DOES), ("Esc", "cancel")]

    def changed(self, field: FormField) -> None:
        """A field has a new value."""

    def submit(self) -> None:
        """Act on the values, or raise InputError."""
        raise NotImplementedError

    def footer(self, width: int) -> list[Line]:
        return []

    def refuse(self, error: InputError) -> None:
        """Show the error, and go to its field."""
        self.error, self.active = error, self.fields.get(error.option, self.active)
        self.active.select()

    def finish_later(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """Do slow work as a job, and close when it is done. Closing sooner cancels it."""

        async def job() -> None:
            ticker = self.set_interval(0.2, self.redraw)
            try:
                then(await in_background(work))
                self.action_close()
            except InputError as error:
                self.refuse(error)
            finally:
                ticker.stop()
                self.is_busy = False
            self.redraw()

        self.is_busy = True
        start_job(self, job)

    def draw_field(self, field: FormField, label_width: int, value_width: int) -> Line:
        active = field is self.active
        name = f"{'>' if active else ' '}{field.name:{label_width - 1}}"
        value = styled.fit(field.draw_in(value_width, active), value_width)
        return styled.line((name, styled.BOLD if active else styled.PLAIN), value)

    def problem_with(self, field: FormField) -> Line:
        if self.error and field is self.fields.get(self.error.option, self.active):
            return styled.line((str(self.error).removeprefix(f"--{field.name}: "), styled.BAD))
        return []

    def content(self, width: int, room: int) -> list[Line]:
        label, focus = max(map(len, self.fields)) + 2, 0
        lines: list[Line] = []
        for field in self.shown_fields():
            size = min(self.VALUE_WIDTH if field.help else width, width - label)
            look = styled.PLAIN if field is self.active else styled.DIM
            focus = len(lines) if field is self.active else focus
            lines.append(self.draw_field(field, label, size) + styled.line(" ", (field.help, look)))
            if problem := self.problem_with(field):
                lines += styled.wrap(problem, width, " " * min(label + 1, width // 3))
        return list(styled.window(lines + self.footer(width), focus, room))

    def take_input(self, key: str, text: str) -> bool:
        if self.is_busy:
            return key not in ("escape", "ctrl+c")
        field, before = self.active, self.active.value
        if not field.take(key, text):
            return False
        if field.value != before:
            self.error = None
            self.changed(field)
        self.redraw()
        return True

    def action_pick(self, way: int) -> None:
        fields = self.shown_fields()
        self.active = fields[(fields.index(self.active) + way) % len(fields)]
        self.active.select()
        self.redraw()

    def action_submit(self) -> None:
        try:
            self.submit()
        except InputError as error:
            self.refuse(error)
        self.redraw()


class Question(Form):
    """A few values, which `accept` takes or refuses."""

    WIDTH = 72

    def __init__(
        self, title: str, fields: list[FormField], accept: Callable[[dict[str, str]], None]
    ) -> None:
        super().__init__(title, fields)
        self._accept = accept

    def submit(self) -> None:
        self._accept(self.values)
        self.action_close()
