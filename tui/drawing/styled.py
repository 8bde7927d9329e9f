"""Styles, and lines of styled text. The colours are the terminal's own; none has meaning alone.

Text is never parsed as markup, so users' names stay text.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from rich.cells import cached_cell_len, cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

T = TypeVar("T")
Line = list[Segment]
Part = str | tuple[str, Style] | Line

LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
JOINTS = " ───│┘└┴│┐┌┬│┤├┼"  # by the sum of the directions in which lines leave a cell

# No cyan or yellow, which vanish on white, and no plain blue, which vanishes on black.
PLAIN = Style()
BOLD = Style(bold=True)
DIM = Style(dim=True)
CURSOR = Style(reverse=True)
UNDERLINE = Style(underline=True)
HIGH = Style(color="bright_blue", bold=True)  # the class that should fire, and a signal that is on
LOW = Style(color="magenta", bold=True)
GOOD = Style(color="green")
BAD = Style(color="red", bold=True)
MISTAKE = Style(color="red")
NOTE = Style(color="magenta")
KEY = Style(color="bright_blue", bold=True)
TITLE = KEY + CURSOR


def line(*parts: Part) -> Line:
    segments: Line = []
    for part in parts:
        if isinstance(part, list):
            segments += part
        else:
            segments.append(Segment(part, PLAIN) if isinstance(part, str) else Segment(*part))
    return segments


def joint(left: bool, right: bool, up: bool, down: bool) -> str:
    """The glyph from which lines leave in these directions."""
    ways = zip((LEFT, RIGHT, UP, DOWN), (left, right, up, down), strict=True)
    return JOINTS[sum(way for way, is_used in ways if is_used)]


def length(segments: Line) -> int:
    return sum([cached_cell_len(text) for text, _, _ in segments])


def fit(segments: Line, width: int) -> Line:
    """Exactly this wide: padded, or cut short with a sign of it."""
    spare = width - length(segments)
    if spare >= 0:
        return [*segments, Segment(" " * spare, PLAIN)] if spare else [*segments]
    if width <= 0:
        return []
    kept, lost = Segment.divide(segments, [width, width - spare])
    if any(segment.text.strip(" ─") for segment in lost):
        return Segment.adjust_line_length(kept, width - 1) + line("…")
    return kept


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


def wrap(text: Part, width: int, indent: str = " ") -> list[Line]:
    """Breaks at spaces. No-break spaces hold a formula together where there is room for it."""
    width = max(width - len(indent), 2)
    words: list[Line] = [[]]
    for content, style, _ in line(text):
        for word in re.findall(r"[^ ]+ *| +", content):
            size = cell_len(word.rstrip(" "))
            for piece in _pieces(word, width) if size > width else [word]:
                words[-1].append(Segment(piece.replace("\u00a0", " "), style))
                if piece.endswith(" ") or size > width:
                    words.append([])
    lines: list[Line] = [[]]
    used = 0
    for parts in filter(None, words):
        word = "".join(part.text for part in parts)
        if used and word.strip() and used + cell_len(word.rstrip()) > width:
            lines.append([])
            used = 0
        lines[-1] += parts
        used += cell_len(word)
    return [line(indent, each) for each in lines]


def wrap_all(paragraphs: Iterable[Part], width: int) -> list[Line]:
    return [each for paragraph in paragraphs for each in wrap(paragraph, width)]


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


def prompt(label: str, box: Callable[[int], Line], enter_does: str, width: int) -> Line:
    """A footer in which something is typed. `box` is given the room that it has."""
    keys = key_hints([("Enter", enter_does), ("Esc", "cancel")], width)
    room = max(4, width - length(keys) - len(label) - 4)
    return spread(line((f" {label} ", BOLD), box(room)), keys, width)


def flowing(parts: Iterable[Line], width: int) -> list[Line]:
    """As many to a line as fit, with none broken."""
    lines: list[Line] = [[]]
    for part in parts:
        if length(lines[-1] + part) > width:
            lines.append([])
        lines[-1] += part
    return lines


def choice(text: str, picked: bool, style: Style = PLAIN) -> Line:
    """One of several things, of which the cursor is on one."""
    return line((f">{text}", CURSOR) if picked else (f" {text}", style))


def tabulate(rows: Sequence[Sequence[str]], gap: int = 1) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(" " * gap).join(map(str.rjust, row, widths)) for row in rows]


def gather(rows: list[Line], outlet: Line) -> list[Line]:
    """Joins the right ends of the rows, and leads from the middle to the outlet."""
    width, gathered = max(map(length, rows)), []
    for index, row in enumerate(rows):
        leads_out = index == (len(rows) - 1) // 2
        glyph = joint(bool(row), leads_out, index > 0, index < len(rows) - 1)
        gathered.append(line(fit(row, width), (glyph, DIM), outlet if leads_out else []))
    return gathered


def window(items: Sequence[T], focus: int, size: int) -> Sequence[T]:
    """So many of the items, the focused one among them."""
    start = max(0, min(focus - size // 2, len(items) - size))
    return items[start : start + max(0, size)]


def centred(block: list[Line], width: int, height: int) -> list[Line]:
    margin, spare = " " * ((width - max(map(length, block))) // 2), max(0, height - len(block))
    return padded([line()] * (spare // 2) + [line(margin, row) for row in block], height)


def padded(block: list[Line], height: int) -> list[Line]:
    """At least so tall."""
    return block + [[]] * (height - len(block))


def side_by_side(left: list[Line], right: list[Line], left_width: int) -> list[Line]:
    return [fit(one or [], left_width) + (other or []) for one, other in zip_longest(left, right)]


def beside(left: list[Line], right: list[Line], left_width: int, height: int) -> list[Line]:
    """Two blocks side by side, with a rule between them that their headings join."""
    lines: list[Line] = []
    for one, other in zip(padded(left, height), padded(right, height), strict=False):
        from_left, from_right = (bool(side) and side[0].text == "─ " for side in (one, other))
        rule = joint(from_left, from_right, bool(lines), True)
        lines.append(line(fit(one, left_width), (rule, DIM), other))
    return lines[:height]
