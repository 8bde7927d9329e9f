"""One kind of table for keys, from which bindings, footers and help are all made."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.binding import Binding, BindingType

SPELLINGS = {"pagedown": "PgDn", "pageup": "PgUp", "escape": "Esc"}


def _spelled(key: str) -> str:
    return SPELLINGS.get(key, key.title() if key[1:] else key)


class Key(NamedTuple):
    keys: str  # characters, or Textual's names, with commas between
    action: str
    help: str = ""  # keys without help are too obvious to list
    hint: tuple[str, str] | None = None  # for the footer
    opposite: tuple[str, str] | None = None  # the keys and the action that go the other way

    @property
    def names(self) -> list[list[str]]:
        """As they are written, for this way and for the opposite one."""
        ways = [self.keys, self.opposite[0]] if self.opposite else [self.keys]
        return [[*map(_spelled, way.split(","))] for way in ways]

    @property
    def spelled(self) -> str:
        return " ".join(names[0] for names in self.names)


def pair(
    keys: str, opposite: str, action: str, help: str = "", hint: tuple[str, str] | None = None
) -> Key:
    """Keys that call the action with 1, and others that call it with -1."""
    return Key(keys, f"{action}(1)", help, hint, (opposite, f"{action}(-1)"))


def bindings(keys: Iterable[Key]) -> list[BindingType]:
    # With priority, an action has run before the next key is looked at, so type-ahead is safe.
    ways = (way for key in keys for way in (key[:2], key.opposite) if way)
    return [Binding(names, action, priority=True) for names, action in ways]


def hints(keys: Iterable[Key]) -> list[tuple[str, str]]:
    return [key.hint for key in keys if key.hint]


HELP = Key("?,f1", "help", "This help", ("?", "help"))
QUIT = Key("q,ctrl+c", "app.quit", "Quit", ("q", "quit"))
