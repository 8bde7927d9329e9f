"""Values as JSON, and rows as aligned text or CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from unicodedata import category, east_asian_width

from engine.base.numbers import show
from engine.base.words import printable

ALIGNED_TOGETHER = 20_000  # cells


class Verbatim(str):
    """Text that is JSON already."""


def json_text(value: object) -> str:
    """Like `json.dumps`, which cannot write an exact number with every digit."""
    if type(value) in (int, Verbatim):
        return str(value)
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, float | Fraction | Decimal):
        return show(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}": {json_text(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(json_text, value))}]"
    import json

    return json.dumps(value)


def aligned(names: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Our own ASCII cells, right-aligned. It streams, so the header returns if a column grows."""
    rows, widths = iter(rows), [-1] * len(names)
    while batch := list(islice(rows, 1 + ALIGNED_TOGETHER // len(names))):
        needed = [max(map(len, cells)) for cells in zip(names, *batch, strict=True)]
        if any(map(int.__gt__, needed, widths)):
            widths = list(map(max, needed, widths))
            template = "  ".join(f"%{width}s" for width in widths)
            yield (template % tuple(names)).rstrip()
        yield from ((template % tuple(row)).rstrip() for row in batch)


def width_of(text: str) -> int:
    """In a terminal's cells, for users' own text."""
    visible = (c for c in text if category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in visible)


def columns_of_text(rows: Sequence[Sequence[str]], left: Iterable[int] = (0,)) -> list[str]:
    """A small table of any text. The columns named in `left` are aligned left."""
    rows, left = [[*map(printable, row)] for row in rows], set(left)
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - width_of(cell))
        return cell + padding if index in left else padding + cell

    return ["  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows]


def csv_line(cells: Iterable[str]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def safe(cell: str) -> str:
        cell = printable(cell)
        if re.match(r"\s*[-+=@]", cell) and not re.fullmatch(r"[-+]([\d.]+(e[-+]?\d+)?)?", cell):
            cell = f"'{cell}"
        return '"' + cell.replace('"', '""') + '"' if re.search('[",;]', cell) else cell

    return ",".join(map(safe, cells))


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]()<>#+!|~&$^=@:.]", r"\\\g<0>", printable(text))


def markdown_table(names: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield f"| {' | '.join(names)} |"
    yield "|" + "---:|" * len(names)
    yield from (f"| {' | '.join(row)} |" for row in rows)
