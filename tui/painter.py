"""Turns frames into the fewest bytes: it knows what the terminal shows and sends what differs.

Widgets can then redraw whole, and a slow link still carries only the cells that changed.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

Cell = tuple[str, str]  # a character, or nothing for the right half of a wide one; its SGR codes
Piece = tuple[int, int, Iterable[Segment]]  # column, row and content
BLANK: Cell = (" ", "")
SHORT_GAP = 4  # cells that are cheaper to write again than to jump over


def _shows_on_blanks(codes: str) -> bool:
    return not {"4", "7"}.isdisjoint(codes.split(";"))


class Painter:
    def __init__(self, translate: Callable[[str], str], colour: bool) -> None:
        self._translate, self._colour = translate, colour
        self._cells = lru_cache(maxsize=4096)(self._make_cells)
        self._shown: list[list[Cell]] = []
        self._pen = ""

    def clear(self, width: int, height: int) -> str:
        self._shown, self._pen = [[BLANK] * width for _ in range(height)], ""
        return "\x1b[m\x1b[2J"

    def paint(self, pieces: Iterable[Piece]) -> str:
        out: list[str] = []
        cursor = (-1, -1)
        for left, y, segments in pieces:
            shown = self._shown[y] if y < len(self._shown) else []
            cells = [cell for text, style, _ in segments for cell in self._cells(text, style)]
            del cells[max(0, len(shown) - left) :]
            if cells == shown[left : left + len(cells)]:
                continue
            for x, cell in enumerate(cells, left):
                if cell != shown[x] and cell[0]:
                    out += self._move(cursor, x, y), self._write(cell)
                    # Terminals disagree on the width of wide characters, so do not count on it.
                    cursor = (x + 1, y) if cell[0] < "\u2900" and len(cell[0]) == 1 else (-1, -1)
                shown[x] = cell
        if self._pen:
            out.append(self._write(("", "")))
        return "".join(out)

    def _move(self, cursor: tuple[int, int], x: int, y: int) -> str:
        if cursor[1] != y or cursor[0] > x:
            return f"\x1b[{y + 1};{x + 1}H"
        gap = self._shown[y][cursor[0] : x]
        if len(gap) < SHORT_GAP and all(
            self._suits_pen(cell) and "" < cell[0] < "~" for cell in gap
        ):
            return "".join(character for character, _ in gap)
        return f"\x1b[{len(gap)}C"

    def _suits_pen(self, cell: Cell) -> bool:
        return cell[1] == self._pen or (cell == BLANK and not _shows_on_blanks(self._pen))

    def _write(self, cell: Cell) -> str:
        if self._suits_pen(cell):
            return cell[0]
        character, codes = cell
        reset = "0;" if self._pen and codes else ""
        self._pen = codes
        return f"\x1b[{reset}{codes}m{character}"

    def _make_cells(self, text: str, style: Style | None) -> list[Cell]:
        codes = self._codes(style) if style else ""
        blank = (" ", codes) if _shows_on_blanks(codes) else BLANK
        cells: list[Cell] = []
        for character in self._translate(text):
            if width := cell_len(character):
                cells += [blank if character == " " else (character, codes), ("", codes)][:width]
            elif cells:  # a combining mark
                base = -1 if cells[-1][0] else -2
                cells[base] = (cells[base][0] + character, codes)
        width = cell_len(text)  # an emoji sequence is narrower than its parts
        return cells if len(cells) == width else [("?", codes)] * width

    def _codes(self, style: Style) -> str:
        attributes = {"1": style.bold, "2": style.dim, "4": style.underline, "7": style.reverse}
        codes = [code for code, on in attributes.items() if on]
        if self._colour and style.color and not style.color.is_default:
            codes += style.color.downgrade(ColorSystem.STANDARD).get_ansi_codes()
        return ";".join(codes)
