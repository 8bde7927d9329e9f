"""Styles, and lines of styled text. Only the terminal's own colours, and none carries meaning alone.

Text is never parsed as markup, so users' names stay text.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

T = TypeVar("T")
Line = list[Segment]

PLAIN = Style()
BOLD = Style(bold=True)
DIM = Style(dim=True)
CURSOR = Style(reverse=True)
UNDERLINE = Style(underline=True)
HIGH = Style(color="cyan", bold=True)  # the class that should fire, and a signal that is on
LOW = Style(color="magenta", bold=True)
FIRES = Style(color="cyan", dim=True)
GOOD = Style(color="green")
BAD = Style(color="red", bold=True)
CHANGE = Style(color="red")
NOTE = Style(color="yellow")
KEY = Style(color="cyan", bold=True)


def line(*parts: str | tuple[str, Style] | Line) -> Line:
    segments: Line = []
    for part in parts:
        if isinstance(part, list):
            segments += part
        else:
            segments.append(Segment(part, PLAIN) if isinstance(part, str) else Segment(*part))
    return segments


def length(segments: Line) -> int:
    return sum(cell_len(segment.text) for segment in segments)


def fit(segments: Line, width: int) -> Line:
    """Exactly this wide: padded, or cut short."""
    return Segment.adjust_line_length(segments, max(0, width), PLAIN)


def shorten(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def restyled(segments: Line, style: Style) -> Line:
    return [Segment(text, (own or PLAIN) + style) for text, own, _ in segments]


def heading(title: str, width: int, aside: str = "", style: Style = BOLD) -> Line:
    """A rule across a panel, with its title, and a remark at the far end if that fits."""
    title = shorten(title, width - 4)
    end = f" {aside} ─" if aside and cell_len(title + aside) + 7 <= width else ""
    rest = "─" * (width - cell_len(title + end) - 3) + end
    return line(("─ ", DIM), (title, style), (f" {rest}", DIM))


def spread(left: Line, right: Line, width: int) -> Line:
    return fit(left, width - length(right)) + right


def wrap(segments: Line, width: int, indent: str = " ") -> list[Line]:
    """Breaks at spaces. No-break spaces hold a formula together where there is room for it."""
    width = max(width - len(indent), 2)
    words: list[Line] = [[]]
    for text, style, _ in segments:
        for word in re.findall(r"[^ ]+ *| +", text):
            size = cell_len(word.rstrip(" "))
            for piece in _pieces(word, width) if size > width else [word]:
                words[-1].append(Segment(piece.replace("\u00a0", " "), style))
                if piece.endswith(" ") or size > width:
                    words.append([])
    lines: list[Line] = [[]]
    used = 0
    for parts in filter(None, words):
        text = "".join(part.text for part in parts)
        if used and text.strip() and used + cell_len(text.rstrip()) > width:
            lines.append([])
            used = 0
        lines[-1] += parts
        used += cell_len(text)
    return [line(indent, each) for each in lines]


def _pieces(word: str, width: int) -> list[str]:
    parts = re.findall(r"[^\u00a0]+\u00a0*|\u00a0+", word)
    return [piece for part in parts for piece in chop_cells(part, width)]


def unbroken(text: str) -> str:
    return text.replace(" ", "\u00a0")


def key_hints(hints: Iterable[tuple[str, str]], width: int) -> Line:
    """Keys and what they do. Where they do not all fit, the last two are kept."""
    parts = [line(" ", (key, KEY), f" {meaning} ") for key, meaning in hints]
    while len(parts) > 2 and sum(map(length, parts)) > width + 1:
        del parts[-3]
    return line(*parts)


def window(items: Sequence[T], focus: int, size: int) -> Sequence[T]:
    """So many of the items, the focused one among them."""
    start = max(0, min(focus - size // 2, len(items) - size))
    return items[start : start + max(0, size)]


def beside(left: list[Line], right: list[Line], left_width: int, height: int) -> list[Line]:
    """Two blocks side by side, with a rule between them."""
    left, right = (block + [[]] * height for block in (left, right))
    return [
        line(fit(left[y], left_width), (_joint(left[y], right[y]), DIM), right[y])
        for y in range(height)
    ]


def _joint(left: Line, right: Line) -> str:
    ruled = [bool(side) and side[0].text == "─ " for side in (left, right)]
    return {(True, True): "┬", (True, False): "┤", (False, True): "├"}.get(
        (ruled[0], ruled[1]), "│"
    )
