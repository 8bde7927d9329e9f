"""A named value that users type: a flag on the command line, and a field in a dialog."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engine.base.errors import InputError, suggestion
from engine.base.numbers import parse, plain, show
from engine.base.words import listed, quoted

SWITCH = ("off", "on")


class Option(NamedTuple):
    name: str
    help: str
    metavar: str = ""
    read: Callable[[str], object] = str
    choices: tuple[str, ...] = ()  # all the values that it takes
    unset: str = ""  # what no value means, where it may have none
    words: tuple[str, ...] = ()  # values to offer, where it takes others too

    @property
    def field(self) -> str:
        return self.name.replace("-", "_")

    def parse(self, text: str) -> Any:
        text = text.strip()
        try:
            if self.unset and text.lower() in ("", "none"):
                return None
            if text.lower() in self.words:
                return text.lower()
            if not self.choices:
                return self.read(text)
            chosen = one_of(text, self.choices)
            return chosen == "on" if self.choices == SWITCH else chosen
        except InputError as error:
            raise InputError(f"--{self.name}: {error}") from None

    def flag(self, text: str) -> list[str]:
        """The words that give it this value on the command line."""
        if self.choices == SWITCH:
            return [f"--{'' if text == 'on' else 'no-'}{self.name}"]
        return [f"--{self.name}", text or "none"]


def as_typed(value: Any) -> str:
    """The text that `Option.parse` reads as this value."""
    if isinstance(value, bool):
        return SWITCH[value]
    if isinstance(value, tuple) and value:
        return (";" if isinstance(value[0], tuple) else ",").join(map(as_typed, value))
    return value if isinstance(value, str) else "" if value in (None, ()) else show(value)


def whole_number(text: str, lowest: int, highest: int) -> int:
    value = parse(text)
    if value.denominator != 1 or not lowest <= value <= highest:
        raise InputError(f"{quoted(text)} is not a whole number from {lowest} to {highest:,}.")
    return int(value)


def whole_numbers(lowest: int, highest: int) -> Callable[[str], int]:
    return lambda text: whole_number(text, lowest, highest)


def one_of(text: str, choices: Sequence[str]) -> str:
    if text.lower() not in choices:
        known = listed(choices, conjunction="or")
        raise InputError(f"{quoted(text)} is not {known}.{suggestion(text, choices)}")
    return text.lower()


def items(text: str) -> list[str]:
    text = plain(text)
    return text.split(",") if "," in text else text.split()
