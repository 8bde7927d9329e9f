"""Asks for a step's number."""

from engine.errors import InputError
from engine.player import Player
from engine.settings import whole_number
from engine.state import NEVER, Until
from tui.screens.form import Field, Form


class GoTo(Form):
    WIDTH = 44

    def __init__(self, player: Player) -> None:
        self._player, run = player, player.run
        self._last = run.frontier.step if run.outcome else NEVER
        super().__init__(
            "Go to", [Field("step", unset=f"0 to {self._last}" if run.outcome else "a number")]
        )

    def key_hints(self) -> list[tuple[str, str]]:
        return [("Enter", "go"), ("Esc", "cancel")]

    def submit(self) -> None:
        if text := self.active.value.replace(",", "").strip():
            try:
                step = whole_number(text, 0, NEVER)
            except InputError:
                raise InputError("Type a whole number, from 0 up.") from None
            if step > self._last:
                raise InputError(f"The run ends at step {self._last}.")
            self._player.seek(Until(step))
        self.action_close()
