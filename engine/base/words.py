"""Small pieces of English, and the one place where users' text is made safe to show."""

import re
import shlex
import sys
from collections.abc import Container, Sequence
from itertools import chain, count

# Control characters, the marks that reverse text, bytes that were not text, and what XML forbids.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """The text without anything that a terminal would obey."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, " ", text)


def quoted(text: str) -> str:
    return f"'{printable(text if len(text) <= 40 else text[:37] + '...')}'"


def shell_words(*words: str) -> str:
    """Quoted for this system's shell. cmd.exe knows only double quotes."""

    def for_windows(word: str) -> str:
        if re.fullmatch(r"[\w+=:./\\-]+", word):
            return word
        return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'

    return printable(" ".join(map(for_windows if sys.platform == "win32" else shlex.quote, words)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[object], most: int = 8, conjunction: str = "and") -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    names = [str(item) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most:,} more")
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else "".join(names)


def on_lines(lines: Sequence[int]) -> str:
    return f"{'lines' if lines[1:] else 'line'} {listed(lines, 4)}"


def unused(stem: str, taken: Container[str]) -> str:
    """The name itself, or else `name-2` and so on. `taken` holds names in lower case."""
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)


def share(part: int, whole: int) -> str:
    return f"{100 * part / whole:.3g}%"


def class_title(name: str) -> str:
    """A bare number would be taken for a count."""
    return f"class {name}" if name.lstrip("+-")[:1].isdigit() else name
