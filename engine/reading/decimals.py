"""Numbers as people save them: with points or commas, exponents and grouped thousands.

Columns come as one string with a cell on each line, so that a regular expression can judge a
million cells in one pass.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from engine.base.arrays import np
from engine.base.errors import Ambiguity, InputError
from engine.base.numbers import parse_scaled, plain
from engine.base.words import quoted

INT64_DIGITS = 18
_SWAP_MARKS = str.maketrans(",.", ".,")
_PLAIN_LINES = rb"(?:[-+]?+(?:[0-9]++\.?+|\.[0-9])[0-9]*+\n)*+"
TRUTH = {"false": "0", "no": "0", "true": "1", "yes": "1"}


def _number(point: str, group: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d*)"
    return rf"[+-]?(?=[{point}]?\d){whole}(?:[{point}]\d*)?(?:[eE][+-]?\d+)?"


WRITTEN_WITH = {"point": _number(".", ","), "comma": _number(",", ".")}
_EITHER = "|".join(WRITTEN_WITH.values())


@lru_cache(maxsize=4096)
def looks_numeric(cell: str) -> bool:
    return bool(re.fullmatch(_EITHER, plain(cell).strip(), re.ASCII))


def decimal_mark(columns: Sequence[str], delimiter: str, place: Callable[[int, str], str]) -> str:
    """Point or comma, as the cells themselves show. `place` locates a cell of the nth column."""

    def first(pattern: str) -> str | None:
        for index, text in enumerate(columns):
            if found := re.search(f"^{pattern}$", text, re.ASCII | re.MULTILINE):
                return f"{quoted(found[0])} ({place(index, found[0])})"
        return None

    usual = "comma" if delimiter == ";" else "point"
    unusual_mark = "." if usual == "comma" else ","
    if not any(unusual_mark in text for text in columns):
        return usual
    point, comma = WRITTEN_WITH.values()
    only_point, only_comma = first(f"(?!{comma}$){point}"), first(f"(?!{point}$){comma}")
    if only_point and only_comma:
        raise InputError(
            f"{only_point} has a decimal point, but {only_comma} has a comma. Use one of the two "
            "throughout, and name it with --decimal if both marks appear.",
            "decimal",
        )
    if only_point or only_comma:
        return "point" if only_point else "comma"
    if doubtful := first(rf"(?=.*[{unusual_mark}]){point}"):
        raise Ambiguity(
            f"{doubtful} may be a decimal or thousands. Settle it with --decimal point or "
            "--decimal comma.",
            "decimal",
        )
    return usual


def with_point(cell: str, mark: str) -> str:
    """A number written with this decimal mark, as `parse` takes it. True and yes are 1."""
    if not re.fullmatch(WRITTEN_WITH[mark], cell, re.ASCII):
        if cell.lower() in TRUTH:
            return TRUTH[cell.lower()]
        kind = f"a number with a decimal {mark}" if looks_numeric(cell) else "a number"
        raise InputError(f"{quoted(cell)} is not {kind}; correct it.")
    if mark == "comma":
        cell = cell.replace(".", "").replace(",", ".")
    return re.sub("[, ']", "", cell)


def scaled_column(text: str, mark: str, is_large: bool) -> tuple[list[int], int]:
    """A column's cells as whole numbers, and the decimal places that they stand for.

    Raises ValueError, with the cell and the reason, at the first that is no number. `is_large` is
    whether its table is worth importing NumPy for.
    """
    with_points = text if mark == "point" else text.translate(_SWAP_MARKS)
    if is_large and (quick := _short_decimals(with_points)):
        return quick
    cells = text.split("\n")
    numbers = {}
    for cell in dict.fromkeys(cells):
        try:
            numbers[cell] = parse_scaled(with_point(cell, mark))
        except InputError as error:
            raise ValueError(cell, str(error)) from None
    places = max(own for _, own in numbers.values())
    scaled = {cell: digits * 10 ** (places - own) for cell, (digits, own) in numbers.items()}
    return [scaled[cell] for cell in cells], places


def _short_decimals(text: str) -> tuple[list[int], int] | None:
    """The usual column, ten times as fast: plain decimals whose digits fit a machine integer."""
    if not re.fullmatch(_PLAIN_LINES, content := f"{text}\n".encode()):
        return None
    codes = np.frombuffer(content, np.uint8)
    ends, points = np.flatnonzero(codes == ord("\n")), np.flatnonzero(codes == ord("."))
    decimals, with_points = np.zeros_like(ends), ends.searchsorted(points)
    decimals[with_points] = ends[with_points] - points - 1
    places = int(decimals.max())
    if (np.diff(ends, prepend=0) - decimals).max() + places > INT64_DIGITS:
        return None
    wholes = np.fromstring(content.replace(b".", b""), np.int64, sep="\n")
    wholes *= 10 ** (places - decimals)
    while places and not (wholes % 10).any():
        wholes, places = wholes // 10, places - 1
    low, high = int(wholes.min()), int(wholes.max())
    if high - low < len(wholes):  # rows then share their ints, which spares much memory
        wholes = np.arange(low, high + 1).astype(object)[wholes - low]
    return wholes.tolist(), places
