"""The one error that users see."""

import re
from collections.abc import Iterable


class InputError(Exception):
    """Bad input. The message names the cause, the place and the remedy.

    `option` is the flag that settles it, so that a dialog can point at its field. By default it is
    the flag that the message starts with.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        opening = re.match(r"--([\w-]+)", message)
        self.option = option or (opening[1] if opening else "")


class Refusal(InputError):
    """Work that cannot be judged with confidence. `remedy` is a line to copy."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message)
        self.remedy = remedy


class Ambiguity(InputError):
    """A file can be read in more than one way, and the user must choose. The app can ask."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing."""
    from difflib import get_close_matches

    if len(word) > 200:  # no name is that long, and comparing takes quadratic time
        return ""
    spellings = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), spellings)
    nearest.sort(key=lambda name: sorted(name) != sorted(word.casefold()))  # swapped letters first
    return f" Did you mean '{spellings[nearest[0]]}'?" if nearest else ""
