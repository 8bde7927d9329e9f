"""Reads the `@step` lines that a program prints, in any language's way with lists and numbers."""

import re
from collections.abc import Iterator
from math import isfinite
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.numbers import plain
from engine.checking.written import FIGURE
from engine.data.dataset import HIGH, LOW
from engine.reading.files import File

MARK = "@step"
STEP_LINE = 'print(f"@step x={x} t={t} w={w} b={b}")'
_KEY = re.compile(r"(?<![\w.])(?!dtype|shape|device|grad_fn|requires_grad)([A-Za-z_]\w*)\s*=")
_WRAPPING = re.compile(
    r"\b(?:dtype|device|grad_fn|requires_grad)=[^,)]*|shape=\([^)]*\)|\w+Array\(\d+\)|[A-Za-z][\w.]*\("
)
_NUMBER = re.compile(rf"(?i){FIGURE}|[-+]?(?:nan|inf(?:inity)?)|true|false")
_TRUTH = {"true": "1", "false": "0"}


class StepLine(NamedTuple):
    number: int
    x: tuple[float, ...]
    t: float
    w: tuple[float, ...]  # with the offset last, if that is printed apart
    offset: str  # `b`, `theta`, or empty

    @property
    def row(self) -> tuple[tuple[float, ...], float]:
        return self.x, self.t

    @property
    def side(self) -> int:
        return HIGH if self.t > 0 else LOW


def has_step_lines(file: File) -> bool:
    return any(MARK in line for line in file.lines)


def _texts(file: File) -> Iterator[tuple[int, str]]:
    """A long list may be wrapped over several lines."""
    lines = enumerate(file.lines, 1)
    for number, line in lines:
        for text in line.split(MARK)[1:]:
            while text.count("[") > text.count("]") and (more := next(lines, None)):
                text += f" {more[1]}"
                if MARK in more[1]:
                    break
            yield number, re.sub(r"\x1b\[[\d;]*m", "", plain(text))


def read_lines(file: File) -> tuple[list[StepLine], dict[str, int]]:
    """With the most decimals that x and w are printed with."""
    lines, places = [], {"x": 0, "w": 0}
    for number, text in _texts(file):
        try:
            lines.append(_line(number, text, places))
        except ValueError as error:
            raise Refusal(
                f"{file.name}, line {number}, is not judged: {error}. Print it as in:", STEP_LINE
            ) from None
    return lines, places


def _line(number: int, text: str, places: dict[str, int]) -> StepLine:
    _, *parts = _KEY.split(text)
    texts = dict(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))
    values: dict[str, tuple[float, ...]] = {}
    for key in ("x", "t", "w", "b", "theta"):
        if key not in texts:
            continue
        bare = _WRAPPING.sub(" ", texts[key])
        figures = _NUMBER.findall(bare)
        if not figures or _NUMBER.sub("", bare).strip(" \t,;[](){}"):
            raise ValueError(f"{key}= is not all numbers; print each of them, with none left out")
        values[key] = tuple([float(_TRUTH.get(each.lower(), each)) for each in figures])
        decimals = max((len(each) for each in re.findall(r"\.(\d*)", bare)), default=0)
        kind = "x" if key == "x" else "w"
        places[kind] = max(places[kind], decimals * (key != "t"))
    if missing := [key for key in "xtw" if key not in values]:
        raise ValueError(f"it has no {missing[0]}=")
    offsets = [key for key in ("b", "theta") if key in values]
    if offsets[1:] or any(len(values[key]) != 1 for key in ("t", *offsets)):
        raise ValueError("it takes one t, and one b or theta")
    x, (t,), w = values["x"], values["t"], values["w"]
    if t not in (-1, 0, 1) or not all(map(isfinite, x)):
        raise ValueError("t must be 0 or 1, or -1 or 1, and x must be finite")
    if len(w) - len(x) not in ((0,) if offsets else (0, 1)):
        raise ValueError(f"x has {len(x)} numbers, but w has {len(w)}")
    return StepLine(number, x, t, w + values[offsets[0]] if offsets else w, "".join(offsets))
