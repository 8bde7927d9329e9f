"""The panel beside the large plot that shows an update as arrows, and as a sum."""

from engine.learning.step import Step
from engine.picturing.scene import ROLES, picture_of_update
from tui.drawing import styled
from tui.drawing.axes import CELL_ASPECT
from tui.drawing.canvas import Canvas
from tui.drawing.palette import Palette
from tui.drawing.scenes import arrow_ink, draw_heads, draw_shafts
from tui.drawing.styled import Line


def draw_update(step: Step, palette: Palette, braille: bool, width: int, height: int) -> list[Line]:
    columns, rows = max(2, width - 2), max(2, height - 5)
    for digits in (4, 3, 2):
        view, arrows, table = picture_of_update(step, columns / rows / CELL_ASPECT, digits)
        widths = [max(map(len, column)) + 1 for column in zip(*table, strict=True)]
        if sum(widths) <= columns + 1:
            break
    canvas = Canvas(view, columns, rows, braille)
    canvas.tint(..., palette.silent)
    draw_shafts(arrows, canvas, palette)
    column, row = map(round, canvas.locate(0, 0))
    canvas.write(column, row, "0", palette.both)
    draw_heads(arrows, canvas, palette)
    inks = palette.both, *(arrow_ink(role, palette) for role in ROLES)
    widths[0] -= 1
    widths[0] += max(0, columns - sum(widths)) // 2
    sums = (zip(map(str.rjust, row, widths), inks, strict=True) for row in table)
    blank = (" " * max(0, columns - sum(widths)), palette.silent)
    body = canvas.lines() + [
        styled.line(*((text, palette.silent + ink) for text, ink in row), blank) for row in sums
    ]
    return [styled.heading("the update", width), *(styled.line(" ", line) for line in body)]
